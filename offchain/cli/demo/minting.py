from offchain.chain.dev.triples import gather_triple
from offchain.cli.demo import Stage
from offchain.cli.frame import Document
from offchain.cli.views.cards import cards_json, cards_table
from offchain.text import plural

TITLE = "Open boxes, trade duplicates, burn three"


def play(stage: Stage) -> Document:
    client, show = stage.client, stage.session.show
    box = client.open_box(stage.player)
    client.open_box(stage.rival)
    show("Two players open their free boxes. The first holds:", cards_table(box))

    three = gather_triple(client, stage.player)
    received = [card for card in three if card not in box]
    if received:
        show(f"\nOther players open boxes too, and send over {plural(len(received), 'duplicate')}.")
    show(f"That makes three of {three[0].title}:", cards_table(three))

    better = client.burn_three(stage.player, [card.id for card in three])
    show("\nThey burn, for one card of the next level:", cards_table([better]))
    return {"box": cards_json(box), "burned": cards_json(three), "won": cards_json([better])}
