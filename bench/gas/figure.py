"""What a gas scenario returns."""

from dataclasses import dataclass

from offchain.chain.evm.node import Receipt


@dataclass(frozen=True)
class Figure:
    name: str
    value: int
    target: int | None = None  # The most that it may be.

    @property
    def on_target(self) -> bool:
        return self.target is None or self.value <= self.target


def gas_of(*receipts: Receipt) -> int:
    """The gas of all the transactions of one action."""
    return sum(receipt.gas_used for receipt in receipts)
