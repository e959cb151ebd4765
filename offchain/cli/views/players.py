"""Players by nickname and address, so that none can pass for another."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rich.text import Text

from offchain.text import printable


class Players:
    """The players in one view. Those whose short addresses look alike are shown in full."""

    def __init__(self, addresses: Iterable[str], nicknames: Mapping[str, str]) -> None:
        self._nicknames = nicknames
        self._uses = Counter(_short(address).lower() for address in set(addresses))

    def address(self, player: str) -> str:
        short = _short(player)
        return player if self._uses[short.lower()] > 1 else short

    def nickname(self, player: str) -> Text:
        return Text(printable(self._nicknames.get(player, "")))

    def label(self, player: str) -> Text:
        """The address comes first, where no nickname can push it aside or stand in for it."""
        label = Text(self.address(player))
        if nickname := self.nickname(player):
            label.append(' "').append(nickname).append('"')
        return label


def _short(address: str) -> str:
    return f"{address[:6]}..{address[-4:]}"
