"""The host's controls. They take the token of the host link, and are signed by the server."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool

from offchain.chain.contract import Call
from offchain.rules.rounds import RoundTerms
from offchain.services.relay.sender import Sender
from offchain.web.backend import Backend
from offchain.web.routes.moves import Outcome, Wait, job_outcome
from offchain.web.schemas import BackendParam

router = APIRouter(prefix="/api/host", tags=["host"])

_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _host(backend: BackendParam, given: _Credentials) -> Sender:
    token = given.credentials.encode() if given else b""
    if backend.host is None or not secrets.compare_digest(token, backend.host_token.encode()):
        raise HTTPException(403, "Only the host may do this. Open the link that `serve` printed.")
    return backend.host


Host = Annotated[Sender, Depends(_host)]


@router.get("")
async def whoami(host: Host) -> dict[str, str]:
    """Tells a page whether its token is good."""
    return {"address": host.address}


@router.post("/advance-season", status_code=202)
async def advance_season(backend: BackendParam, host: Host, wait: Wait = 0) -> Outcome:
    return await _send(backend, host, backend.client.seasons.advance_call(), wait)


@router.post("/close-round", status_code=202)
async def close_round(backend: BackendParam, host: Host, wait: Wait = 0) -> Outcome:
    """Calls time."""
    return await _send(backend, host, backend.client.territory.close_round_call(), wait)


@router.post("/open-round", status_code=202)
async def open_round(
    backend: BackendParam, host: Host, terms: RoundTerms, wait: Wait = 0
) -> Outcome:
    return await _send(backend, host, backend.client.territory.open_round_call(terms), wait)


async def _send(backend: Backend, host: Sender, call: Call, wait: float) -> Outcome:
    job = await run_in_threadpool(host.send_own, call)
    return await job_outcome(backend, job.id, wait)
