import click

from offchain.cli import minting
from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session
from offchain.cli.views.cards import cards_json, cards_table


@click.command("reveal")
@click.option("--all", "everyone", is_flag=True, help="Reveal everybody's requests, at your cost.")
@on_chain
def command(session: Session, everyone: bool) -> Document:
    """Mint the cards of your waiting requests."""
    requests = session.client.supply().waiting if everyone else minting.unfinished(session)
    cards = minting.reveal(session, requests)
    session.show(cards_table(cards) if cards else "No request is waiting.")
    return {"cards": cards_json(cards)}
