"""The market's open deals and its history."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from offchain.chain.coin import format_amount, parse_amount
from offchain.chain.deal_reader import DealReader, Terms, why_void
from offchain.chain.deals import Deal, Exchange, Kind, State
from offchain.services.index.queries import DealFilter, Paging
from offchain.text import printable
from offchain.web.backend import Backend
from offchain.web.schemas import (
    Address,
    BackendParam,
    CardView,
    Number,
    PageOf,
    PagingParam,
    TraitsParam,
    nicknames_of,
)

router = APIRouter(prefix="/api/market", tags=["market"])

_NEAR = 100


class WantView(BaseModel):
    title: str
    design: int | None = Field(description="Set if any card of this design will do.")
    card: CardView | None = Field(description="Set if only this token will.")


class DealView(BaseModel):
    """A listing gives one card, and its price is `coin_wanted`."""

    number: int
    kind: Kind
    state: State
    maker: str
    taker: str | None = Field(description="The only address that may accept.")
    given: list[CardView]
    wanted: list[WantView]
    coin_given: str
    coin_wanted: str
    expires_at: int | None
    cells: dict[int, tuple[int, int]] = Field(description="Map cells that go with cards, by id.")
    fingerprint: str = Field(description="Of the terms; accepting an offer names it.")


class ExchangeView(BaseModel):
    number: int
    kind: Kind
    maker: str
    taker: str
    given: list[CardView]
    received: list[CardView]
    coin_given: str
    coin_wanted: str
    block: int


class DealPage(PageOf[DealView]):
    nicknames: dict[str, str]


class HistoryPage(PageOf[ExchangeView]):
    nicknames: dict[str, str]


@router.get("", response_model=DealPage)
def deals(
    backend: BackendParam,
    paging: PagingParam,
    traits: TraitsParam,
    kind: Kind | None = None,
    max_price: Annotated[str | None, Query(examples=["12.5"])] = None,
    maker: Address | None = None,
    viewer: Address | None = None,
) -> Response:
    """Open deals, with those made privately to `viewer`. With `maker`, stalled ones too.

    A page may be shorter than `limit` and still have a `next`.
    """
    most = None if max_price is None else parse_amount(max_price)
    only = DealFilter(traits, kind, maker, viewer, most)

    def make() -> bytes:
        return _deal_page(backend, paging, only).model_dump_json().encode()

    return Response(
        backend.cache.get("market", (paging, only), make), media_type="application/json"
    )


@router.get("/history")
def history(
    backend: BackendParam, paging: PagingParam, player: Address | None = None
) -> HistoryPage:
    page = backend.queries.history("market", paging, player)
    done = [backend.client.market.exchange_from(event) for event in page.items]
    names = nicknames_of(backend, [party for each in done for party in (each.maker, each.taker)])
    items = [_exchange_view(backend, each) for each in done]
    return HistoryPage(items=items, next=page.next, nicknames=names)


@router.get("/{number}/cards")
def cards_for(backend: BackendParam, number: Number, player: Address) -> list[CardView]:
    """The player's least dear cards that meet an offer, in the order that `accept` takes."""
    market = backend.client.market
    chosen = market.cards_for(player, market.open_deal(number, "offer"))
    return [CardView.of(backend, card) for card in chosen]


def _deal_page(backend: Backend, paging: Paging, only: DealFilter) -> DealPage:
    """The index finds the page; the chain has the last word on whether each deal stands."""
    reader = DealReader(backend.client)
    page = backend.queries.deal_numbers(paging, only, backend.client.chain.now())
    terms = _terms_of(reader, page.items)
    cards = reader.cards_in(terms)
    found = reader.completed([reader.deal(t, cards) for t in terms if not why_void(t, cards)])
    shown = [deal for deal in found if only.maker or deal.state == "open"]
    return DealPage(
        items=[_deal_view(backend, deal) for deal in shown],
        next=page.next,
        nicknames=nicknames_of(backend, [deal.maker for deal in shown]),
    )


def _terms_of(reader: DealReader, numbers: list[int]) -> list[Terms]:
    """`numbers` fall. Those that lie close together are read in one call."""
    found: list[Terms] = []
    while numbers:
        near = [number for number in numbers if numbers[0] - number < _NEAR]
        scanned = reader.terms(near[-1], near[0] - near[-1] + 1)
        found += [terms for terms in reversed(scanned) if terms.number in near]
        numbers = numbers[len(near) :]
    return found


def _deal_view(backend: Backend, deal: Deal) -> DealView:
    wanted = [
        WantView(
            title=printable(each.title),
            design=each.want.design,
            card=CardView.of(backend, each.card) if each.card else None,
        )
        for each in deal.wanted
    ]
    shown = {"wanted": wanted, "fingerprint": f"0x{deal.fingerprint.hex()}"}
    return DealView.model_validate(vars(deal) | _maker_side(backend, deal) | shown)


def _exchange_view(backend: Backend, exchange: Exchange) -> ExchangeView:
    received = [CardView.of(backend, card) for card in exchange.received]
    return ExchangeView.model_validate(
        vars(exchange) | _maker_side(backend, exchange) | {"received": received}
    )


def _maker_side(backend: Backend, deal: Deal | Exchange) -> dict[str, Any]:
    return {
        "given": [CardView.of(backend, card) for card in deal.given],
        "coin_given": format_amount(deal.coin_given),
        "coin_wanted": format_amount(deal.coin_wanted),
    }
