"""What a run of the chain's events asks a page to read again."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from offchain.chain.evm.abi import ZERO_ADDRESS
from offchain.chain.evm.contract import Event
from offchain.chain.game.feature import declared, feature_of
from offchain.chain.game.packing import unpack_request
from offchain.chain.game.territory import move_from
from offchain.services.index.store import IndexedEvent
from offchain.web.live_map import MapPatch

_PLACEMENTS = ("Placed", "Fought")
_TOPICS = sorted({feature.topic for feature in declared() if feature.topic} | {"everything"})
Topic = Annotated[str, Field(json_schema_extra={"enum": [*_TOPICS]})]


class Update(BaseModel):
    """What to read again. `everything` opens each stream, and follows a reorg or a backlog."""

    block: int
    topics: list[Topic]
    players: list[str] = Field(default=[], description="Whose cards, coin or ladder changed.")
    movers: list[str] = Field(default=[], description="Who placed a card on the map.")
    defenders: list[str] = Field(
        default=[], description="Those of `players` to whom nothing happened but an attack."
    )
    placers: list[str] = Field(
        default=[], exclude=True, description="Those of `movers` who did nothing else."
    )
    duels: list[int] = Field(default=[], description="Duels between players that have moved on.")
    crowded: bool = Field(
        default=False, description="So many are watching that one should read only when told to."
    )
    map: MapPatch | None = Field(default=None, description="For a stream that asked for patches.")

    def followed_by(self, later: "Update") -> "Update":
        topics = {*self.topics, *later.topics}
        acted = {p for each in (self, later) for p in {*each.players} - {*each.defenders}}
        busy = {
            p for each in (self, later) for p in {*each.players} - {*each.defenders, *each.placers}
        }
        return Update(
            block=later.block,
            topics=["everything"] if "everything" in topics else sorted(topics),
            players=sorted({*self.players, *later.players}),
            movers=self.movers + later.movers,
            defenders=sorted({*self.defenders, *later.defenders} - acted),
            placers=sorted({*self.placers, *later.placers} - busy),
            duels=sorted({*self.duels, *later.duels}),
        )


def update_of(block: int, news: Sequence[IndexedEvent] | None) -> Update:
    if news is None:
        return Update(block=block, topics=["everything"])
    features = (feature_of(name) for name, _ in news)
    topics = {feature.topic for feature in features if feature and feature.topic}
    players: set[str] = set()
    busy: set[str] = set()  # With more than a placement.
    attacked = {event["defender"] for _, event in news if event.name == "Fought"}
    for name, event in news:
        named = _named_in(event)
        players |= named
        if event.name not in (*_PLACEMENTS, "ExecutedForwardRequest"):
            busy |= named
        is_mint = event.values.get("from") == ZERO_ADDRESS
        if name == "Cards" and event.name in ("Transfer", "MetadataUpdate") and not is_mint:
            topics |= {"map", "market"}  # The card may hold a cell, or stand in an order.
    placements = (event for _, event in news if event.name in _PLACEMENTS)
    movers = [move_from(event).player for event in placements]
    players.discard(ZERO_ADDRESS)
    duels = sorted({event["duel"] for _, event in news if "duel" in event.values})
    return Update(
        block=block,
        topics=sorted(topics),
        players=sorted(players | attacked),
        movers=movers,
        defenders=sorted(attacked - players),
        placers=sorted({*movers} - busy),
        duels=duels,
    )


def _named_in(event: Event) -> set[str]:
    """But for a battle's defender."""
    values = (value for field, value in event.values.items() if field != "defender")
    named = {value for value in values if isinstance(value, str) and _is_address(value)}
    if event.name == "Requested":
        named.add(unpack_request(event["number"], event["request"]).recipient)
    return named


def _is_address(text: str) -> bool:
    return len(text) == len(ZERO_ADDRESS) and text.startswith("0x")
