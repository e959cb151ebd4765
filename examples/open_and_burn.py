"""Opens a box and burns three cards on the local chain, from a script of your own.

Run `memebeasts deploy` first, then `python examples/open_and_burn.py`.
"""

from offchain.chain import connect
from offchain.chain.dev.triples import gather_triple

with connect() as client:
    account = client.account("TEST::1")
    if client.next_box_at(account) == 0:
        for card in client.open_box(account):
            print(f"Card {card.id}: {card.title}, {card.element}, power {card.power}")

    three = gather_triple(client, account)
    better = client.burn_three(account, [card.id for card in three])
    print(f"Three of {three[0].title} became {better.title}, level {better.level}.")

    # Ape's own handles work too.
    print(f"{account.address} holds {client.contracts.Cards.balanceOf(account)} cards.")
