"""What several features know of one player, in one request."""

from dataclasses import dataclass

from offchain.chain.game.cards import Cards
from offchain.chain.game.context import Context


@dataclass(frozen=True)
class Overview:
    nickname: str  # Empty for none.
    coin: int
    next_box_at: int | None
    next_placement_at: int


def overview_of(game: Context, player: str) -> Overview:
    territory = game.contract("Territory")
    reads = [
        territory.view("nicknamesOf", [player]),
        game.contract("BrofistCoin").view("balanceOf", player),
        game.contract("Cards").view("lastBoxAt", player),
        territory.view("readyAt", player),
    ]
    (nickname,), coin, last_box, ready_at = game.chain.multicall.read(reads)
    return Overview(nickname, coin, game.api(Cards).box_after(last_box), ready_at)
