import click

from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session


@click.command("leaderboard")
@click.option(
    "--round", "number", type=click.IntRange(1, 2**32), help="An earlier round, by its number."
)
@on_chain
def command(session: Session, number: int | None) -> Document:
    """Rank the players by the cells that they hold."""
    from offchain.cli.views.territory import leaderboard_json, leaderboard_view

    board = session.client.territory.leaderboard(number)
    session.show(leaderboard_view(board))
    return leaderboard_json(board)
