"""The market's orders as values: open, proposed and completed."""

from dataclasses import dataclass, field
from typing import Literal

from offchain.errors import GameError
from offchain.rules.cards import Card
from offchain.rules.elements import Element
from offchain.rules.market import Pin, Want
from offchain.rules.territory import Cell

Kind = Literal["listing", "offer"]
State = Literal["open", "expired", "weakened", "unapproved", "unfunded"]


class Expiry(int):
    """A time that was given as a lifetime. An order with the same lifetime repeats the first."""

    lifetime: int

    @classmethod
    def after(cls, now: int, lifetime: int) -> "Expiry":
        expiry = cls(now + lifetime)
        expiry.lifetime = lifetime
        return expiry


@dataclass(frozen=True)
class Wanted:
    """A want, with what a person needs to read it."""

    want: Want
    title: str
    card: Card | None  # The token, if it names one.


@dataclass(frozen=True)
class Order:
    """A listing or an offer. A listing gives one card, and wants only coin: its price."""

    number: int
    kind: Kind
    maker: str
    given: tuple[Card, ...]  # As they are now.
    wanted: tuple[Wanted, ...] = ()
    coin_given: int = 0
    coin_wanted: int = 0
    taker: str | None = None  # The only address that may accept.
    expires_at: int | None = None
    state: State = "open"
    cells: dict[int, Cell] = field(default_factory=dict)  # Of its cards that are on the map, by id.
    fingerprint: bytes = b""  # Of the terms; accepting an offer names it.

    @property
    def wants(self) -> list[Want]:
        return [wanted.want for wanted in self.wanted]

    @property
    def wanted_ids(self) -> list[int]:
        return [wanted.card.id for wanted in self.wanted if wanted.card]

    @property
    def cards(self) -> list[Card]:
        """Every token that it names, on either side."""
        return [*self.given, *(wanted.card for wanted in self.wanted if wanted.card)]


@dataclass(frozen=True)
class Proposal:
    """An offer that is yet to be made."""

    given: tuple[int, ...] = ()
    wanted: tuple[Want, ...] = ()
    coin_given: int = 0
    coin_wanted: int = 0
    taker: str | None = None
    expires_at: int | None = None


@dataclass(frozen=True)
class Exchange:
    """A completed sale or trade, with its cards as they were just before."""

    number: int
    kind: Kind
    maker: str
    taker: str
    given: tuple[Card, ...]
    received: tuple[Card, ...]
    coin_given: int
    coin_wanted: int
    block: int
    transaction: str


@dataclass(frozen=True)
class Filter:
    """One card that the maker gives must have all the traits. The price is the coin wanted."""

    level: int | None = None
    design: int | None = None
    element: Element | None = None
    gilded: bool | None = None
    min_price: int | None = None
    max_price: int | None = None
    kind: Kind | None = None

    def admits(self, deal: Order | Exchange) -> bool:
        if self.kind not in (None, deal.kind) or deal.coin_wanted < (self.min_price or 0):
            return False
        if self.max_price is not None and deal.coin_wanted > self.max_price:
            return False
        if (self.level, self.design, self.element, self.gilded) == (None, None, None, None):
            return True
        return any(
            self.level in (None, card.level)
            and self.design in (None, card.design)
            and self.element in (None, card.element)
            and self.gilded in (None, card.gilded)
            for card in deal.given
        )


# The bit layouts are written above the Solidity types `Pin` and `Want`.


def unpack_pin(word: int) -> Pin:
    return Pin(id=word % 2**40, transfers=(word >> 40) % 2**32, power=word >> 72)


def unpack_want(word: int) -> Want:
    return Want(id=word % 2**40 or None, design=(word >> 40) % 2**16 or None, power=word >> 56)


def pack_want(want: Want) -> int:
    card_id, design = want.id or 0, want.design or 0
    if not (0 <= card_id < 2**40 and 0 <= design < 2**16 and 0 <= want.power < 2**8):
        raise GameError("A wanted card's id, design or power is out of range.")
    return want.power << 56 | design << 40 | card_id
