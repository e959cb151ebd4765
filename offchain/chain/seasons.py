"""The season counter."""

from dataclasses import dataclass

from offchain.chain.accounts import AccountChoice
from offchain.chain.chain import Chain
from offchain.chain.contract import Contract
from offchain.rules.elements import Element, season_of


@dataclass(frozen=True)
class Season:
    counter: int

    @property
    def element(self) -> Element:
        return season_of(self.counter)


class Seasons:
    def __init__(self, chain: Chain, contract: Contract) -> None:
        self._chain = chain
        self.contract = contract

    def current(self) -> Season:
        return Season(self.contract.read("counter"))

    def advance(self, account: AccountChoice = None) -> Season:
        receipt = self._chain.send(account, self.contract.call("advance"))
        return Season(self.contract.events(receipt.logs, "SeasonChanged")[0]["counter"])
