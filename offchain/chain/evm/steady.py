"""Makes a pool of nodes read like one node whose chain only grows.

Behind a provider's URL, the next request can reach a node that is some blocks behind. Asked for
`latest`, it answers from old state without a word. Asked for a block by number, it has to say that
it lacks it. So every read names the newest block seen, and is repeated until a node has that.
"""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from offchain.chain.evm.headers import Header
from offchain.chain.evm.rpc import Rpc, RpcError, UnreachableError, is_revert, redact
from offchain.files import write_atomically

LAG_PATIENCE = 30  # Seconds to keep asking for a block that is known to exist.

# The head is asked for again when the next block is due, within these bounds in seconds.
_SHORTEST_TRUST, _LONGEST_TRUST = 1.0, 12.0
_TRIES_AT_A_BLOCK = 3
_REMEMBERED_ANSWERS = 500
_REMEMBERED_SECONDS = 300  # Long for a pool to lag, and short to wait if a test chain was reset.
_BLOCK_ARGUMENT = {
    "eth_call": 1,
    "eth_estimateGas": 1,
    "eth_getBalance": 1,
    "eth_getCode": 1,
    "eth_getStorageAt": 2,
    "eth_getTransactionCount": 1,
}
# As geth, reth, Nethermind, Besu, Erigon, anvil and Hardhat put it.
_LACKS_BLOCK = re.compile(
    r"(header|block|state|resource).{0,80}(not (be )?found|not available|unavailable)"
    r"|cannot be found|unknown block|BlockOutOfRange|invalid block (tag|number)"
    r"|missing trie node|no state available|beyond (the )?(current |latest )?head",
    re.IGNORECASE,
)


class LaggingError(UnreachableError):
    """No node behind the URL has a block that was seen before."""


def lacks_block(error: RpcError) -> bool:
    return not is_revert(error) and bool(_LACKS_BLOCK.search(error.reason))


class SteadyRpc(Rpc):
    def __init__(self, pool: Rpc) -> None:
        super().__init__(pool.url, pool.timeout)
        self.seen = 0  # The highest block that any answer has shown.
        self._pool = pool
        self._pool.notify = lambda message: self.notify(message)
        self._lock = threading.RLock()
        self._head: Header | None = None
        self._trusted_until = 0.0
        self._answers: dict[str, Any] = {}  # To calls at this head, which many threads repeat.
        self._block_seconds: float | None = None  # The shortest seen so far.
        self._delay = 0.0  # How long after its timestamp a block tends to reach the RPC.

    def __call__(self, method: str, *params: Any) -> Any:
        at = _BLOCK_ARGUMENT.get(method)
        block = params[at] if at is not None and at < len(params) else ""
        if at is not None and block == "latest":
            return self._pinned(method, params, at)
        if str(block).startswith("0x"):
            return self._numbered(method, params)
        if method == "eth_getLogs" or self._is_known_block(method, params):
            return self._insisting(lambda: self._pool(method, *params))
        result = self._pool(method, *params)
        if method == "eth_getTransactionReceipt" and result and result["blockNumber"]:
            self.witness(int(result["blockNumber"], 16))
        elif not method.startswith(("eth_", "net_", "web3_")):
            # Only a test node obeys such a method, and it may have gone back in time.
            self.seen, self._head, self._trusted_until = 0, None, 0
        return result

    def witness(self, block: int) -> None:
        """No later read will be of an older block than this."""
        with self._lock:
            self.seen = max(self.seen, block)

    def head(self, *, ask: bool = False) -> Header:
        """The newest block. Unless told to `ask`, it waits until another is due to look."""
        with self._lock:
            if ask or self.until_next_block() == 0:
                self._refresh()
            head, seen = self._head, self.seen
        if head is None or head.number < seen:
            head = Header.of(self("eth_getBlockByNumber", hex(seen), False))
            self._adopt(head)
        return head

    def until_next_block(self) -> float:
        """Seconds for which asking for the head would be a wasted request."""
        return max(0, self._trusted_until - time.monotonic())

    def _refresh(self) -> None:
        block = self._insisting(lambda: self._pool("eth_getBlockByNumber", "latest", False))
        head = Header.of(block)
        self._answers = {}
        is_new = self._head is None or head.number > self._head.number
        self._adopt(head)
        block_seconds = self._block_seconds or 0
        if self.until_next_block() == 0:
            # It settles where about one look in six comes too early.
            self._delay = min(max(self._delay + (-0.05 if is_new else 0.25), 0), block_seconds / 2)
        # A test chain's clock may run ahead, and then says nothing of its next block.
        age = time.time() - head.timestamp
        due_in = block_seconds + self._delay - age if age >= 0 else 0
        self._trusted_until = time.monotonic() + max(due_in, _SHORTEST_TRUST)

    def _adopt(self, head: Header) -> None:
        with self._lock:
            last = self._head
            if last and head.number > last.number:
                seconds = (head.timestamp - last.timestamp) / (head.number - last.number)
                self._block_seconds = min(seconds, self._block_seconds or _LONGEST_TRUST) or 0.1
            if last is None or head.number >= last.number:
                self._head = head
            self.witness(head.number)

    def _pinned(self, method: str, params: tuple[Any, ...], at: int) -> Any:
        def ask() -> Any:
            with self._lock:
                if self.until_next_block() == 0:
                    self._refresh()
                pinned, answers = (*params[:at], hex(self.seen), *params[at + 1 :]), self._answers
            question = json.dumps(pinned) if method == "eth_call" else ""
            if question in answers:
                return answers[question]
            try:
                answer = self._pool(method, *pinned)
            except RpcError as error:
                if lacks_block(error):
                    self._trusted_until = 0  # The node may have dropped that block's state.
                raise
            if question and len(answers) < _REMEMBERED_ANSWERS:
                answers[question] = answer
            return answer

        return self._insisting(ask)

    def _numbered(self, method: str, params: tuple[Any, ...]) -> Any:
        """The caller's own block may be too old as well as too new, so it soon gives up."""
        for _ in range(_TRIES_AT_A_BLOCK - 1):
            try:
                return self._pool(method, *params)
            except RpcError as error:
                if not lacks_block(error):
                    raise
        return self._pool(method, *params)

    def _is_known_block(self, method: str, params: tuple[Any, ...]) -> bool:
        by_number = method == "eth_getBlockByNumber" and params[0].startswith("0x")
        return by_number and int(params[0], 16) <= self.seen

    def _insisting(self, ask: Callable[[], Any]) -> Any:
        give_up_at, pause = time.monotonic() + LAG_PATIENCE, 0.0
        while True:
            try:
                if (result := ask()) is not None:
                    return result
            except RpcError as error:
                if not lacks_block(error):
                    raise
            if time.monotonic() > give_up_at:
                raise LaggingError(
                    f"The RPC at {redact(self.url)} is behind: block {self.seen:,} was seen, and "
                    f"for {LAG_PATIENCE} s it has not served it. Wait, or use another RPC."
                )
            time.sleep(pause)
            pause = min(pause * 2 + 0.02, 2)


@contextmanager
def across_runs(rpc: SteadyRpc, path: Path) -> Iterator[None]:
    """Hands the newest block seen to the next command. A lost or damaged note does no harm."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        note = json.loads(path.read_bytes())
        if note["version"] == 1 and time.time() - note["at"] < _REMEMBERED_SECONDS:
            rpc.witness(int(note["block"]))
    inherited = rpc.seen
    try:
        yield
    finally:
        if rpc.seen != inherited:
            with suppress(OSError):
                note = {"version": 1, "block": rpc.seen, "at": time.time()}
                write_atomically(path, json.dumps(note).encode())
