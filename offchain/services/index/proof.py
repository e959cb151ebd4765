"""Holds the index against the contracts' own state, a page at a time.

A log that a node left out leaves no trace among the others, but the state that it changed does.
"""

from dataclasses import asdict
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Engine, Table

from offchain.chain.abi import ZERO_ADDRESS
from offchain.chain.client import Client
from offchain.chain.deal_reader import decode_terms
from offchain.chain.packing import IDS_PER_REQUEST, unpack_holding
from offchain.services.index import tables
from offchain.services.index.changes import GapError

PAGE = 500  # Requests and deals: the most that the contracts scan at once.


def check_page(client: Client, database: Engine, page: int, block: int) -> bool:
    """True if another page follows. Raises `GapError` if the index differs from that block."""
    cards, market, first = client.contract("Cards"), client.contract("Market"), page * PAGE + 1
    reads = [
        cards.view("requestCount"),
        market.view("dealCount"),
        cards.view("scan", ZERO_ADDRESS, first, PAGE),
        market.view("scan", first, PAGE),
    ]
    *counts, (words, waiting), deals = client.chain.multicall.read(reads, hex(block))
    held = {
        card_id: {"owner": owner, "transfers": transfers, **asdict(roll)}
        for card_id, owner, transfers, roll in map(unpack_holding, words)
    }
    terms = (decode_terms(market, *found) for found in zip(*deals, strict=True))
    priced = {
        each.number: {"price": tables.sortable(each.coin_wanted), "expires_at": each.expires_at}
        for each in terms
    }
    has_next: bool = max(counts) >= first + PAGE
    end = first + PAGE if has_next else 2**48

    with database.connect() as connection:
        ids = range(first * IDS_PER_REQUEST, end * IDS_PER_REQUEST)
        _compare(connection, tables.cards, "card", ids, held)
        numbers = range(first, end)
        _compare(connection, tables.requests, "request", numbers, {n: {} for n in waiting})
        _compare(connection, tables.deals, "deal", numbers, priced)
    return has_next


def _compare(
    database: Connection, table: Table, noun: str, keys: range, true: dict[int, dict[str, Any]]
) -> None:
    key = tables.key_of(table)
    query = sql.select(table).where(key >= keys.start, key < keys.stop)
    rows = {row[key.name]: row for row in database.execute(query).mappings()}
    wrong = rows.keys() ^ true.keys() or {
        number
        for number, fields in true.items()
        if any(rows[number][name] != value for name, value in fields.items())
    }
    if wrong:
        raise GapError(f"{noun} {min(wrong)} is not as the chain has it")
