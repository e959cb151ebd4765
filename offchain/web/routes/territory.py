"""The map, its battles and its leaderboard."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from offchain.chain.game.territory import MapMove, MapState, move_from
from offchain.rules import territory as territory_rules
from offchain.rules.elements import Element
from offchain.rules.rounds import Phase, Round
from offchain.rules.territory import Cell, IllegalPlacementError, Standing
from offchain.services.index.queries import Paging
from offchain.text import printable
from offchain.web.backend import Backend
from offchain.web.express import express
from offchain.web.live_map import Json, MapPatch
from offchain.web.schemas import (
    Address,
    BackendParam,
    CardView,
    MoveView,
    Number,
    PageOf,
    PagingParam,
    Small,
    nicknames_of,
)
from offchain.web.updates import Update

router = APIRouter(prefix="/api/map", tags=["map"])

_LATEST_BATTLES = 12


class CellView(BaseModel):
    column: int
    row: int
    card: CardView


class LeaderboardView(BaseModel):
    round: Round
    phase: Phase = Field(description="`overdue` is past the deadline, but not closed yet.")
    standings: list[Standing]
    nicknames: dict[str, str] = Field(description="Not unique: show the address too.")


class MapView(LeaderboardView):
    now: int
    anyone_may_repeat_at: int | None
    season: Element
    season_counter: int
    cells: list[CellView] = Field(description="The occupied ones.")
    battles: list[MoveView] = Field(description="The round's latest, newest first.")
    revision: int = Field(default=0, description="For the patches of `/api/updates`.")


class LogPage(PageOf[MoveView]):
    nicknames: dict[str, str]


class PreviewView(BaseModel):
    move: MoveView
    season: Element = Field(description="Place with this, `move.round` and `move.defender_card`.")


@dataclass(frozen=True)
class _Reading:
    state: MapState
    json: bytes


@router.get("", response_model=MapView)
def whole_map(backend: BackendParam) -> Response:
    """All that the live map shows."""
    return Response(_current(backend).json, media_type="application/json")


def _preview_at_once(backend: Backend, **placement: Any) -> PreviewView | None:
    reading = backend.cache.at_hand("map", None) if backend.may_read_in_loop() else None
    return _by_the_rules(backend, reading.state, **placement) if reading else None


@router.get("/preview")
@express(patience=0.25, at_once=_preview_at_once)
def preview(
    backend: BackendParam, player: Address, card: Number, column: Small, row: Small
) -> PreviewView:
    """What a placement would do."""
    if backend.feed.is_crowded():
        if backend.client.settings.box_gate == "invite":
            backend.has_had_box(player)
        if view := _by_the_rules(backend, _current(backend).state, player, card, column, row):
            return view
    found = backend.client.territory.preview(player, card, column, row)
    return PreviewView(move=MoveView.of(found.move), season=found.season)


@router.get("/log")
def log(
    backend: BackendParam,
    paging: PagingParam,
    player: Address | None = None,
    round: Number | None = None,
) -> LogPage:
    page = backend.queries.history("battles", paging, player, round)
    moves = [MoveView.of(move_from(event)) for event in page.items]
    return LogPage(items=moves, next=page.next, nicknames=nicknames_of(backend, _fighters(moves)))


@router.get("/leaderboard")
def leaderboard(
    backend: BackendParam, round: Annotated[int | None, Query(ge=1, lt=2**32)] = None
) -> LeaderboardView:
    """Of the latest round, or of an earlier one as it was recorded."""
    board = backend.client.territory.leaderboard(round)
    names = nicknames_of(backend, [line.player for line in board.standings])
    return LeaderboardView(
        round=board.round, phase=board.phase, standings=board.standings, nicknames=names
    )


def map_patch(backend: Backend, update: Update) -> MapPatch:
    """A crowd is also sent what its pages would otherwise ask for, each by itself."""
    art = backend.client.art

    def draw(cards: list[Json]) -> dict[int, str]:
        looks = [
            art.stand_in(
                c["design"], c["element"], 1, c["id"], gilded=c["gilded"], faded=c["faded"]
            )
            for c in cards
        ]
        return {look.id: svg for look, svg in zip(looks, art.creature_svgs(looks), strict=True)}

    _current(backend)
    if not update.crowded:
        return backend.live_map.patch()
    backend.load_catalog()
    ready_at = backend.client.territory.ready_times(update.placers)
    return backend.live_map.patch(draw).model_copy(update={"ready_at": ready_at})


def _by_the_rules(
    backend: Backend, state: MapState, player: str, card: int, column: int, row: int
) -> PreviewView | None:
    """A crowd shares one reading of the map. None leaves it to the contract, as for a refusal."""
    client, cell, held = backend.client, Cell(column, row), backend.queries.card(card)
    if not (held and held.owner == player and backend.has_indexed(player)):
        return None
    if state.phase != "open" or not backend.is_let_in(player):
        return None
    try:
        placed = territory_rules.place(
            *(state.map, held, cell, state.season),
            hopeless_attacks=client.settings.hopeless_attacks,
            faded_element=client.faded_element(),
        )
    except IllegalPlacementError:
        return None
    move = MapMove(state.round.number, player, card, cell)
    if enemy := placed.defender:
        move = replace(move, defender=enemy.owner, defender_card=enemy.id, battle=placed.battle)
    return PreviewView(move=MoveView.of(move), season=state.season)


def _current(backend: Backend) -> _Reading:
    states: list[MapState] = []

    def view() -> MapView:
        latest = backend.queries.history("battles", Paging(_LATEST_BATTLES))
        battles = [MoveView.of(move_from(event)) for event in latest.items]
        states.append(backend.client.territory.state(also_named=_fighters(battles)))
        return _map_view(backend, states[0], battles)

    def read() -> _Reading:
        whole = backend.live_map.read(view)
        return _Reading(states[0], whole)

    return backend.cache.get("map", None, read)


def _map_view(backend: Backend, state: MapState, battles: list[MoveView]) -> MapView:
    territory = backend.client.territory
    standings, names = territory_rules.standings(state.map), state.nicknames
    if state.phase == "closed":
        board = territory.leaderboard()
        standings, names = board.standings, names | board.nicknames
    return MapView(
        round=state.round,
        phase=state.phase,
        standings=standings,
        nicknames={address: printable(name) for address, name in names.items()},
        now=backend.client.chain.now(),
        anyone_may_repeat_at=state.round.anyone_may_repeat_at,
        season=state.season,
        season_counter=state.season_counter,
        cells=[
            CellView(**cell._asdict(), card=CardView.of(backend, card))
            for cell, card in state.map.cards.items()
        ],
        battles=[battle for battle in battles if battle.round == state.round.number],
    )


def _fighters(moves: list[MoveView]) -> list[str]:
    return [player for move in moves for player in (move.player, move.defender) if player]
