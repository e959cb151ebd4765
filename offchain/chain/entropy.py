"""Waiting for, and reading, the entropy that a ticket names."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from offchain.chain.accounts import AccountChoice
from offchain.chain.chain import Chain
from offchain.chain.contract import Call, Contract
from offchain.chain.settings import Settings

if TYPE_CHECKING:
    from offchain.chain.client import Client


class Status(IntEnum):
    PENDING = 0
    READY = 1
    EXPIRED = 2


def entropy_contract(settings: Settings) -> tuple[str, Sequence[Any]]:
    """The source's artifact, and its constructor's arguments."""
    return "BlockhashEntropy", ()


def entropy_of(client: "Client") -> "Entropy":
    name, _ = entropy_contract(client.deployment.settings)
    return Entropy(client.chain, client.contract(name))


class Entropy:
    def __init__(self, chain: Chain, contract: Contract) -> None:
        self._chain = chain
        self.contract = contract

    def read(self, ticket: int) -> tuple[Status, int]:
        status, value = self.contract.read("read", ticket)
        return Status(status), int.from_bytes(value)

    def unlocking_calls(self, tickets: Iterable[int]) -> list[Call]:
        """Transactions that would make pending tickets readable now. A block hash needs none."""
        return []

    def wait_for(self, tickets: Iterable[int], account: AccountChoice = None) -> None:
        """Returns once no ticket is pending. `account` pays, if the source needs a transaction."""
        last = max(tickets)
        self._chain.wait_until(lambda: self.read(last)[0] != Status.PENDING, "the entropy")
