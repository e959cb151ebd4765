import click

from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session
from offchain.errors import GameError


@click.command("name")
@click.argument("words", nargs=-1, metavar="[NICKNAME]")
@click.option("--clear", is_flag=True, help="Go by your address alone.")
@on_chain
def command(session: Session, words: tuple[str, ...], clear: bool) -> Document:
    """Set your nickname on the map and the leaderboard, or show it.

    A nickname takes up to 32 bytes, and is always shown beside your address.
    """
    from offchain.chain.game.territory import clean_nickname
    from offchain.cli.views.players import Players

    wanted = clean_nickname(" ".join(words))
    if words and clear:
        raise GameError("Give a nickname or --clear, not both.")
    if words and not wanted:
        raise GameError("That nickname is blank. To remove yours, pass --clear.")

    territory, player = session.client.territory, session.address
    if wanted or clear:
        territory.set_nickname(session.account, wanted)
    nicknames = territory.nicknames([player])
    session.show(Players([player], nicknames).label(player))
    if not nicknames:
        session.show("You have no nickname. To set one: memebeasts name NICKNAME")
    return {"player": player, "nickname": nicknames.get(player)}
