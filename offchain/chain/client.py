"""The typed client: one deployed game, and what a player can do with its cards."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from offchain.chain import abi
from offchain.chain.accounts import AccountChoice, Signer, find_address
from offchain.chain.art import Art
from offchain.chain.artifacts import artifact
from offchain.chain.chain import Chain
from offchain.chain.coin import Coin
from offchain.chain.contract import Call, Contract
from offchain.chain.entropy import Entropy, entropy_of
from offchain.chain.history import History
from offchain.chain.ladder import Ladder
from offchain.chain.market import Market
from offchain.chain.node import Receipt
from offchain.chain.packing import (
    Request,
    design_fields,
    design_from,
    unpack_card,
    unpack_request,
)
from offchain.chain.plan import design_batches
from offchain.chain.record import Deployment, find_deployment
from offchain.chain.seasons import Seasons
from offchain.chain.territory import Territory
from offchain.errors import GameError
from offchain.rules import designs
from offchain.rules.burn import BURN_COUNT
from offchain.rules.cards import Card
from offchain.rules.designs import Design

if TYPE_CHECKING:
    from offchain.chain.handles import Handles

Item = TypeVar("Item")

_SCAN_PAGE = 500
_REVEALS_PER_TRANSACTION = 50
_WITH_HISTORY = ("Territory", "Market", "SeasonCounter")  # One scan of the chain serves them all.


@dataclass(frozen=True)
class Holdings:
    cards: list[Card]
    waiting: list[Request]


class Client:
    """Every `account` may be an Ape account, an alias, `TEST::N`, or None for the default."""

    def __init__(self, chain: Chain, deployment: Deployment) -> None:
        self.chain = chain
        self.deployment = deployment
        self._designs: dict[int, Design] = {}

    @classmethod
    def join(cls, chain: Chain) -> "Client":
        return cls(chain, find_deployment(chain))

    @cached_property
    def contracts(self) -> "Handles":
        """Ape's handles, by key or attribute: `client.contracts.Cards.ownerOf(11)`."""
        from offchain.chain.handles import Handles

        return Handles.of(self.deployment)

    @cached_property
    def entropy(self) -> Entropy:
        return entropy_of(self)

    @cached_property
    def seasons(self) -> Seasons:
        return Seasons(self.chain, self.contract("SeasonCounter"))

    @cached_property
    def ladder(self) -> Ladder:
        return Ladder(self)

    @cached_property
    def territory(self) -> Territory:
        return Territory(self)

    @cached_property
    def market(self) -> Market:
        return Market(self)

    @cached_property
    def coin(self) -> Coin:
        return Coin(self)

    @cached_property
    def art(self) -> Art:
        return Art(self)

    @property
    def game_id(self) -> str:
        """Names this game in files and databases."""
        return f"{self.chain.key}-{self.deployment.contracts['Cards']}"

    def contract(self, name: str) -> Contract:
        address = self.deployment.contracts[name]
        is_kept = name in _WITH_HISTORY and not self.chain.is_dev
        where = (address, self.chain.rpc, self.deployment.first_block)
        return Contract(artifact(name), *where, archive=self._history.logs if is_kept else None)

    def account(self, choice: AccountChoice = None) -> Signer:
        return self.chain.account(choice)

    def address(self, holder: AccountChoice = None) -> str:
        """The address of an account, or of an address as a user typed it."""
        if isinstance(holder, str):
            return find_address(holder)
        return str((self.account() if holder is None else holder).address)

    def send(self, account: AccountChoice, call: Call) -> Receipt:
        return self.chain.send(account, call)

    def catalog(self) -> dict[int, Design]:
        """Every design, by number."""
        self._load_designs()
        return dict(sorted(self._designs.items()))

    def design(self, number: int) -> Design:
        if number not in self._designs and 1 <= designs.level_of(number) <= designs.TOP_LEVEL:
            self._load_designs()
        if number not in self._designs:
            raise GameError(f"The catalog has no design {number}. See `memebeasts catalog`.")
        return self._designs[number]

    def add_designs(self, account: AccountChoice, additions: Sequence[Design]) -> dict[int, Design]:
        """Adds designs as the curator, and returns them by their new numbers."""
        catalog = self.contract("Catalog")
        added = {}

        def adding(batch: Sequence[Design]) -> Call:
            return catalog.call("add", [design_fields(design) for design in batch])

        for batch in self._fitting(account, design_batches(additions), adding):
            receipt = self.send(account, adding(batch))
            for event in catalog.events(receipt.logs, "DesignAdded"):
                added[event["number"]] = design_from(event["design"])
        return added

    def card(self, card_id: int) -> Card:
        return self.existing([card_id])[0]

    def existing(self, ids: Iterable[int]) -> list[Card]:
        """The cards, or a refusal that names one which does not exist."""
        ids = list(ids)
        found = {card.id: card for card in self.cards(n for n in ids if n >= 0)}
        if missing := [card_id for card_id in ids if card_id not in found]:
            raise GameError(f"Card {missing[0]} does not exist: it was burned, or never minted.")
        return [found[card_id] for card_id in ids]

    def owned(self, holder: AccountChoice, ids: Iterable[int]) -> list[Card]:
        """The cards, or a refusal that names one which is not the holder's."""
        owner, cards = self.address(holder), self.existing(ids)
        for card in cards:
            if card.owner != owner:
                raise GameError(f"Card {card.id} is not yours: its owner is {card.owner}.")
        return cards

    def cards(self, ids: Iterable[int]) -> list[Card]:
        """Those of the cards that exist, in the order asked for."""
        ids = list(ids)
        words = self.contract("Cards").read("cardsOf", ids) if ids else []
        return [self.unpack(word) for word in words if word]

    def unpack(self, word: int) -> Card:
        return unpack_card(word, self.design)

    def cards_of(self, holder: AccountChoice = None) -> list[Card]:
        return self.holdings(holder).cards

    def holdings(self, holder: AccountChoice = None) -> Holdings:
        """A player's cards and waiting requests, found by a paged scan of the contract."""
        address = self.address(holder)
        # To the scan, the zero address means everybody.
        return Holdings([], []) if address == abi.ZERO_ADDRESS else self._scan(address)

    def supply(self) -> Holdings:
        """Everybody's cards and waiting requests."""
        return self._scan(abi.ZERO_ADDRESS)

    def next_box_at(self, holder: AccountChoice = None) -> int | None:
        """When a player may next open a box: 0 if they never have, None if never again."""
        return self.box_after(self.contract("Cards").read("lastBoxAt", self.address(holder)))

    def box_after(self, last: int) -> int | None:
        """`next_box_at`, from the time of the player's last box."""
        refill = self.deployment.settings.box_refill
        return 0 if last == 0 else last + refill if refill else None

    def open_box(self, account: AccountChoice = None) -> list[Card]:
        """Requests a box and reveals it. Finishes an earlier box instead, if one is waiting."""
        waiting = [request for request in self.holdings(account).waiting if request.origin == "box"]
        return self.reveal(account, waiting or [self.request_box(account)])

    def burn_three(self, account: AccountChoice, ids: Sequence[int]) -> Card:
        """Burns three cards of one design, and returns the card of the next level."""
        return self.reveal(account, [self.request_burn(account, ids)])[0]

    def request_box(self, account: AccountChoice = None) -> Request:
        return self.requests_in(self.send(account, self.contract("MysteryBox").call("open")))[0]

    def request_burn(self, account: AccountChoice, ids: Sequence[int]) -> Request:
        return self.requests_in(self.send(account, self._burn_call(ids)))[0]

    def check_burn(self, holder: AccountChoice, ids: Sequence[int]) -> None:
        """Raises the refusal that a burn would meet, and spends nothing."""
        self.chain.estimate(self.address(holder), self._burn_call(ids))

    def requests_in(self, receipt: Receipt) -> list[Request]:
        events = self.contract("Cards").events(receipt.logs, "Requested")
        return [unpack_request(event["number"], event["request"]) for event in events]

    def waiting(self, numbers: Iterable[int]) -> list[Request]:
        """Those of the requests that are not revealed yet."""
        cards, numbers = self.contract("Cards"), list(numbers)
        words = self.chain.multicall.read([cards.view("requestOf", number) for number in numbers])
        return [unpack_request(*found) for found in zip(numbers, words, strict=True) if found[1]]

    def reveal(
        self, account: AccountChoice = None, requests: Sequence[Request] | None = None
    ) -> list[Card]:
        """Waits for the requests' entropy and mints their cards. Default: the account's own."""
        if requests is None:
            requests = self.holdings(account).waiting
        cards = self.contract("Cards")
        minted = []
        for start in range(0, len(requests), _REVEALS_PER_TRANSACTION):
            batch = requests[start : start + _REVEALS_PER_TRANSACTION]
            self.entropy.wait_for((request.ticket for request in batch), account)
            # Anybody may reveal, so some may be done by now.
            numbers = [r.number for r in self.waiting(request.number for request in batch)]
            for part in self._fitting(account, [numbers], partial(cards.call, "revealMany")):
                self.send(account, cards.call("revealMany", part))
            if not numbers:
                self.chain.checkpoint()
            minted += self.cards(card_id for request in batch for card_id in request.ids)
        return minted

    def transfer(self, account: AccountChoice, to: AccountChoice, card_id: int) -> Receipt:
        arguments = (self.address(account), self.address(to), card_id)
        return self.send(account, self.contract("Cards").call("safeTransferFrom", *arguments))

    def _burn_call(self, ids: Sequence[int]) -> Call:
        if len(ids) != BURN_COUNT:
            raise GameError(f"A burn takes exactly three card ids, not {len(ids)}.")
        return self.contract("BurnThree").call("burn", list(ids))

    def _scan(self, address: str) -> Holdings:
        cards = self.contract("Cards")
        found = Holdings([], [])
        total = cards.read("requestCount")
        for first in range(1, total + 1, _SCAN_PAGE):
            words, numbers = cards.read("scan", address, first, min(_SCAN_PAGE, total + 1 - first))
            found.cards.extend(self.unpack(word) for word in words)
            found.waiting.extend(self.waiting(numbers))
        return found

    def _fitting(
        self,
        account: AccountChoice,
        batches: Iterable[Sequence[Item]],
        call_of: Callable[[Sequence[Item]], Call],
    ) -> Iterator[Sequence[Item]]:
        for batch in batches:
            yield from self.chain.gas.batches(self.account(account).address, batch, call_of)

    def _load_designs(self) -> None:
        catalog, levels = self.contract("Catalog"), range(1, designs.TOP_LEVEL + 1)
        found = self.chain.multicall.read([catalog.view("designsOf", level) for level in levels])
        for level, structs in zip(levels, found, strict=True):
            for index, struct in enumerate(structs):
                self._designs[designs.number(level, index)] = design_from(struct)

    @cached_property
    def _history(self) -> History:
        path = self.chain.home / "history" / f"{self.game_id}.db"
        addresses = [self.deployment.contracts[name] for name in _WITH_HISTORY]
        return History(self.chain, path, addresses, self.deployment.first_block)
