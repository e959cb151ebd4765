import click

from offchain.cli import minting
from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session
from offchain.cli.views.cards import cards_json, cards_table
from offchain.text import plural


@click.command("cards")
@click.argument("address", required=False)
@on_chain
def command(session: Session, address: str | None) -> Document:
    """List your cards, or those of an ADDRESS, alias or TEST::N."""
    owner = session.client.address(address) if address else session.address
    holdings = session.client.holdings(owner)

    session.show(f"{owner} holds {plural(len(holdings.cards), 'card')}.")
    if holdings.cards:
        session.show(cards_table(sorted(holdings.cards, key=lambda card: (card.design, card.id))))
    if holdings.waiting:
        session.show(f"{plural(len(holdings.waiting), 'request')} to reveal: memebeasts reveal")
    if address is None:
        minting.suggest_burns(session, holdings.cards)
        if session.client.next_box_at(owner) == 0:
            session.show("Your free box is waiting: memebeasts mint")
    return {
        "owner": owner,
        "cards": cards_json(holdings.cards),
        "waiting": [request.number for request in holdings.waiting],
    }
