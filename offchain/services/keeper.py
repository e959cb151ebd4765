"""Reveals waiting requests in batches, so that none expires, and closes overdue rounds."""

from collections.abc import Iterable

from offchain.chain.abi import ZERO_ADDRESS
from offchain.chain.client import Client
from offchain.chain.contract import Call
from offchain.chain.entropy import Status
from offchain.chain.packing import unpack_request
from offchain.chain.refusals import RefusedError
from offchain.errors import GameError
from offchain.services.relay.sender import Sender
from offchain.services.worker import Worker

_BATCH = 40
_PAGE = 500
# Recent requests are looked at again, in case a reorg has undone a reveal or renumbered them.
_RECHECK = 100


class Keeper:
    """It keeps nothing durable: the contract says what is waiting."""

    def __init__(self, client: Client, sender: Sender) -> None:
        self.worker = Worker("keeper", self.step, 0.5 if client.chain.is_dev else 3.0)
        self._client = client
        self._sender = sender
        self._cards = client.contract("Cards")
        self._scanned = 0
        self._seen_block = -1
        self._waiting: set[int] = set()
        self._wanted: set[int] = set()
        self._jobs: list[str] = []

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def want(self, tickets: Iterable[int]) -> None:
        """Asks for other tickets, such as those of ladder deals, to be made readable too."""
        self._wanted.update(tickets)
        self.worker.wake()

    def step(self) -> bool:
        """True if it made a block, or has more requests to look through."""
        jobs = (self._sender.queue.job(job_id) for job_id in self._jobs)
        self._jobs = [job.id for job in jobs if job and not job.is_finished]
        if self._jobs:
            return False

        self._close_overdue_round()
        more_to_scan = self._find_requests()
        tickets = self._tickets_of(sorted(self._waiting)[:_BATCH])
        wanted = self._wanted.copy()
        entropy = self._client.entropy
        pending = {t for t in {*tickets.values(), *wanted} if entropy.read(t)[0] == Status.PENDING}
        self._wanted -= wanted - pending

        if ready := [number for number, ticket in tickets.items() if ticket not in pending]:
            self._send(self._cards.call("revealMany", ready))
        for call in entropy.unlocking_calls(pending) if pending else ():
            self._send(call)
        if pending and entropy.trouble:
            raise GameError(entropy.trouble)
        return (bool(pending) and self._make_block()) or more_to_scan

    def _close_overdue_round(self) -> None:
        """Standings are taken at the closing, so it should follow the deadline closely."""
        if self._client.deployment.settings.round_length:
            territory = self._client.territory
            if territory.round().phase(self._client.chain.now()) == "overdue":
                self._send(territory.close_round_call())

    def _find_requests(self) -> bool:
        block = self._client.chain.block_number()
        if block == self._seen_block:
            return False
        total: int = self._cards.read("requestCount")
        first = max(min(self._scanned, total) - _RECHECK, 0) + 1
        count = min(total + 1 - first, _PAGE)
        self._waiting.update(self._cards.read("scan", ZERO_ADDRESS, first, count)[1])
        self._scanned = first + count - 1
        self._seen_block = block if self._scanned == total else -1
        return self._scanned < total

    def _tickets_of(self, numbers: Iterable[int]) -> dict[int, int]:
        words = {number: self._cards.read("requestOf", number) for number in numbers}
        self._waiting -= {number for number, word in words.items() if not word}
        return {n: unpack_request(n, word).ticket for n, word in words.items() if word}

    def _send(self, call: Call) -> None:
        try:
            self._jobs.append(self._sender.send_own(call).id)
        except RefusedError:
            self._seen_block = -1  # Somebody else got there first.

    def _make_block(self) -> bool:
        """A chain that mines on demand would otherwise never reach a ticket's block."""
        chain = self._client.chain
        if self._client.deployment.settings.entropy != "blockhash" or not chain.mines_on_demand():
            return False
        chain.rpc("evm_mine")
        return True
