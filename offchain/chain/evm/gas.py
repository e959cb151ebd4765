"""What gas costs on a chain, and how much a transaction may have. All of it is asked of the node.

Chains differ by a factor of five in what new state costs (EIP-8037), and in whether they cap a
transaction (EIP-7825). No RPC method tells, so tiny contracts are estimated in their place.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from eth_abi.abi import encode
from eth_utils.crypto import keccak

from offchain.chain.evm.contract import Call
from offchain.chain.evm.headers import Header
from offchain.chain.evm.node import CLASSIC_GAS_CAP, Node
from offchain.chain.evm.refusals import RefusedError
from offchain.chain.evm.rpc import RpcError

L1_FEE_ORACLE = "0x420000000000000000000000000000000000000F"  # On OP Stack chains, such as Base.

_PROBE_SLOTS, _PROBE_BYTES = 100, 2000
_WIDEST_MARGIN = 2_000_000
# Seconds. A long-running server must notice a fork.
_PRICES_LAST, _TIP_LASTS = 3600, 60

Item = TypeVar("Item")


@dataclass(frozen=True)
class Fees:
    """In wei per gas: the most to pay, and the tip within it."""

    max_fee: int
    tip: int

    def outbidding(self, stuck: "Fees") -> "Fees":
        """Nodes take a replacement only if both its prices are at least a tenth higher."""
        return Fees(max(self.max_fee, _raised(stuck.max_fee)), max(self.tip, _raised(stuck.tip)))


@dataclass(frozen=True)
class StatePrices:
    """In gas."""

    contract: int  # A transaction that creates an empty one.
    slot: float
    code_byte: float

    def of(self, *, contracts: int, slots: int, code_bytes: int) -> int:
        return round(contracts * self.contract + slots * self.slot + code_bytes * self.code_byte)


class Gas:
    """Safe on any thread."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._known: dict[object, tuple[float, Any]] = {}

    @property
    def slot(self) -> int:
        """A little over the gas of one new storage slot."""
        return self._needs(_filling(_PROBE_SLOTS)) // _PROBE_SLOTS

    @property
    def block_limit(self) -> int:
        return self._remembered("block", lambda: self._node.head().gas_limit)

    def forget(self) -> None:
        """Has everything asked afresh."""
        self._known.clear()

    def state_prices(self) -> StatePrices:
        empty = self._needs("0x00")
        slots, code = self._needs(_filling(_PROBE_SLOTS)), self._needs(_leaving(_PROBE_BYTES))
        return StatePrices(empty, (slots - empty) / _PROBE_SLOTS, (code - empty) / _PROBE_BYTES)

    def allows(self, gas: int) -> bool:
        """Whether the node takes a transaction with that limit."""
        if gas <= CLASSIC_GAS_CAP or gas > self.block_limit:
            return gas <= self.block_limit
        millions = -(-gas // 10**6)  # Rounded up, so that like limits share an answer.

        def ask() -> bool:
            try:
                return self._needs(_filling(millions * 1_030_000 // self.slot)) > CLASSIC_GAS_CAP
            except RpcError:
                return False

        return self._remembered(millions, ask)

    def limit_for(self, estimate: int) -> int:
        """The margin covers state that changes before the transaction is mined."""
        wanted = estimate + min(estimate // 5, _WIDEST_MARGIN) + self.slot
        return self.clamped(wanted, least=estimate)

    def clamped(self, wanted: int, *, least: int) -> int:
        """`least` is what the node itself estimated, and so allows."""
        return wanted if self.allows(wanted) else max(least, min(CLASSIC_GAS_CAP, self.block_limit))

    def batches(
        self, sender: str, items: Sequence[Item], call_of: Callable[[Sequence[Item]], Call]
    ) -> Iterator[Sequence[Item]]:
        """Splits work into runs that each fit a transaction. Send each before taking the next."""
        while items:
            size = len(items)
            while size > 1 and not self._fits(sender, call_of(items[:size])):
                size = (size + 1) // 2
            yield items[:size]
            items = items[size:]

    def fees(self, head: Header | None = None) -> Fees:
        def ask() -> int:
            return self._node.rpc.number("eth_maxPriorityFeePerGas")

        tip = ask() if self._node.is_dev else self._remembered("tip", ask, _TIP_LASTS)
        return Fees(2 * (head or self._node.head()).base_fee + tip, tip)

    def l1_fee(self, data: bytes) -> int:
        """What a rollup charges, in wei, for posting a transaction to Ethereum. Otherwise 0."""
        if not self._remembered("rollup", lambda: bool(self._node.code(L1_FEE_ORACLE))):
            return 0
        question = keccak(text="getL1Fee(bytes)")[:4] + encode(["bytes"], [data])
        request = {"to": L1_FEE_ORACLE, "data": f"0x{question.hex()}"}
        return self._node.rpc.number("eth_call", request, "latest")

    def _fits(self, sender: str, call: Call) -> bool:
        """Within half a block, which a builder will find room for."""
        try:
            return self._node.estimate(sender, call) <= self.block_limit // 2
        except RpcError:
            return False
        except RefusedError as refusal:
            if refusal.name:
                raise
            return False  # Some nodes report running out of gas as a bare revert.

    def _needs(self, creation_code: str) -> int:
        request = {"data": creation_code}  # No sender: some nodes want one to afford the L1 fee.
        return self._remembered(creation_code, lambda: self._node.estimate_request(request))

    def _remembered(
        self, key: object, ask: Callable[[], Item], seconds: float = _PRICES_LAST
    ) -> Item:
        known = self._known.get(key)
        if known is None or time.monotonic() > known[0]:
            known = self._known[key] = (time.monotonic() + seconds, ask())
        found: Item = known[1]
        return found


def most_paid(gas_limit: int, max_fee: int, l1_fee: int) -> int:
    """What a node wants in hand. The L1 fee may rise as the base fee does, so it is doubled too."""
    return gas_limit * max_fee + 2 * l1_fee


def format_ether(wei: int) -> str:
    return f"{(Decimal(wei) / 10**18).quantize(Decimal('1e-8')).normalize():f}"


def _raised(price: int) -> int:
    return price * 9 // 8 + 1


def _filling(slots: int) -> str:
    """Creation code for `for (n = slots; n != 0; n--) sstore(n, n)`."""
    return f"0x62{slots:06x}5b808055600190038060045700"


def _leaving(code_bytes: int) -> str:
    """Creation code for `return(0, code_bytes)`."""
    return f"0x61{code_bytes:04x}5ff3"
