"""Duels between players. The server passes their signed moves on, and can forge none."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from offchain.chain.evm.refusals import RefusedError
from offchain.chain.game.duel_events import ArenaDuel
from offchain.chain.game.duel_messages import TranscriptJson
from offchain.rules import arena
from offchain.rules.transcript import ArenaRuleError, Transcript
from offchain.services.index.queries import Paging
from offchain.services.relay.queue import Job
from offchain.text import printable
from offchain.web.actions.duels import indexed_duel
from offchain.web.backend import Backend, duel_subject
from offchain.web.guards import client_of
from offchain.web.routes.duel_views import ContestView
from offchain.web.routes.moves import OutcomeView, Wait, job_outcome
from offchain.web.schemas import Address, BackendParam, PageOf, PagingParam, nicknames_of
from offchain.web.updates import Update

router = APIRouter(prefix="/api/duels", tags=["duels"])

DuelNumber = Annotated[int, Path(ge=1, lt=2**53)]

_PHASES: list[arena.Phase] = ["open", "playing", "over"]
_RATINGS_SHOWN = 100
_RIVALS_SHOWN, _NICKNAMES_SEARCHED = 10, 5000


class ContestPage(PageOf[ContestView]):
    nicknames: dict[str, str]
    now: int


class ContestDetail(ContestView):
    nicknames: dict[str, str]
    now: int = Field(description="The chain's time, which the other times are measured against.")


class RatingView(BaseModel):
    player: str
    rating: int
    wins: int
    draws: int
    losses: int


class RatingsView(BaseModel):
    items: list[RatingView] = Field(description="The highest 100, highest first.")
    players: int
    nicknames: dict[str, str]


class RivalView(BaseModel):
    address: str
    nickname: str


@router.get("")
def duels(
    backend: BackendParam,
    paging: PagingParam,
    phase: Annotated[list[arena.Phase], Query()] = _PHASES,
    player: Address | None = None,
) -> ContestPage:
    """A player's duels and the challenges made to them. Without one, what is open to anybody.

    Challenges past a challenger's newest five come last, so that nobody can fill a page.
    """
    now = backend.client.chain.now()
    page = backend.duels.page(paging, phase, player, now)
    items = [ContestView.of(backend, duel) for duel in page.items]
    return ContestPage(items=items, next=page.next, nicknames=_names(backend, page.items), now=now)


@router.get("/ratings", response_model=RatingsView)
def ratings(backend: BackendParam) -> Response:
    def make() -> bytes:
        found = backend.duels.ratings()
        items = [RatingView(**asdict(r), rating=round(r.points)) for r in found[:_RATINGS_SHOWN]]
        nicknames = nicknames_of(backend, [item.player for item in items])
        view = RatingsView(items=items, players=len(found), nicknames=nicknames)
        return view.model_dump_json().encode()

    return Response(backend.cache.get("duels", "ratings", make), media_type="application/json")


@router.get("/rivals")
def rivals(
    backend: BackendParam, nickname: Annotated[str, Query(min_length=1, max_length=32)]
) -> list[RivalView]:
    """Up to ten players whose nickname holds that text, among the last 5,000 nicknames set."""

    def make() -> bytes:
        events = backend.queries.history("nicknames", Paging(_NICKNAMES_SEARCHED)).items
        return json.dumps({e["player"]: printable(e["nickname"]) for e in events[::-1]}).encode()

    named = json.loads(backend.cache.get("map", "nicknames", make))
    wanted = nickname.strip().casefold()
    found = [
        (len(name), name, player) for player, name in named.items() if wanted in name.casefold()
    ]
    return [
        RivalView(address=p, nickname=name) for _, name, p in sorted(found)[:_RIVALS_SHOWN] if name
    ]


@router.get("/{number}")
def duel(backend: BackendParam, number: DuelNumber) -> ContestDetail:
    found = indexed_duel(backend, number)
    view, now = ContestView.of(backend, found), backend.client.chain.now()
    return ContestDetail(**vars(view), nicknames=_names(backend, [found]), now=now)


@router.get("/{number}/transcript")
async def transcript(
    backend: BackendParam,
    number: DuelNumber,
    after: Annotated[int, Query(description="Wait for more than this many steps.")] = -1,
    wait: Wait = 0,
) -> TranscriptJson:
    deadline = time.monotonic() + wait
    while True:
        changed = backend.feed.next_change(duel_subject(number))
        found = await run_in_threadpool(
            lambda: backend.transcripts.longest(indexed_duel(backend, number))
        )
        if found.steps > after or (left := deadline - time.monotonic()) <= 0:
            return TranscriptJson.of(found)
        with suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), left)


@router.post("/{number}/transcript")
def pass_on(backend: BackendParam, number: DuelNumber, offered: TranscriptJson) -> TranscriptJson:
    """Keeps a transcript that is valid and longer, and answers with the longest."""
    return TranscriptJson.of(_take(backend, indexed_duel(backend, number), offered))


@router.post("/{number}/advance", status_code=202)
async def advance(
    backend: BackendParam,
    number: DuelNumber,
    offered: TranscriptJson,
    request: Request,
    wait: Wait = 0,
) -> OutcomeView:
    """Claims a clock that has run out, settles, or answers a running clock, whichever applies.

    Anybody may send those, so it takes no signature. Asking again is harmless.
    """
    job = await run_in_threadpool(_advance, backend, number, offered, client_of(request.scope))
    return await job_outcome(backend, job.id, wait)


def _advance(backend: Backend, number: int, offered: TranscriptJson, origin: str) -> Job:
    if backend.relayer is None:
        raise HTTPException(503, "This server pays for no moves. Play from a wallet with ether.")
    duel, client = indexed_duel(backend, number), backend.client
    contest, longest = duel.contest, _take(backend, duel, offered)
    if contest.is_out_of_time(client.chain.now()):
        step, call = "claim", client.arena.claim_call(duel)
    elif contest.posted and longest.steps > contest.posted.steps:
        step, call = f"post-{longest.steps}", client.arena.post_call(duel, longest)
    else:
        step, call = f"settle-{longest.steps}", client.arena.settle_call(duel, longest)
    # One job for each step, however many transcripts two players might sign for it.
    return backend.relayer.send_for(origin, call, f"duel-{number}-{contest.seats[-1].key}-{step}")


def _take(backend: Backend, duel: ArenaDuel, offered: TranscriptJson) -> Transcript:
    try:
        is_news = backend.transcripts.offer(
            duel, offered.transcript(), backend.client.arena.signing
        )
    except ArenaRuleError as error:
        raise RefusedError(str(error), error.name, {}) from None
    if is_news:
        block = backend.indexer.progress.indexed
        backend.feed.publish(Update(block=block, topics=[], duels=[duel.number]))
        backend.feed.poke([duel_subject(duel.number)])
    return backend.transcripts.longest(duel)


def _names(backend: Backend, duels: list[ArenaDuel]) -> dict[str, str]:
    named = (p for duel in duels for p in (*duel.players, duel.contest.challenge.opponent))
    return nicknames_of(backend, sorted(set(filter(None, named))))
