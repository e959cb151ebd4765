"""Decides which signed requests to pay for. It only checks and queues; `Sender` sends."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from offchain.chain.client import Client
from offchain.chain.evm.accounts import well_known_addresses
from offchain.chain.evm.contract import Call
from offchain.chain.game.forwarding import ForwardRequest
from offchain.errors import GameError
from offchain.services.index.store import IndexedEvent
from offchain.services.relay.queue import Job
from offchain.services.relay.sender import TOO_DEAR, Sender
from offchain.services.relay.sponsorship import (
    MAX_DATA_BYTES,
    MAX_LIFETIME_SECONDS,
    MAX_QUEUE,
    MAX_SPARE_GAS,
    Budgets,
    admitting_calls,
    default_budgets,
    hosts_calls,
    max_request_gas,
    sponsored_calls,
)

Reason = Literal["unsponsored", "forged", "replayed", "expired", "pending", "over_budget", "busy"]

_EVERYBODY = "everybody"
_REMEMBERED_NONCES = 10_000
_THIS_MACHINE = ("127.0.0.1", "::1")
_UNDEPLOYED_WALLET = bytes.fromhex("6492" * 16)  # How its signature ends, by ERC-6492.


class RelayRefusedError(GameError):
    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Relayer:
    """Safe on any thread."""

    def __init__(self, client: Client, sender: Sender, budgets: Budgets | None = None) -> None:
        self.budgets = budgets or default_budgets(client)
        self.forwarding = sender.forwarding
        self._client = client
        self._chain = client.chain
        self._checked: tuple[str, dict[str, set[ForwardRequest]]] = ("", {})  # When, and by sender.
        self._nonces: dict[str, int] = {}
        self._nonces_at = -1
        self._offered: dict[str, tuple[str, bytes, int]] = {}  # By `prepare`, to each player.
        self._sender = sender
        sender.on_finished.append(self._on_finished)
        self._queue = sender.queue
        self._sponsored = sponsored_calls(client)
        self._hosts_calls = hosts_calls(client)
        self._admitting_calls = admitting_calls(client)
        self._admitted: set[str] = set()
        self._test_accounts = well_known_addresses()

    def on_indexed(self, block: int, news: Sequence[IndexedEvent] | None) -> None:
        """Learns players' nonces from the forwarder's events, which spares a read for each move."""
        if news is None:  # A reorg may have taken a box back.
            self._admitted = set()
        if news is None or len(self._nonces) > _REMEMBERED_NONCES:
            self._nonces = {}
        for _, event in news or ():
            if event.name == "ExecutedForwardRequest":
                self._note_used(event["signer"], event["nonce"])
        self._nonces_at = block

    def prepare(self, sender: str, call: Call) -> ForwardRequest:
        """An unsigned request, which `submit` need not check again if it comes back at once."""
        if self._asks_afresh():
            return self._offer(self.forwarding.prepare(sender, call))
        checked = self._checked_now(sender)
        is_current = self._chain.is_dev or self._nonces_at >= self._chain.head().number
        request = self.forwarding.prepare(
            sender, call, self._nonces.get(sender) if is_current else None
        )
        checked.add(request)
        return self._offer(request)

    def submit(self, request: ForwardRequest, origin: str) -> Job:
        """Queues a request from the client at `origin`. Once this returns, it cannot be lost.

        Sending the same request again gives the same job, so a client may retry blindly.
        Raises `RelayRefusedError`, or `RefusedError` if the call would revert.
        """
        self._check_sponsored(request, origin)
        if not self.forwarding.is_signed_by_sender(request):
            raise self._unsigned(request)
        job = Job(hashlib.sha256(request.signature).hexdigest()[:32], request)
        if known := self._queue.job(job.id):
            return known
        self._check_invited(request)

        payees = {f"address {request.sender}": self.budgets.per_address, **self._shared(origin)}
        # Keys cost nothing to make, so new ones queue apart from the players beside them.
        lane = f"{origin} {'new' if request.nonce == 0 else 'known'}"
        try:
            self._check_room(request, payees, lane)
            unsigned = replace(request, signature=b"")
            if self._asks_afresh() or unsigned not in self._checked_now(request.sender):
                self._check_current(request)
                self.forwarding.simulate(request)
                self._check_gas(request)
            self._check_ether(self.forwarding.total_gas(request))
        except GameError:
            # Refusing a retry whose twin has just got in would have the player move twice.
            if known := self._queue.job(job.id):
                return known
            raise
        with self._queue.exclusively():
            if known := self._queue.job(job.id):
                return known
            self._check_room(request, payees, lane)
            self._queue.add(job, list(payees), self.forwarding.total_gas(request), lane)
        self._sender.worker.wake()
        return job

    def send_for(self, origin: str, call: Call, job_id: str) -> Job:
        """Sends, in the relayer's own name, a call that anybody may make. It counts against the
        budgets of that client and of the day. Asking again gives the same job, unless that failed.
        """

        def earlier() -> Job | None:
            known = self._queue.job(job_id)
            return known if known and known.state != "failed" else None

        if known := earlier():
            return known
        try:
            job, payees = self._sender.own_job(call, job_id), self._shared(origin)
            self._check_ether(job.request.gas)
        except GameError:
            if known := earlier():  # The other player's twin has just gone through.
                return known
            raise
        with self._queue.exclusively():
            if known := earlier():
                return known
            self._check_budgets(job.request.gas, payees, origin)
            self._queue.add(job, list(payees), job.request.gas, origin)
        self._sender.worker.wake()
        return job

    def sponsors(self, call: Call) -> bool:
        return (call.to, call.data[:4]) in self._sponsored

    def spent_today(self) -> int:
        return self._queue.spent_today(_EVERYBODY)

    def _shared(self, origin: str) -> dict[str, int]:
        return {f"client {origin}": self.budgets.per_client, _EVERYBODY: self.budgets.daily}

    def _offer(self, request: ForwardRequest) -> ForwardRequest:
        if len(self._offered) > _REMEMBERED_NONCES:
            self._offered = {}
        self._offered[request.sender] = _work_of(request)
        return request

    def _unsigned(self, request: ForwardRequest) -> RelayRefusedError:
        """The forwarder takes only a key's own signature, which an honest contract cannot give."""
        if request.signature.endswith(_UNDEPLOYED_WALLET) or self._chain.code(request.sender):
            return RelayRefusedError(
                "unsponsored",
                "This wallet signs as a smart account, which free moves do not support. "
                "Send the move from the wallet, which then pays its own gas.",
            )
        return RelayRefusedError("forged", f"The request is not signed by {request.sender}.")

    def _on_finished(self, jobs: Sequence[Job]) -> None:
        """The index may not have these yet."""
        if not self._chain.is_dev:
            self._checked = ("", {})
        for job in jobs:
            self._checked[1].pop(job.request.sender, None)
            if job.state == "failed":
                self._nonces.pop(job.request.sender, None)
            elif job.is_forwarded:
                self._note_used(job.request.sender, job.request.nonce)

    def _note_used(self, sender: str, nonce: int) -> None:
        """The sender and the index tell of moves in no common order."""
        self._nonces[sender] = max(self._nonces.get(sender, 0), nonce + 1)

    def _asks_afresh(self) -> bool:
        """A development chain changes at any moment, and costs nothing to ask but time."""
        return self._chain.is_dev and not self._chain.is_crowded()

    def _checked_now(self, sender: str) -> set[ForwardRequest]:
        """In this block or, where a move that fails costs nothing, in this second."""
        moment = str(int(time.monotonic())) if self._chain.is_dev else self._chain.head().hash
        if moment != self._checked[0]:
            self._checked = (moment, {})
        return self._checked[1].setdefault(sender, set())

    def _check_sponsored(self, request: ForwardRequest, origin: str) -> None:
        most_gas = max_request_gas(self._client)
        if (request.to, request.data[:4]) not in self._sponsored:
            problem = "The relayer pays only for a player's moves in this game."
        elif request.gas > most_gas or len(request.data) > MAX_DATA_BYTES:
            problem = f"The limits are {most_gas:,} gas and {MAX_DATA_BYTES:,} bytes."
        elif request.sender in self._test_accounts and not self._may_use_test_key(request, origin):
            problem = "Everybody knows this test account's key, so it is not relayed. Use your own."
        else:
            return
        raise RelayRefusedError("unsponsored", problem)

    def _check_invited(self, request: ForwardRequest) -> None:
        if self._client.settings.box_gate != "invite" or request.sender in self._admitted:
            return
        if self._client.next_box_at(request.sender) != 0:
            self._admitted.add(request.sender)
        elif (request.to, request.data[:4]) not in self._admitting_calls:
            raise RelayRefusedError(
                "unsponsored",
                "This game is by invitation, so its moves are free only once you have had a box. "
                "Ask the host for an invite.",
            )

    def _may_use_test_key(self, request: ForwardRequest, origin: str) -> bool:
        """Only from the server's own machine, and never as the host."""
        is_hosts = (request.to, request.data[:4]) in self._hosts_calls
        return self._chain.is_dev and origin in _THIS_MACHINE and not is_hosts

    def _check_current(self, request: ForwardRequest) -> None:
        now = self._chain.now()
        if request.deadline < now:
            raise RelayRefusedError("expired", "The request has expired. Sign a new one.")
        if request.deadline > now + MAX_LIFETIME_SECONDS:
            raise RelayRefusedError(
                "unsponsored",
                f"A free move must expire within {MAX_LIFETIME_SECONDS // 60} minutes. "
                "Sign a new one.",
            )
        expected = self.forwarding.nonce(request.sender)
        if request.nonce != expected:
            self._nonces.pop(request.sender, None)
            raise RelayRefusedError(
                "replayed",
                f"The request's nonce is {request.nonce}, not {expected}. Sign a new one.",
            )

    def _check_gas(self, request: ForwardRequest) -> None:
        """Gas that a move does not need takes others' room in a block, and their budget."""
        if self._offered.get(request.sender) == _work_of(request):
            return
        most = self.forwarding.usual_gas(request) * 3 // 2 + MAX_SPARE_GAS
        if request.gas > most:
            raise RelayRefusedError(
                "unsponsored",
                f"This move is free with up to {most:,} gas, and asks for {request.gas:,}. "
                "Sign a new one.",
            )

    def _check_ether(self, gas: int) -> None:
        if self._sender.finds_too_dear(gas):
            raise RelayRefusedError("over_budget", TOO_DEAR)

    def _check_room(self, request: ForwardRequest, payees: dict[str, int], lane: str) -> None:
        # One at a time, or a move would be simulated without the one before it.
        if self._queue.unfinished(request.sender):
            raise RelayRefusedError("pending", "Your last move is still on its way. Wait for it.")
        self._check_budgets(self.forwarding.total_gas(request), payees, lane)

    def _check_budgets(self, gas: int, payees: dict[str, int], lane: str) -> None:
        # A lane may hold as many places as are still free, so some are always left for others.
        if self._queue.backlog(lane) >= MAX_QUEUE - self._queue.unfinished():
            raise RelayRefusedError("busy", "The relayer's queue is full. Try again shortly.")
        for payee, budget in payees.items():
            if self._queue.spent_today(payee) + gas > budget:
                raise RelayRefusedError(
                    "over_budget",
                    f"Today's free gas for {payee} is used up. It comes back at 00:00 UTC; "
                    "until then, play from a wallet that pays its own.",
                )


def _work_of(request: ForwardRequest) -> tuple[str, bytes, int]:
    return request.to, request.data, request.gas
