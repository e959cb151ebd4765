"""A throwaway game on which every run takes the same course."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from eth_utils.crypto import keccak

from offchain.chain.client import Client
from offchain.chain.deployment.run import deploy
from offchain.chain.dev.anvil import temporary_anvil
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.node import Receipt
from offchain.chain.evm.rpc import Rpc
from offchain.chain.game.packing import Request
from offchain.config.settings import Settings
from offchain.rules import draw, reveal
from offchain.rules.designs import Design
from offchain.rules.roll import Roll

GENESIS_TIME = 1_800_000_000
BLOCK_SECONDS = 12

_HISTORY = "0x0000F90827F1C53a10cb7A02335B175320002935"  # EIP-2935
_HISTORY_SLOTS = 8191


@contextmanager
def staged_game(
    settings: Settings | None = None,
    designs: Sequence[Design] | None = None,
    *,
    first_block: int = 0,
) -> Iterator[Client]:
    """A new game on its own anvil, whose clock moves only with its blocks."""
    with (
        temporary_anvil("--timestamp", str(GENESIS_TIME), "--number", str(first_block)) as anvil,
        tempfile.TemporaryDirectory(prefix="memebeasts-") as home,
    ):
        chain = Chain(Rpc(anvil.url, timeout=120), Path(home))
        chain.key = "staged"  # The usual key comes from block 0, which this chain may lack.
        chain.rpc("anvil_setBlockTimestampInterval", BLOCK_SECONDS)
        yield Client(chain, deploy(chain, settings=settings, designs=designs))


def entropy_of(seed: int) -> int:
    """A stand-in for a block hash: as random to look at, and the same in every run."""
    return int.from_bytes(keccak(seed.to_bytes(32)))


def pin_entropy(chain: Chain, ticket: int, entropy: int) -> None:
    """Mines until a blockhash ticket is ready, then makes it read as `entropy`, which is not 0."""
    missing = ticket + 1 - chain.block_number()
    if missing > 0:
        chain.rpc("anvil_mine", hex(missing))
    chain.rpc("anvil_setStorageAt", _HISTORY, hex(ticket % _HISTORY_SLOTS), f"0x{entropy:064x}")


def reveal_with(game: Client, request: Request, entropy: int) -> Receipt:
    """Reveals a request on that entropy, by the call that the client makes."""
    pin_entropy(game.chain, request.ticket, entropy)
    return game.send(None, game.contract("Cards").call("revealMany", [request.number]))


def entropy_giving(
    game: Client, request: Request, pool: reveal.Pool, wanted: Callable[[Roll], bool]
) -> int:
    """Entropy on which the request's first card is as wanted. Some card of the pool must be."""
    cards = game.contract("Cards").address
    return next(
        entropy
        for entropy in map(entropy_of, count())
        if wanted(reveal.fresh(pool, draw.seed_of(entropy, cards, request.number), 1)[0])
    )
