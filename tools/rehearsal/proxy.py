"""A hosted RPC's habits, in front of a real node. The replies are worded as providers word them."""

import json
import random
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

import requests

TOKEN = "rehearsal-rpc-token-5f3a9c"
MAX_LOG_RANGE = 10  # Alchemy's free plan.

Reply = dict[str, Any]  # Holds `result` or `error`.

_FOR_DEVELOPMENT = ("eth_accounts", "eth_sendTransaction", "eth_sendUnsigned", "eth_sign")
_AT_A_BLOCK = (
    "eth_call",
    "eth_estimateGas",
    "eth_getBalance",
    "eth_getCode",
    "eth_getTransactionCount",
)
_BY_HASH = ("eth_getTransactionReceipt", "eth_getTransactionByHash")


@dataclass(frozen=True)
class Http:
    """An answer with a status of its own."""

    status: int
    headers: dict[str, str] = field(default_factory=dict)
    reply: Reply | None = None


UNAVAILABLE = Http(503)
SPENT_QUOTA = Http(402, reply={"error": {"code": 402, "message": "Payment Required"}})
NULL: Reply = {"result": None}


def throttled(seconds: int) -> Http:
    return Http(429, {"Retry-After": str(seconds)})


class Proxy(ThreadingHTTPServer):
    """Always wants a token, hides the development RPCs and caps log ranges. The rest is set."""

    def __init__(self, node_url: str, drop_every: int = 0) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v3/{TOKEN}"
        self.node_url = node_url
        # Sees each request first, and may answer in the node's place.
        self.intercept: Callable[[str, list[Any]], Reply | Http | None] = lambda *request: None
        self.drop_every = drop_every  # In turn before the node sees it, and after it has acted.
        self.lagging_share = 0.0  # Of requests, which a node that is behind answers.
        self.lag = 1  # By how many blocks.
        self.is_old_nethermind = False
        self.max_log_range = MAX_LOG_RANGE
        self.asked: Counter[str] = Counter()  # By method.
        self.hidden: list[str] = []  # The development RPCs that were asked for.
        self.dropped = self.lagged = 0
        self.numbers = count(1)
        self._dice = random.Random(0)
        self._own = threading.local()

    def answer(self, method: str, params: list[Any]) -> Reply | Http:
        self.asked[method] += 1
        if reply := self.intercept(method, params) or self._refusal(method, params):
            return reply
        is_lagging = self._dice.random() < self.lagging_share
        reply = self._from_behind(method, params) if is_lagging else self.forward(method, params)
        return _as_old_nethermind(reply) if self.is_old_nethermind else reply

    def forward(self, method: str, params: list[Any]) -> Reply:
        if not hasattr(self._own, "session"):
            self._own.session = requests.Session()
            self._own.session.trust_env = False
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = self._own.session.post(self.node_url, json=request, timeout=120).json()
        return {name: reply[name] for name in ("result", "error") if name in reply}

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Tests kill their clients in mid-request."""

    def _refusal(self, method: str, params: list[Any]) -> Reply | Http | None:
        if not method.startswith(("eth_", "net_", "web3_")) or method.startswith(_FOR_DEVELOPMENT):
            self.hidden.append(method)
            return _error(-32601, f"the method {method} does not exist")
        if method == "eth_getLogs" and "blockHash" not in params[0]:
            first, last = (int(params[0][end], 16) for end in ("fromBlock", "toBlock"))
            if last - first >= self.max_log_range:
                message = f"key {TOKEN} may ask for {self.max_log_range} blocks at most"
                return Http(400, reply=_error(-32600, message))
        return None

    def _from_behind(self, method: str, params: list[Any]) -> Reply:
        self.lagged += 1
        head = max(int(self.forward("eth_blockNumber", [])["result"], 16) - self.lag, 0)
        if method == "eth_blockNumber":
            return {"result": hex(head)}
        if method == "eth_getLogs":
            return self._logs_up_to(head, params[0])
        if method in _BY_HASH:
            reply = self.forward(method, params)
            block = (reply.get("result") or {}).get("blockNumber")
            return NULL if block and int(block, 16) > head else reply
        if method in _AT_A_BLOCK or method == "eth_getBlockByNumber":
            at = int(method in _AT_A_BLOCK)
            if params[at] in ("latest", "pending"):
                params = [*params[:at], hex(head), *params[at + 1 :]]
            elif int(params[at], 16) > head:
                return _error(-32000, "header not found") if at else NULL
        return self.forward(method, params)

    def _logs_up_to(self, head: int, query: dict[str, Any]) -> Reply:
        if "blockHash" in query:
            block = self.forward("eth_getBlockByHash", [query["blockHash"], False])["result"]
            if block is None or int(block["number"], 16) > head:
                return _error(-32000, "unknown block")
        reply = self.forward("eth_getLogs", [query])
        logs = reply.get("result", ())
        return {"result": [log for log in logs if int(log["blockNumber"], 16) <= head]}


@contextmanager
def proxied(node_url: str, drop_every: int = 0) -> Iterator[Proxy]:
    with Proxy(node_url, drop_every) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Proxy
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        proxy = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        question = (request["method"], request.get("params", []))
        if TOKEN not in self.path:
            return self.send_error(401)
        turn, rest = divmod(next(proxy.numbers), proxy.drop_every or 2**64)
        if rest == 0:
            proxy.dropped += 1
            self.close_connection = True
            if turn % 2:
                proxy.answer(*question)
            return None

        answer = proxy.answer(*question)
        http = answer if isinstance(answer, Http) else Http(200, reply=answer)
        reply = http.reply and {"jsonrpc": "2.0", "id": request["id"], **http.reply}
        body = json.dumps(reply).encode() if reply else b""
        self.send_response(http.status)
        for name, value in {**http.headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return None

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def _error(code: int, message: str) -> Reply:
    return {"error": {"code": code, "message": message}}


def _as_old_nethermind(reply: Reply) -> Reply:
    data = reply.get("error", {}).get("data")
    data = data.get("data") if isinstance(data, dict) else data
    if not data:
        return reply
    return {"error": {"code": -32015, "message": "VM execution error.", "data": f"Reverted {data}"}}
