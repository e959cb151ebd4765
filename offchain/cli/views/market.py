"""Deals and completed exchanges as tables and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rich.table import Table
from rich.text import Text

from offchain.chain.coin import format_amount, format_coin
from offchain.chain.deals import Deal, Exchange, Wanted
from offchain.chain.refusals import format_time
from offchain.cli.views.cards import cards_json, element_text, plain_table, sides_text, title_text
from offchain.rules.cards import Card
from offchain.rules.territory import Cell
from offchain.text import printable

_STATES = {
    "expired": "expired",
    "weakened": "a card lost power",
    "unapproved": "market not approved",
    "unfunded": "coin not covered",
}


def deals_table(deals: Iterable[Deal], viewer: str | None = None) -> Table:
    table = plain_table("Deal", "Gives", "Wants", "Terms", right=("Deal",))
    table.leading = 1
    for deal in deals:
        given = [_card_text(card, deal.cells) for card in deal.given]
        wanted = [_wanted_text(each, deal.cells) for each in deal.wanted]
        sides = (_side(given, deal.coin_given), _side(wanted, deal.coin_wanted))
        name = f"{deal.number or 'new'}\n{'sale' if deal.kind == 'listing' else 'offer'}"
        table.add_row(name, *sides, _terms(deal, viewer))
    return table


def exchanges_table(exchanges: Iterable[Exchange], viewer: str | None = None) -> Table:
    table = plain_table("Deal", "Gave", "For", "Between", right=("Deal",))
    table.leading = 1
    for each in exchanges:
        given = _side([_card_text(card, {}) for card in each.given], each.coin_given)
        received = _side([_card_text(card, {}) for card in each.received], each.coin_wanted)
        parties = f"from {_who(each.maker, viewer)}\nto {_who(each.taker, viewer)}"
        table.add_row(str(each.number), given, received, parties)
    return table


def cell_text(cell: Cell) -> str:
    return f"map cell {cell.column},{cell.row}"


def deal_json(deal: Deal) -> dict[str, Any]:
    """Amounts are decimal strings, which no JSON reader can round."""
    return {
        **_common_json(deal),
        "wanted": [
            {**asdict(each.want), "title": each.title, "card": each.card and asdict(each.card)}
            for each in deal.wanted
        ],
        "expires_at": deal.expires_at,
        "state": deal.state,
        "cells": [{"card": card_id, **cell._asdict()} for card_id, cell in deal.cells.items()],
    }


def exchange_json(exchange: Exchange) -> dict[str, Any]:
    return {
        **_common_json(exchange),
        "received": cards_json(exchange.received),
        "block": exchange.block,
        "transaction": exchange.transaction,
    }


def _common_json(deal: Deal | Exchange) -> dict[str, Any]:
    return {
        "number": deal.number,
        "kind": deal.kind,
        "maker": deal.maker,
        "taker": deal.taker,
        "given": cards_json(deal.given),
        "coin_given": format_amount(deal.coin_given),
        "coin_wanted": format_amount(deal.coin_wanted),
    }


def _side(cards: Sequence[Text], coin: int) -> Text:
    amount = [Text(format_coin(coin), style="bold")] if coin else []
    return Text("\n").join([*cards, *amount])


def _card_text(card: Card, cells: Mapping[int, Cell]) -> Text:
    text = Text.assemble(f"#{card.id} ", title_text(card), (f" ({card.design})", "dim"))
    text.append(f"\n  {sides_text(card.sides)}  ")
    text.append_text(Text.assemble(element_text(card.element), f" {card.power}"))
    if card.id in cells:
        text.append(f"\n  holds {cell_text(cells[card.id])}", style="magenta")
    return text


def _wanted_text(wanted: Wanted, cells: Mapping[int, Cell]) -> Text:
    if wanted.card:
        return _card_text(wanted.card, cells)
    want = wanted.want
    power = f"\n  power {want.power} or more" if want.power > 1 else ""
    return Text.assemble(f"any {printable(wanted.title)}", (f" ({want.design})", "dim"), power)


def _terms(deal: Deal, viewer: str | None) -> Text:
    text = Text(f"by {_who(deal.maker, viewer)}")
    if deal.taker:
        text.append(f"\nfor {_who(deal.taker, viewer)}")
    if deal.state != "open":
        text.append(f"\n{_STATES[deal.state]}", style="yellow")
    if deal.expires_at and deal.state != "expired":
        day, _, time = format_time(deal.expires_at).partition(" ")
        text.append(f"\nuntil {day}\n  {time}", style="dim")
    return text


def _who(address: str, viewer: str | None) -> str:
    return "you" if address == viewer else f"{address[:6]}..{address[-4:]}"
