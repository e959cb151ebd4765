"""JSON-RPC with short time-outs, safe to share between threads.

Ape's own transport waits 30 minutes for an answer and puts the whole URL, token included, in its
errors, so the client's traffic goes through here.
"""

import re
import threading
import time
from typing import Any
from urllib.parse import unquote, urlsplit

import requests

from offchain.errors import GameError

_RETRY_DELAYS = (0.1, 0.3, 0.6, 1.0)
_RACE_ATTEMPTS = 5
_SHORTEST_SECRET = 8
_PASSING_STATUSES = {408, 500, 502, 503, 504}
_THROTTLED = re.compile(r"rate.?limit|too many requests|per second", re.IGNORECASE)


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
        _ = parts.port  # Raises if a slash in a password has cut the host off.
    except ValueError:
        return "that URL"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def without_secrets(text: str, url: str) -> str:
    """Somebody else's message, less every part of the URL that is long enough to be a token."""
    parts = urlsplit(url)
    values = [pair.split("=", 1)[-1] for pair in parts.query.split("&")]
    pieces = (*parts.path.split("/"), *values, parts.username or "", parts.password or "")
    for secret in sorted({*pieces, *map(unquote, pieces)}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "***")
    return text


class Rpc:
    def __init__(self, url: str, timeout: float = 30) -> None:
        self.url = url
        self.timeout = timeout
        self._threads = threading.local()

    def __repr__(self) -> str:
        return f"Rpc({redact(self.url)})"

    def __call__(self, method: str, *params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        for _ in range(_RACE_ATTEMPTS):
            reply = self._post(request)
            # Anvil turns `latest` into a number first, and fails if it mines a block meanwhile.
            if "latest" not in params or "BlockOutOfRange" not in str(reply.get("error")):
                break
        error = reply.get("error")
        if error is None:
            return reply["result"]
        details = error if isinstance(error, dict) else {"message": error}
        reason = without_secrets(str(details.get("message")), self.url)
        raise RpcError(method, details.get("code", 0), reason, details.get("data"))

    def number(self, method: str, *params: Any) -> int:
        answer = self(method, *params)
        try:
            return int(answer, 16)
        except (TypeError, ValueError):
            raise UnreachableError(
                f"The RPC at {redact(self.url)} gave no number for {method}. Check --network."
            ) from None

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
                if response.status_code == 429 or _is_throttled(reply):
                    problem = "keeps refusing requests as too many"
                elif reply is not None:
                    return reply
                else:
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


def _is_throttled(reply: dict[str, Any] | None) -> bool:
    """Some providers say so in an ordinary error, under HTTP 200."""
    return reply is not None and bool(_THROTTLED.search(str(reply.get("error"))))


def _json_rpc_reply(response: requests.Response) -> dict[str, Any] | None:
    try:
        reply = response.json()
    except ValueError:
        return None
    is_reply = isinstance(reply, dict) and ("result" in reply or reply.get("error") is not None)
    return reply if is_reply else None
