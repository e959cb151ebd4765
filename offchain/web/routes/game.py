"""The game as a whole, its live updates and its health."""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal

import segno
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from offchain.chain.evm.rpc import QuotaError
from offchain.errors import GameError
from offchain.storage import StorageError
from offchain.text import printable
from offchain.web.routes.territory import map_patch
from offchain.web.schemas import BackendParam, CardView
from offchain.web.updates import Update

router = APIRouter(tags=["game"])

# Enough for a wallet to add the chain and so sign for it. Nothing here can change the chain.
_WALLET_METHODS = ("eth_chainId", "net_version", "eth_blockNumber", "eth_getBalance")
_PICTURE_FIELDS = {"image", "picture", "picture_is_linked"}


class GameView(BaseModel):
    id: str = Field(description="Differs between deployments.")
    chain_id: int
    is_development_chain: bool
    contracts: dict[str, str]
    settings: dict[str, Any]
    gasless: bool = Field(description="Whether this server relays requests.")
    join_url: str
    release: int | Literal["custom"]
    features: list[str] = Field(description="A route or action of any other is refused.")
    as_seen: list[str] = Field(
        default=[],
        description="Its functions that refuse a move unless the game is as it was seen.",
    )
    bots: list[str] = Field(default=[], description="Players that this server runs, or has run.")
    bots_playing: int = Field(default=0, description="How many of them play now: the first.")


class DesignView(BaseModel):
    design: int
    title: str
    level: int
    sides: tuple[int, int, int, int]
    weight: int
    flavour: str
    image: str = Field(description="A sample card of the design.")
    picture: str | None = Field(default=None, description="As a card has it, and so is the next.")
    picture_is_linked: bool = False


class Health(BaseModel):
    status: Literal["ok", "behind", "failing"]
    indexed_block: int
    head_block: int
    failing: list[str] = Field(description="The services whose last step failed.")
    proved_block: int | None = Field(
        default=None, description="The last at which the index was found equal to the contracts."
    )
    quota_spent: bool = Field(default=False, description="Whether the RPC's plan has run out.")
    storage: str | None = Field(
        default=None, description="The file at fault, and why. The server's log has the remedy."
    )


class RpcRequest(BaseModel):
    # The id is echoed. Its limit also refuses half a surrogate pair, which UTF-8 cannot hold.
    id: int | Annotated[str, Field(max_length=200)] | None = None
    method: str
    params: list[str] = []


@router.get("/api/game")
def game(backend: BackendParam) -> GameView:
    deployment = backend.client.deployment
    return GameView(
        id=backend.client.tag,
        chain_id=deployment.chain_id,
        is_development_chain=backend.client.chain.is_dev,
        contracts=deployment.contracts,
        settings=deployment.settings.model_dump(mode="json"),
        gasless=backend.relayer is not None,
        join_url=backend.join_url,
        release=deployment.release,
        features=[feature.name for feature in backend.client.features],
        as_seen=[
            f"{name}.{function}"
            for name, built in deployment.build.artifacts.items()
            for function, _ in built.functions
            if function.endswith("AsSeen")
        ],
        bots=[key.address for key in backend.bots],
        bots_playing=backend.options.bots,
    )


@router.get("/api/catalog", response_model=list[DesignView])
def catalog(backend: BackendParam) -> Response:
    """Every design: 320 at most."""

    def view(number: int) -> str:
        design = backend.client.design(number)
        sample = backend.client.art.stand_in(number, "fire", 5, number)
        return DesignView(
            design=number,
            title=printable(design.title),
            level=design.level,
            sides=design.sides,
            weight=design.weight,
            flavour=printable(design.flavour),
            **CardView.of(backend, sample).model_dump(include=_PICTURE_FIELDS),
        ).model_dump_json()

    def make() -> bytes:
        return f"[{','.join(map(view, backend.client.catalog()))}]".encode()

    return Response(backend.cache.get("catalog", None, make), media_type="application/json")


@router.get("/api/join.svg", response_class=Response)
def join_code(backend: BackendParam) -> Response:
    """The join address as a QR code."""
    return Response(_qr_code(backend.join_url), media_type="image/svg+xml")


@lru_cache(maxsize=1)
def _qr_code(url: str) -> str:
    svg = segno.make_qr(url).svg_inline(border=2, light="#fff", omitsize=True)
    return svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)


@router.get(
    "/api/updates",
    response_class=StreamingResponse,
    responses={200: {"model": Update, "description": "A stream of server-sent events."}},
)
async def updates(backend: BackendParam, request: Request, patches: bool = False) -> Response:
    """An update for each change, and a `heartbeat` event after 10 quiet seconds.

    In a crowd, changes are gathered: 300 streams get four updates a second. With `patches`, an
    update says what has changed on the map, and the stream is gzipped if the client takes that.
    """
    gzip = patches and "gzip" in request.headers.get("Accept-Encoding", "")
    patching = partial(map_patch, backend) if patches else None
    stream = backend.feed.stream(backend.indexer.progress.indexed, patching, gzip=gzip)
    headers = {"X-Accel-Buffering": "no"} | ({"Content-Encoding": "gzip"} if gzip else {})
    return StreamingResponse(stream, 200, headers, "text/event-stream")


@router.get("/health", responses={503: {"model": Health}})
async def health(backend: BackendParam, response: Response) -> Health:
    """Status 503 unless all is well."""
    progress = backend.indexer.progress
    flawed = backend.indexer.worker if backend.indexer.flaw else None
    failing = [worker.name for worker in backend.workers if worker.problem or worker is flawed]
    failures = (backend.storage.fault(), *(worker.failure for worker in backend.workers))
    storage = next((each.brief for each in failures if isinstance(each, StorageError)), None)
    failing += ["storage"] if storage else []
    response.status_code = 503 if failing or progress.is_behind else 200
    return Health(
        status="failing" if failing else "behind" if progress.is_behind else "ok",
        indexed_block=progress.indexed,
        head_block=progress.head,
        failing=failing,
        proved_block=backend.indexer.proved,
        quota_spent=any(isinstance(worker.failure, QuotaError) for worker in backend.workers),
        storage=storage,
    )


@router.get("/metrics", response_class=Response)
def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


@router.post("/rpc")
def wallet_rpc(backend: BackendParam, call: RpcRequest) -> dict[str, Any]:
    """Four read-only methods, on a development chain, so that a wallet can add it."""
    reply: dict[str, Any] = {"jsonrpc": "2.0", "id": call.id}
    if not backend.client.chain.is_dev or call.method not in _WALLET_METHODS:
        return reply | {"error": {"code": -32601, "message": "This method is not served here."}}
    try:
        return reply | {"result": backend.client.chain.rpc(call.method, *call.params)}
    except GameError:
        return reply | {"error": {"code": -32603, "message": "The node could not answer."}}
