"""Names of release 1 that nothing in the package uses. They are reached through `moved.py`."""

from collections.abc import Iterator, Sequence
from typing import Any

from offchain.chain.evm.logs import WIDEST_RANGE, Log, LogReader
from offchain.chain.evm.node import CLASSIC_GAS_CAP
from offchain.chain.evm.rpc import Rpc
from offchain.chain.game.drand import words_of
from offchain.chain.releases import shipped
from offchain.config.settings import Settings

FOLDER = shipped.folder_of(1) / "compiled"
MAX_REQUEST_GAS = 3_000_000
MAX_TRANSACTION_GAS = CLASSIC_GAS_CAP


def gas_limit_for(gas: int) -> int:
    """Right only under Osaka's prices. `chain.gas.limit_for` asks the node."""
    return min(gas * 6 // 5 + 25_000, MAX_TRANSACTION_GAS)


def fetch_logs(
    rpc: Rpc, query: dict[str, Any], first: int, last: int, span: int = WIDEST_RANGE
) -> Iterator[tuple[int, list[Log]]]:
    addresses = query.get("address") or []
    listed = [addresses] if isinstance(addresses, str) else addresses
    reader = LogReader(rpc, listed, query.get("topics"))
    for start in range(first, last + 1, span):
        yield from reader.pages(start, min(start + span - 1, last))


def entropy_contract(settings: Settings) -> tuple[str, Sequence[Any]]:
    if settings.entropy == "blockhash":
        return "BlockhashEntropy", ()
    beacon = settings.beacon
    key = words_of(beacon.public_key)
    return "DrandEntropy", (key, beacon.genesis, beacon.period, settings.drand_margin)
