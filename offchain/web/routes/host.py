"""The host's controls. They take the token of the host link, and are signed by the server."""

import hashlib
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool

from offchain.chain.evm.contract import Call
from offchain.rules.rounds import RoundTerms
from offchain.services.relay.sender import Sender
from offchain.web.backend import Backend
from offchain.web.routes.moves import OutcomeView, Wait, job_outcome
from offchain.web.schemas import BackendParam

router = APIRouter(prefix="/api/host", tags=["host"])

_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _host(backend: BackendParam, given: _Credentials) -> Sender:
    token = given.credentials.encode() if given else b""
    if backend.host is None or not secrets.compare_digest(token, backend.host_token.encode()):
        raise HTTPException(403, "Only the host may do this. Open the link that `serve` printed.")
    return backend.host


Host = Annotated[Sender, Depends(_host)]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=100,
        description="Any text that is new for each press. Asking again with it does nothing twice.",
    ),
]


@router.get("")
async def whoami(host: Host) -> dict[str, str]:
    """Tells a page whether its token is good."""
    return {"address": host.address}


@router.post("/advance-season", status_code=202)
async def advance_season(
    backend: BackendParam, host: Host, wait: Wait = 0, key: Key = None
) -> OutcomeView:
    return await _send(backend, host, backend.client.seasons.advance_call(), wait, key)


@router.post("/close-round", status_code=202)
async def close_round(
    backend: BackendParam, host: Host, wait: Wait = 0, key: Key = None
) -> OutcomeView:
    """Calls time."""
    return await _send(backend, host, backend.client.territory.close_round_call(), wait, key)


@router.post("/open-round", status_code=202)
async def open_round(
    backend: BackendParam, host: Host, terms: RoundTerms, wait: Wait = 0, key: Key = None
) -> OutcomeView:
    return await _send(backend, host, backend.client.territory.open_round_call(terms), wait, key)


async def _send(
    backend: Backend, host: Sender, call: Call, wait: float, key: str | None
) -> OutcomeView:
    job_id = hashlib.sha256(f"{call.action} {key}".encode()).hexdigest()[:32] if key else None
    job = await run_in_threadpool(host.send_own, call, job_id)
    return await job_outcome(backend, job.id, wait)
