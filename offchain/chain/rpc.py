"""JSON-RPC with short time-outs, safe to share between threads.

Ape's own transport waits 30 minutes for an answer and puts the whole URL, token included, in its
errors, so the client's traffic goes through here.
"""

import threading
import time
from typing import Any
from urllib.parse import urlsplit

import requests

from offchain.errors import GameError

_RETRY_DELAYS = (0.1, 0.3, 0.6, 1.0)
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class UnreachableError(GameError):
    """The node gave no JSON-RPC answer."""


class RpcError(GameError):
    """The node answered with an error."""

    def __init__(self, method: str, code: int, reason: str, data: Any) -> None:
        super().__init__(f"The node refused {method}: {reason}")
        self.code = code
        self.reason = reason
        self.data = data


def redact(url: str) -> str:
    """Scheme, host and port only: providers put tokens in the path, the query or the user name."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "that URL"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class Rpc:
    def __init__(self, url: str, timeout: float = 30) -> None:
        self.url = url
        self.timeout = timeout
        self._threads = threading.local()

    def __repr__(self) -> str:
        return f"Rpc({redact(self.url)})"

    def __call__(self, method: str, *params: Any) -> Any:
        reply = self._post({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        error = reply.get("error")
        if error is None:
            return reply["result"]
        details = error if isinstance(error, dict) else {"message": error}
        reason = self._without_secrets(str(details.get("message")))
        raise RpcError(method, details.get("code", 0), reason, details.get("data"))

    def number(self, method: str, *params: Any) -> int:
        return int(self(method, *params), 16)

    def _post(self, request: dict[str, Any]) -> dict[str, Any]:
        for delay in (*_RETRY_DELAYS, 0):
            try:
                response = self._session().post(self.url, json=request, timeout=self.timeout)
            except requests.Timeout:
                problem = f"gave no answer in {self.timeout:g} s"
                break
            except (requests.RequestException, ValueError):
                problem = "cannot be reached"
            else:
                reply = _json_rpc_reply(response)
                if reply is not None and response.status_code != 429:
                    return reply
                problem = f"answered HTTP {response.status_code}, not JSON-RPC"
                if response.status_code not in _PASSING_STATUSES:
                    break
            time.sleep(delay)
        raise UnreachableError(
            f"The RPC at {redact(self.url)} {problem}. Check --network, and that the node is up."
        )

    def _session(self) -> requests.Session:
        session: requests.Session | None = getattr(self._threads, "session", None)
        if session is None:
            session = self._threads.session = requests.Session()
            # A proxy set in the environment could not reach this machine's loopback.
            session.trust_env = urlsplit(self.url).hostname not in ("127.0.0.1", "localhost", "::1")
        return session

    def _without_secrets(self, text: str) -> str:
        parts = urlsplit(self.url)
        values = [pair.rpartition("=")[2] for pair in parts.query.split("&")]
        for secret in (*parts.path.split("/"), *values, parts.password or ""):
            if len(secret) >= 8:
                text = text.replace(secret, "***")
        return text


def _json_rpc_reply(response: requests.Response) -> dict[str, Any] | None:
    try:
        reply = response.json()
    except ValueError:
        return None
    is_reply = isinstance(reply, dict) and ("result" in reply or reply.get("error") is not None)
    return reply if is_reply else None
