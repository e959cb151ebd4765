"""The one owner of the relayer key's nonce.

Each transaction is stored before it is sent, and each step compares the store with the chain. A
dropped transaction, a reorg and a restart are therefore all the same case: a stored nonce that the
chain has not used yet.
"""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from offchain.chain.accounts import Signer, sign_transaction
from offchain.chain.chain import Receipt, SignedTransaction
from offchain.chain.client import Client
from offchain.chain.contract import Call
from offchain.chain.forwarding import Execution, Forwarding, ForwardRequest
from offchain.chain.rpc import RpcError
from offchain.errors import GameError
from offchain.services.relay.queue import Attempt, Job, Queue
from offchain.services.worker import Worker

_BATCH_GAS = 12_000_000
_BATCH_JOBS = 50
_TRANSACTION_GAS = 40_000
_IN_FLIGHT = 8
_PRUNE_SECONDS = 3600


@dataclass(frozen=True)
class Patience:
    resend_seconds: float = 5  # Before sending a transaction again, in case the node dropped it.
    stuck_seconds: float = 45  # Before paying more for it.
    max_fee: int = 200 * 10**9  # The most to pay per gas, however stuck.


class Sender:
    def __init__(
        self, client: Client, key: Signer, queue: Queue, patience: Patience | None = None
    ) -> None:
        self.address = str(key.address)
        self.queue = queue
        self.forwarding = Forwarding(client)
        self.on_finished: list[Callable[[Sequence[Job]], None]] = []
        self.worker = Worker("sender", self.step, 0.1 if client.chain.is_dev else 1.0)
        self._chain = client.chain
        self._key = key
        self._patience = patience or Patience()
        self._sent_at: dict[int, float] = {}
        self._missing_since: dict[int, float] = {}
        self._pruned_at = 0.0

    def send_own(self, call: Call) -> Job:
        """Queues a call in the relayer's own name. Raises `RefusedError` if it would revert."""
        gas = self._chain.estimate(self.address, call) * 3 // 2
        request = ForwardRequest("", str(call.to), gas, 0, 0, call.data)
        job = Job(secrets.token_hex(16), request)
        self.queue.add(job)
        self.worker.wake()
        return job

    def step(self) -> bool:
        """Follows up what was sent, and sends one new batch. True if it sent one."""
        if time.time() - self._pruned_at > _PRUNE_SECONDS:
            self.queue.prune()
            self._pruned_at = time.time()

        first_unused = self._chain.nonce(self.address, "latest")
        self.queue.reopen_from(first_unused)
        nonces = self.queue.open_nonces()
        for nonce in nonces:
            if nonce < first_unused:
                self._settle(nonce)
            else:
                self._push(nonce)

        waiting = {nonce for nonce in nonces if nonce >= first_unused}
        free = next(nonce for nonce in range(first_unused, 2**64) if nonce not in waiting)
        jobs = self._next_batch() if free - first_unused < _IN_FLIGHT else []
        if jobs:
            self._attempt(free, jobs, *self._chain.fees())
        return bool(jobs)

    def _next_batch(self) -> list[Job]:
        queued = self.queue.queued(_BATCH_JOBS)
        if not queued or not queued[0].is_forwarded:
            return queued[:1]
        now = self._chain.now()
        batch, expired, gas = [], [], 0
        for job in queued:
            if job.is_forwarded and job.request.deadline < now:
                expired.append(_failed(job, "The request expired before it could be sent."))
            elif job.is_forwarded and gas + job.request.total_gas <= _BATCH_GAS:
                batch.append(job)
                gas += job.request.total_gas
        self._finish(expired)
        return batch

    def _attempt(self, nonce: int, jobs: Sequence[Job], max_fee: int, tip: int) -> None:
        requests = [job.request for job in jobs]
        to, data = requests[0].to, requests[0].data
        if jobs[0].is_forwarded:
            call = self.forwarding.batch(requests, self.address)
            to, data = str(call.to), call.data
        gas = _TRANSACTION_GAS + sum(request.total_gas for request in requests)
        max_fee = min(max_fee, self._patience.max_fee)
        tip = min(tip, max_fee)
        self._chain.require_funds(self.address, gas * max_fee)

        fields = {"chainId": self._chain.chain_id, "nonce": nonce, "to": to, "data": data}
        prices = {"gas": gas, "maxFeePerGas": max_fee, "maxPriorityFeePerGas": tip}
        signed = SignedTransaction(
            sign_transaction(self._key, fields | prices), self.address, nonce
        )
        attempt = Attempt(signed.hash, nonce, signed.raw, max_fee, tip, time.time())
        self.queue.record_attempt(attempt, jobs)
        self._broadcast(attempt)

    def _push(self, nonce: int) -> None:
        last = self.queue.attempts_at(nonce)[-1]
        # Nodes take a replacement only if both its prices are at least a tenth higher.
        max_fee, tip = last.max_fee * 9 // 8 + 1, last.tip * 9 // 8 + 1
        is_stuck = time.time() - last.signed_at > self._patience.stuck_seconds
        if is_stuck and max_fee <= self._patience.max_fee:
            market_fee, market_tip = self._chain.fees()
            jobs = self.queue.jobs_at(nonce)
            self._attempt(nonce, jobs, max(max_fee, market_fee), max(tip, market_tip))
        elif time.time() - self._sent_at.get(nonce, 0) >= self._patience.resend_seconds:
            self._broadcast(last)

    def _broadcast(self, attempt: Attempt) -> None:
        self._sent_at[attempt.nonce] = time.time()
        try:
            self._chain.broadcast(SignedTransaction(attempt.raw, self.address, attempt.nonce))
        except RpcError:
            # Fine if an earlier attempt has just been mined.
            if self._chain.nonce(self.address, "latest") <= attempt.nonce:
                raise

    def _settle(self, nonce: int) -> None:
        receipts = (self._chain.receipt(attempt.hash) for attempt in self.queue.attempts_at(nonce))
        receipt = next(filter(None, receipts), None)
        if receipt:
            ran = {(run.sender, run.nonce): run for run in self.forwarding.executions(receipt.logs)}
            self._finish([self._outcome(job, receipt, ran) for job in self.queue.jobs_at(nonce)])
        else:
            # Either the node's receipts lag, or something else used the key and took the nonce.
            since = self._missing_since.setdefault(nonce, time.time())
            if time.time() - since < self._patience.stuck_seconds:
                return
            self.queue.requeue(nonce)
        self._sent_at.pop(nonce, None)
        self._missing_since.pop(nonce, None)

    def _outcome(self, job: Job, receipt: Receipt, ran: dict[tuple[str, int], Execution]) -> Job:
        job = replace(job, transaction=receipt.transaction)
        if not receipt.succeeded:
            return _failed(job, "The relayer's transaction failed. Try again.")
        if not job.is_forwarded:
            return replace(job, state="done", logs=receipt.logs)
        execution = ran.get((job.request.sender, job.request.nonce))
        if execution is None:
            return _failed(
                job, "The request had expired, or its nonce was used, when it was mined."
            )
        if execution.succeeded:
            return replace(job, state="done", logs=execution.logs)
        try:
            self.forwarding.simulate(job.request)
        except GameError as refusal:
            return _failed(job, str(refusal))
        return _failed(job, "The game changed before the move arrived. Try again.")

    def _finish(self, jobs: Sequence[Job]) -> None:
        if jobs:
            self.queue.finish(jobs)
            for listener in self.on_finished:
                listener(jobs)


def _failed(job: Job, error: str) -> Job:
    return replace(job, state="failed", error=error)
