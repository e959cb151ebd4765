"""The services behind the API, started and stopped together."""

import asyncio
import fcntl
import re
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from eth_account import Account

from offchain.chain.client import Client
from offchain.chain.evm.accounts import Signer
from offchain.chain.evm.chain import LOCAL, Chain
from offchain.chain.evm.logs import Log
from offchain.errors import GameError
from offchain.files import write_atomically
from offchain.services.bots.roster import bot_keys
from offchain.services.duels.store import TranscriptStore
from offchain.services.index.indexer import Indexer
from offchain.services.index.of_arena import DuelQueries
from offchain.services.index.queries import Queries
from offchain.services.index.store import IndexedEvent
from offchain.services.index.tables import open_database
from offchain.services.keeper import Keeper
from offchain.services.relay.queue import Job, Queue
from offchain.services.relay.relayer import Relayer
from offchain.services.relay.sender import Patience, Sender
from offchain.services.relay.sponsorship import Budgets
from offchain.services.worker import Worker
from offchain.storage import DamagedFileError, using
from offchain.web.cache import Cache
from offchain.web.door import Door
from offchain.web.drawings import Drawings
from offchain.web.feed import Feed
from offchain.web.live_map import LiveMap
from offchain.web.shares import Shares
from offchain.web.storage_watch import StorageWatch
from offchain.web.updates import update_of

_CHECKPOINT_SECONDS = 2.0
_CHECKPOINT_SHARE = 20  # A long chain is saved less often, so that saving takes 1/20 of the time.
_CROWDED_CHECKPOINT_SHARE = 100  # The node answers nobody while it saves.
_LONGEST_PUT_OFF_SECONDS = 120  # For a crowd. Well within the life of a request, for resending.
_RECENT_BLOCKS = 100
_WATCHED_SECONDS = 10  # After a request to the API.
_WAKING_SECONDS = 5
_KEEPERS_EVENTS = {"Requested", "Revealed", "RoundOpened", "RoundClosed"}
_DEV_PATIENCE = Patience(resend_seconds=1, stuck_seconds=5)
_DEV_RELAYER_WEI = 10**24
_KEY = r"(0x)?(?!0{64}|[fF]{31})[0-9a-fA-F]{64}"  # Neither zero nor beyond the curve's order.


@dataclass(frozen=True)
class Options:
    database: str | None = None  # By default, an SQLite file in the home folder.
    relay: bool = True
    relayer: "Signer | None" = None  # A development chain makes and funds one of its own.
    host: "Signer | None" = None
    budgets: Budgets | None = None
    requests_per_second: int = 300  # For each client address, and more for each player there.
    bots: int = 0  # How many play now.


@dataclass
class Backend:
    client: Client
    options: Options
    indexer: Indexer
    queries: Queries
    host_token: str
    duels: DuelQueries
    transcripts: TranscriptStore
    storage: StorageWatch
    bots: list[Signer] = field(default_factory=list)  # With any that played before and now rest.
    relayer: Relayer | None = None
    keeper: Keeper | None = None
    host: Sender | None = None
    join_url: str = ""
    senders: list[Sender] = field(default_factory=list)
    workers: list[Worker] = field(default_factory=list)
    feed: Feed = field(default_factory=Feed)
    cache: Cache = field(default_factory=Cache)
    shares: Shares = field(default_factory=Shares)
    door: Door = field(default_factory=Door)
    live_map: LiveMap = field(default_factory=LiveMap)
    _catalog_changes: int = 0
    _catalog_loaded_at: int = -1  # After that many changes.
    _unindexed: dict[str, int] = field(default_factory=dict)  # Finished jobs, and their blocks.
    _unindexed_lock: threading.Lock = field(default_factory=threading.Lock)
    _boxed: set[str] = field(default_factory=set)
    _uncached_to: int | None = None
    _asked_at: float = float("-inf")
    _woken_at: float = float("-inf")

    @property
    def shown_block(self) -> int:
        """Every read shows this block: the index holds it, and the cache has nothing older."""
        return self.indexer.progress.indexed if self._uncached_to is None else self._uncached_to

    @property
    def folder(self) -> Path:
        return _folder_of(self.client)

    @cached_property
    def drawings(self) -> Drawings:
        return Drawings(self.shares, self.client.chain.multicall.read)

    def has_had_box(self, player: str) -> bool:
        """A yes is remembered."""
        if player not in self._boxed and self.client.next_box_at(player) != 0:
            self._boxed.add(player)
        return player in self._boxed

    def is_let_in(self, player: str) -> bool:
        """For certain, and with no look at the chain."""
        return self.client.settings.box_gate != "invite" or player in self._boxed

    def has_indexed(self, player: str) -> bool:
        """Whether the index is within a block of the head, and lacks no known move of theirs."""
        progress, queues = self.indexer.progress, [sender.queue for sender in self.senders]
        unindexed = (queue.at_hand(job) for queue in queues for job in self._unindexed)
        return not (
            progress.head - progress.indexed > 1
            or any(queue.unfinished(player) for queue in queues)
            or any(job and job.request.sender == player for job in unindexed)
        )

    def may_read_in_loop(self) -> bool:
        """Whether a few cards may be read from the index with no thread. A crowd needs that."""
        has_catalog = self._catalog_loaded_at == self._catalog_changes
        return has_catalog and self.queries.is_in_process and self.feed.is_crowded()

    def load_catalog(self) -> None:
        """Until a design is added, no card then asks anything of the node."""
        if self._catalog_loaded_at != (changes := self._catalog_changes):
            self.client.catalog()
            self._catalog_loaded_at = changes

    def is_watched(self) -> bool:
        return self.feed.open_streams() > 0 or time.monotonic() < self._asked_at + _WATCHED_SECONDS

    async def attend(self) -> None:
        """Wakes a resting index, and gives it a moment to catch up."""
        was_watched, self._asked_at = self.is_watched(), time.monotonic()
        if not was_watched:
            self._woken_at = time.monotonic()
            self.indexer.worker.wake()
        while self.indexer.is_resting and time.monotonic() < self._woken_at + _WAKING_SECONDS:
            await asyncio.sleep(0.02)

    def on_indexed(self, block: int, news: Sequence[IndexedEvent] | None) -> None:
        update = update_of(block, news)
        self.cache.forget(update.topics)
        if news is None or "catalog" in update.topics:
            self._catalog_changes += 1
        self._uncached_to = block
        if news is None:
            for sender in self.senders:
                sender.worker.wake()
        if self.keeper:
            self._tell_keeper(self.keeper, news)
        self.feed.publish(update)
        self.feed.poke(map(duel_subject, update.duels))
        self._wake_waiters({})

    def _tell_keeper(self, keeper: Keeper, news: Sequence[IndexedEvent] | None) -> None:
        events = [event for _, event in news or ()]
        if news is None or any(event.name in _KEEPERS_EVENTS for event in events):
            keeper.notice()
        # Old deals would hold up the reveals. A player who comes back to one has it hastened.
        since = self.indexer.progress.head - _RECENT_BLOCKS
        if tickets := [e["ticket"] for e in events if e.name == "Dealt" and e.block > since]:
            keeper.want(tickets)

    def on_finished(self, jobs: Sequence[Job]) -> None:
        if self.is_watched():
            self.indexer.worker.wake()
        self._wake_waiters({job.id: block_of(job.logs) for job in jobs})

    def _wake_waiters(self, finished: dict[str, int]) -> None:
        """Of each finished job, once, when the index holds its block."""
        with self._unindexed_lock:
            jobs, shown = self._unindexed | finished, self.shown_block
            self._unindexed = {job: block for job, block in jobs.items() if block > shown}
            self.feed.poke(jobs.keys() - self._unindexed.keys())


def duel_subject(number: int) -> str:
    """What those who wait for a duel's next move wait on."""
    return f"duel {number}"


def block_of(logs: Sequence[Log]) -> int:
    """Of one transaction's logs, or 0 if there are none."""
    return int(logs[0]["blockNumber"], 16) if logs else 0


@contextmanager
def running_backend(client: Client, options: Options) -> Iterator[Backend]:
    folder = _folder_of(client)
    with ExitStack() as stack:
        stack.enter_context(_only_server(folder))
        database = open_database(options.database or folder / "index.db")
        stack.callback(database.dispose)
        indexer = Indexer(client, database)
        token = _secret(folder / "host-token", r"[!-~]+", "the host link changes")
        transcripts = stack.enter_context(closing(TranscriptStore(folder / "duels.db")))
        queries, duels = Queries(client, database), DuelQueries(database)
        backend = Backend(
            client, options, indexer, queries, token, duels, transcripts, StorageWatch(folder)
        )
        backend.bots = bot_keys(folder, options.bots)
        indexer.listeners.append(backend.on_indexed)
        indexer.is_watched = backend.is_watched
        stack.callback(setattr, client.chain, "is_crowded", client.chain.is_crowded)
        client.chain.is_crowded = backend.feed.is_crowded
        backend.workers.append(indexer.worker)

        payer = _payer(client.chain, options, folder)
        if payer:
            sender = _sender(backend, payer, "sender", folder, stack)
            backend.relayer = Relayer(client, sender, options.budgets)
            indexer.listeners.insert(0, backend.relayer.on_indexed)
            backend.keeper = Keeper(client, sender)
            backend.workers.append(backend.keeper.worker)
        if options.host:
            backend.host = _sender(backend, options.host, "host", folder, stack)
        if client.chain.key == LOCAL:
            backend.workers.append(_checkpointer(client.chain))

        for worker in backend.workers:
            stack.enter_context(worker)
        yield backend


def _folder_of(client: Client) -> Path:
    return client.chain.home / "serve" / client.game_id


def _payer(chain: Chain, options: Options, folder: Path) -> "Signer | None":
    if not options.relay or options.relayer or not chain.is_dev:
        return options.relayer if options.relay else None
    key: Signer = Account.from_key(
        _secret(folder / "relayer-key", _KEY, "a new relayer starts with an empty queue")
    )
    chain.fund(key.address, _DEV_RELAYER_WEI)
    return key


def _sender(backend: Backend, key: Signer, name: str, folder: Path, stack: ExitStack) -> Sender:
    """One sender per key, even if the host is also the relayer."""
    for sender in backend.senders:
        if sender.address == key.address:
            return sender
    queue = stack.enter_context(closing(Queue(folder / f"queue-{key.address}.db")))
    patience = _DEV_PATIENCE if backend.client.chain.is_dev else None
    sender = Sender(backend.client, key, queue, patience)
    sender.worker.name = name
    sender.on_finished.append(backend.on_finished)
    backend.senders.append(sender)
    backend.workers.append(sender.worker)
    return sender


def _checkpointer(chain: Chain) -> Worker:
    saved_block, saved_at, took = -1, 0.0, 0.0

    def step() -> bool:
        nonlocal saved_block, saved_at, took
        started, block = time.monotonic(), chain.block_number()
        if block != saved_block and started >= saved_at + _between_saves(took, chain.is_crowded()):
            chain.checkpoint()
            saved_block, saved_at, took = block, started, time.monotonic() - started
        return False

    return Worker("checkpoints", step, _CHECKPOINT_SECONDS)


def _between_saves(took: float, is_crowded: bool) -> float:
    sparing = min(took * _CROWDED_CHECKPOINT_SHARE, _LONGEST_PUT_OFF_SECONDS) if is_crowded else 0
    return max(took * _CHECKPOINT_SHARE, sparing)


def _secret(path: Path, pattern: str, if_deleted: str) -> str:
    """A blank file counts as none: an empty token would make everybody the host."""
    with using(path):
        if not path.exists() or not path.read_bytes().strip():
            write_atomically(path, secrets.token_hex(32).encode())
        secret = path.read_text("utf-8-sig", errors="replace").strip()
    if not re.fullmatch(pattern, secret):
        remedy = f"Restore it from a backup, or delete it: {if_deleted}."
        raise DamagedFileError(path, "this is not what `serve` wrote", remedy)
    return secret


@contextmanager
def _only_server(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "serve.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise GameError("This game is being served already. Stop that server first.") from None
        yield
