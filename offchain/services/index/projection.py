"""What each event does to the tables."""

import json
from dataclasses import asdict

from offchain.chain.abi import ZERO_ADDRESS
from offchain.chain.contract import Event
from offchain.chain.packing import Request, card_identity, unpack_request, unpack_revealed
from offchain.rules.designs import level_of
from offchain.services.index import tables
from offchain.services.index.changes import Changes

# The events kept as history: their topic, and the arguments that name the players.
_HISTORY = {
    "Fought": ("battles", "attacker", "defender"),
    "Sold": ("market", "seller", "buyer"),
    "Traded": ("market", "maker", "taker"),
}


def apply(changes: Changes, contract: str, event: Event) -> None:
    if contract == "Cards":
        _apply_to_cards(changes, event)
    elif contract == "Market":
        _apply_to_deals(changes, event)
    if event.name in _HISTORY:
        topic, player, other = _HISTORY[event.name]
        row = {
            "position": event.block << tables.LOG_INDEX_BITS | event.log_index,
            "block": event.block,
            "topic": topic,
            "name": event.name,
            "transaction": event.transaction,
            "round": event.values.get("round"),
            "player": event[player],
            "other": event[other],
            "arguments": json.dumps(event.values),
        }
        changes.append(tables.events, row)


def _apply_to_cards(changes: Changes, event: Event) -> None:
    match event.name:
        case "Requested":
            request = unpack_request(event["number"], event["request"])
            changes.create(tables.requests, asdict(request))
        case "Revealed":
            request = Request(**changes.delete(tables.requests, event["number"]))
            for card_id, roll in zip(request.ids, unpack_revealed(event["cards"]), strict=True):
                held = {"id": card_id, "owner": request.recipient, "transfers": 0}
                changes.create(tables.cards, held | asdict(roll) | {"level": level_of(roll.design)})
        case "Transfer" if event["to"] == ZERO_ADDRESS:
            changes.delete(tables.cards, event["tokenId"])
        case "Transfer" if event["from"] != ZERO_ADDRESS:
            card = changes.get(tables.cards, event["tokenId"])
            card.update(owner=event["to"], transfers=card["transfers"] + 1)
        case "MetadataUpdate":
            changes.get(tables.cards, event["_tokenId"])["power"] -= 1


def _apply_to_deals(changes: Changes, event: Event) -> None:
    match event.name:
        case "Listed":
            terms = _terms(event["price"], event["expiresAt"])
            row = {"kind": "listing", "maker": event["seller"], "taker": None}
            _open_deal(changes, event, row | terms, [event["card"]])
        case "Offered":
            proposal = event["proposal"]
            terms = _terms(proposal["coinWanted"], proposal["expiresAt"])
            taker = None if proposal["taker"] == ZERO_ADDRESS else proposal["taker"]
            row = {"kind": "offer", "maker": event["maker"], "taker": taker}
            _open_deal(changes, event, row | terms, event["given"])
        case "Repriced":
            terms = _terms(event["price"], event["expiresAt"])
            changes.get(tables.deals, event["number"]).update(terms)
        case "Sold" | "Traded" | "Cancelled":
            changes.delete(tables.deals, event["number"])


def _terms(price: int, expires_at: int) -> dict[str, object]:
    return {"price": tables.sortable(price), "expires_at": expires_at or None}


def _open_deal(changes: Changes, event: Event, row: dict[str, object], given: list[int]) -> None:
    changes.create(tables.deals, {"number": event["number"], **row})
    for card_id, transfers in map(card_identity, given):
        pin = {"number": event["number"], "card": card_id, "transfers": transfers}
        changes.append(tables.pins, pin | {"block": event.block})
