"""Fills a game on anvil with players, each sending real transactions, without signing any."""

from collections.abc import Iterable

from offchain.chain.client import Client
from offchain.chain.evm import abi
from offchain.chain.evm.contract import Call
from offchain.chain.game.packing import IDS_PER_REQUEST

_FIRST_PLAYER = 2**120
_PER_BLOCK = 40


def add_sellers(game: Client, count: int, *, unapproved: int = 0) -> None:
    """Each opens a box and lists a card. The last few then withdraw their approval."""
    cards, market = game.contract("Cards"), game.contract("Market")
    players = [abi.checksummed(f"0x{_FIRST_PLAYER + n:040x}") for n in range(count)]
    game.chain.rpc("anvil_autoImpersonateAccount", True)
    for player in players:
        game.chain.rpc("anvil_setBalance", player, hex(10**20))
    first = cards.read("requestCount") + 1

    _send(game, ((player, game.contract("MysteryBox").call("open")) for player in players))
    game.chain.rpc("anvil_mine", 2)
    _send(game, ((players[0], cards.call("reveal", first + n)) for n in range(count)))
    _send(game, ((p, cards.call("setApprovalForAll", market.address, True)) for p in players))
    own = game.cards((first + n) * IDS_PER_REQUEST + 1 for n in range(count))
    _send(game, ((card.owner, market.call("list", card.id, 10**18, 0)) for card in own))
    withdrawal = cards.call("setApprovalForAll", market.address, False)
    _send(game, ((player, withdrawal) for player in players[count - unapproved :]))


def _send(game: Client, moves: Iterable[tuple[str, Call]]) -> None:
    rpc = game.chain.rpc
    rpc("evm_setAutomine", False)
    for count, (sender, call) in enumerate(moves, start=1):
        rpc("eth_sendTransaction", call.as_request(sender) | {"gas": hex(300_000)})
        if count % _PER_BLOCK == 0:
            rpc("evm_mine")
    rpc("evm_mine")
    rpc("evm_setAutomine", True)
