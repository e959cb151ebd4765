import click

from offchain.cli import minting
from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session
from offchain.cli.views.cards import cards_json, cards_table
from offchain.rules.cards import Card


@click.command("mint")
@click.option(
    "--until-triple",
    is_flag=True,
    help="Gather three of a kind from spare accounts' boxes (development chains only).",
)
@on_chain
def command(session: Session, until_triple: bool) -> Document:
    """Open your free mystery box."""
    if until_triple:
        return _until_triple(session)
    cards = _open_box(session)
    session.show(cards_table(cards))
    minting.suggest_burns(session, session.client.cards_of(session.address))
    return {"cards": cards_json(cards)}


def _open_box(session: Session) -> list[Card]:
    requests = minting.unfinished(session)
    if any(request.origin == "box" for request in requests):
        session.note("Finishing the box that an earlier run requested.")
    else:
        account = session.account
        with session.progress("Requesting a box"):
            requests.append(session.client.request_box(account))
    return minting.reveal(session, requests)


def _until_triple(session: Session) -> Document:
    from offchain.chain.dev.triples import gather_triple, require_dev_chain

    client = session.client
    require_dev_chain(client)
    if client.next_box_at(session.address) == 0:
        _open_box(session)
    minting.reveal(session, minting.unfinished(session))
    with session.progress("Opening spare accounts' boxes until three cards match"):
        three = gather_triple(client, session.address)

    cards = client.cards_of(session.address)
    session.show(cards_table(cards))
    minting.suggest_burns(session, three)
    return {
        "cards": cards_json(cards),
        "triple": [card.id for card in three],
        "command": minting.burn_command(session, three),
    }
