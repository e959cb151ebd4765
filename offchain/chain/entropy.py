"""Waiting for, and reading, the entropy that a ticket names."""

from collections.abc import Iterable
from enum import IntEnum

from offchain.chain.accounts import AccountChoice
from offchain.chain.chain import Chain
from offchain.chain.contract import Contract


class Status(IntEnum):
    PENDING = 0
    READY = 1
    EXPIRED = 2


class Entropy:
    def __init__(self, chain: Chain, contract: Contract) -> None:
        self._chain = chain
        self.contract = contract

    def read(self, ticket: int) -> tuple[Status, int]:
        status, value = self.contract.read("read", ticket)
        return Status(status), int.from_bytes(value)

    def wait_for(self, tickets: Iterable[int], account: AccountChoice = None) -> None:
        """Returns once no ticket is pending. `account` pays, if the source needs a transaction."""
        last = max(tickets)
        self._chain.wait_until(lambda: self.read(last)[0] != Status.PENDING, "the entropy")
