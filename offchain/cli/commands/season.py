from typing import TYPE_CHECKING

import click

from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session

if TYPE_CHECKING:
    from offchain.chain.seasons import Season


@click.group("season", invoke_without_command=True)
@on_chain
def command(session: Session) -> Document:
    """Show the element in season."""
    return _report(session, session.client.seasons.current())


@command.command()
@on_chain
def advance(session: Session) -> Document:
    """Add one to the season counter."""
    return _report(session, session.client.seasons.advance(session.account))


def _report(session: Session, season: "Season") -> Document:
    from rich.text import Text

    from offchain.cli.views.cards import element_text

    element = element_text(season.element)
    session.show(Text.assemble("The season is ", element, f" (counter {season.counter})."))
    return {"counter": season.counter, "element": season.element}
