"""Everything that a player can do, as the page names it, and the call that each becomes."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from offchain.chain.coin import NO_PERMIT, Permit, parse_amount
from offchain.chain.contract import Call
from offchain.chain.deals import Proposal
from offchain.chain.packing import unpack_request
from offchain.errors import GameError
from offchain.rules.elements import Element
from offchain.rules.market import MAX_CARDS, Want
from offchain.web.backend import Backend
from offchain.web.entropy import unlocking_call
from offchain.web.routes.ladder import Play, open_deal
from offchain.web.schemas import Address, Hex, Number, Small

Cards = Annotated[list[Number], Field(max_length=MAX_CARDS)]
Lifetime = Annotated[int | None, Field(gt=0, lt=2**32, description="Seconds until it expires.")]


@dataclass(frozen=True)
class Context:
    backend: Backend
    player: str
    permit: Permit = NO_PERMIT

    def time_after(self, seconds: int | None) -> int | None:
        return seconds and self.backend.client.chain.now() + seconds


class Action(BaseModel):
    def call(self, context: Context) -> Call:
        raise NotImplementedError

    def unlocking(self, context: Context) -> Call | None:
        """What must be sent first, to make the action's entropy readable."""
        return None

    def cards_at_stake(self) -> list[int]:
        """Those that the market must be approved to move."""
        return []

    def coin_at_stake(self) -> int:
        """What the market must be permitted to take."""
        return 0


class OpenBox(Action):
    type: Literal["open_box"]

    def call(self, context: Context) -> Call:
        return context.backend.client.contract("MysteryBox").call("open")


class Burn(Action):
    type: Literal["burn"]
    cards: tuple[Number, Number, Number]

    def call(self, context: Context) -> Call:
        return context.backend.client.contract("BurnThree").call("burn", self.cards)


class Reveal(Action):
    """For a wallet that pays its own gas. Where there is a relayer, its keeper reveals."""

    type: Literal["reveal"]
    request: Number

    def call(self, context: Context) -> Call:
        return context.backend.client.contract("Cards").call("reveal", self.request)

    def unlocking(self, context: Context) -> Call | None:
        if word := context.backend.client.contract("Cards").read("requestOf", self.request):
            return unlocking_call(context.backend, unpack_request(self.request, word).ticket)
        return None


class RevealDeal(Action):
    """Submits the beacon's signature that a deal waits for, where no keeper does."""

    type: Literal["reveal_deal"]
    ticket: Number

    def call(self, context: Context) -> Call:
        deal = open_deal(context.backend, context.player, self.ticket)
        if call := unlocking_call(context.backend, deal.ticket):
            return call
        raise GameError("That deal needs no transaction to be revealed.")


class AskForDeal(Action):
    """Forfeits an open deal. The level is the player's own unless they teleport."""

    type: Literal["deal"]
    level: Small | None = None

    def call(self, context: Context) -> Call:
        return context.backend.client.ladder.deal_call(self.level)


class Settle(Action, Play):
    type: Literal["settle"]
    deal_again: bool = False

    def call(self, context: Context) -> Call:
        ladder = context.backend.client.ladder
        make = ladder.settle_and_deal_call if self.deal_again else ladder.settle_call
        return make(open_deal(context.backend, context.player, self.ticket), self.hand, self.moves)


class Place(Action):
    """The occupant and the season are what the player saw."""

    type: Literal["place"]
    card: Number
    column: Small
    row: Small
    occupant: Number | None
    season: Element

    def call(self, context: Context) -> Call:
        territory = context.backend.client.territory
        return territory.place_call(self.card, self.column, self.row, self.occupant, self.season)


class SetNickname(Action):
    type: Literal["nickname"]
    nickname: str

    def call(self, context: Context) -> Call:
        return context.backend.client.territory.nickname_call(self.nickname)


class KeepTime(Action):
    """Open to anybody only on an open counter, or after a round's deadline."""

    type: Literal["advance_season", "close_round", "repeat_round"]

    def call(self, context: Context) -> Call:
        client = context.backend.client
        if self.type == "advance_season":
            return client.seasons.advance_call()
        if self.type == "close_round":
            return client.territory.close_round_call()
        return client.territory.open_round_call()


class Sell(Action):
    """Reprices the card's listing if it has one."""

    type: Literal["sell"]
    card: Number
    price: str
    lifetime: Lifetime = None

    def call(self, context: Context) -> Call:
        market = context.backend.client.market
        terms = (parse_amount(self.price), context.time_after(self.lifetime))
        if number := context.backend.queries.listing_of(self.card):
            return market.reprice_call(number, *terms)
        return market.contract.call("list", self.card, terms[0], terms[1] or 0)

    def cards_at_stake(self) -> list[int]:
        return [self.card]


class Cancel(Action):
    type: Literal["cancel"]
    number: Number

    def call(self, context: Context) -> Call:
        return context.backend.client.market.cancel_call(self.number)


class Buy(Action):
    """The card, its power and the price are what the buyer saw."""

    type: Literal["buy"]
    number: Number
    card: Number
    power: Small
    price: str

    def call(self, context: Context) -> Call:
        seen = (self.number, self.card, self.power, self.coin_at_stake())
        return context.backend.client.market.buy_call(*seen, context.permit)

    def coin_at_stake(self) -> int:
        return parse_amount(self.price)


class Offer(Action):
    type: Literal["offer"]
    given: Cards = []
    wanted_cards: Cards = []
    wanted_designs: Annotated[list[Small], Field(max_length=MAX_CARDS)] = []
    coin_given: str = "0"
    coin_wanted: str = "0"
    taker: Address | None = None
    lifetime: Lifetime = None

    def call(self, context: Context) -> Call:
        client = context.backend.client
        for design in self.wanted_designs:
            client.design(design)
        proposal = Proposal(
            given=tuple(self.given),
            wanted=(
                *(Want.of(client.card(card_id)) for card_id in self.wanted_cards),
                *(Want(design=design) for design in self.wanted_designs),
            ),
            coin_given=self.coin_at_stake(),
            coin_wanted=parse_amount(self.coin_wanted),
            taker=self.taker,
            expires_at=context.time_after(self.lifetime),
        )
        return client.market.offer_call(proposal, context.permit)

    def cards_at_stake(self) -> list[int]:
        return self.given

    def coin_at_stake(self) -> int:
        return parse_amount(self.coin_given)


class Accept(Action):
    """The fingerprint and the coin are the offer's; the cards are in the order of its wants."""

    type: Literal["accept"]
    number: Number
    fingerprint: Annotated[Hex, Field(max_length=66)]
    cards: Cards = []
    coin_wanted: str = "0"

    def call(self, context: Context) -> Call:
        terms = (self.number, bytes.fromhex(self.fingerprint[2:]), self.cards)
        return context.backend.client.market.accept_call(*terms, context.permit)

    def cards_at_stake(self) -> list[int]:
        return self.cards

    def coin_at_stake(self) -> int:
        return parse_amount(self.coin_wanted)


class SendCard(Action):
    type: Literal["send_card"]
    to: Address
    card: Number

    def call(self, context: Context) -> Call:
        if self.to == context.player:
            raise GameError("That is your own address. Name the wallet to send the card to.")
        cards = context.backend.client.contract("Cards")
        return cards.call("safeTransferFrom", context.player, self.to, self.card)


class SendCoin(Action):
    type: Literal["send_coin"]
    to: Address
    amount: str

    def call(self, context: Context) -> Call:
        coin, amount = context.backend.client.coin, parse_amount(self.amount)
        coin.require(context.player, amount)
        return coin.transfer_call(self.to, amount)


AnyAction = Annotated[
    OpenBox
    | Burn
    | Reveal
    | RevealDeal
    | AskForDeal
    | Settle
    | Place
    | SetNickname
    | KeepTime
    | Sell
    | Cancel
    | Buy
    | Offer
    | Accept
    | SendCard
    | SendCoin,
    Field(discriminator="type"),
]
