"""Fetching a drand beacon's signatures from HTTP relays, none of which is trusted."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
import urllib3

from offchain.chain.evm.rpc import redact
from offchain.errors import GameError
from offchain.files import parse_json
from offchain.http import HttpSession

URLS_VARIABLE = "MEMEBEASTS_DRAND_URLS"
PUBLIC_RELAYS = (
    "https://api.drand.sh",
    "https://api2.drand.sh",
    "https://api3.drand.sh",
    "https://drand.cloudflare.com",
)
MAX_RELAYS = 8
MAX_REPLY_BYTES = 4096  # An honest one has about 250.
RELAY_TIMEOUT = 5.0  # Seconds for a whole reply, however slowly it drips.
RETRY_PAUSE = 1.0  # Seconds before the relays are asked again for a round that none had.

_MAX_SEARCHES = 4  # At once.
_MAX_REMEMBERED = 256
_GRACE = 0.2  # Seconds that a caller gives a new search, so that a quick one needs no second call.
_NOT_PUBLISHED = (404, 425)

Signature = list[int]  # The two coordinates of a point.
_Result = TypeVar("_Result")


class NoSignatureError(GameError):
    """No relay gave a round's signature."""


class _RelayError(Exception):
    """What one relay did wrong, worded to follow its name."""


def relay_urls() -> list[str]:
    """The relays in the order to try them. They belong to this machine, not to a deployment."""
    urls = os.environ.get(URLS_VARIABLE, "").replace(",", " ").split() or list(PUBLIC_RELAYS)
    if len(urls) > MAX_RELAYS:
        raise GameError(f"{URLS_VARIABLE} names {len(urls)} relays. Keep {MAX_RELAYS} at most.")
    for place, url in enumerate(urls, start=1):
        if not _is_web_address(url):
            raise GameError(
                f"Entry {place} of {URLS_VARIABLE} is not an http or https URL. "
                f"Write each like {PUBLIC_RELAYS[0]}, with commas between."
            )
    return urls


def words_of(hexadecimal: str) -> list[int]:
    """A key or a signature as drand publishes it, cut into the words that the contract takes."""
    return [int(hexadecimal[start : start + 64], 16) for start in range(0, len(hexadecimal), 64)]


class Relays:
    """Safe to share between threads."""

    def __init__(
        self, urls: Sequence[str], chain_hash: str, verifies: Callable[[int, Signature], bool]
    ) -> None:
        self._urls = list(urls)
        self._chain_hash = chain_hash
        self._verifies = verifies
        self._searches: dict[int, Future[Signature]] = {}
        self._retry_at: dict[int, float] = {}
        self._lock = threading.Lock()
        self.failure: NoSignatureError | None = None  # That of the last search to end.

    def fetch(self, round_number: int) -> Signature:
        """The round's verified signature, from the first relay that has it."""
        faults = []
        urls = self._urls
        for url in urls:
            try:
                signature = self._ask(url, round_number)
            except _RelayError as fault:
                faults.append(f"{redact(url)} {fault}")
            else:
                # It goes first from now on, so that a dead relay delays one round and not each.
                self._urls = [url, *(other for other in urls if other != url)]
                self.failure = None
                return signature
        self.failure = failure = NoSignatureError(
            f"No relay gave drand round {round_number}: {'; '.join(faults)}."
        )
        raise failure

    def at_hand(self, rounds: Iterable[int]) -> dict[int, Signature]:
        """The signatures fetched so far. It looks for the others in the background: ask again."""
        wanted = sorted(set(rounds))
        with self._lock:
            started = self._start_searches(wanted)
        wait(started, timeout=_GRACE)
        with self._lock:
            return {n: signature for n in wanted if (signature := self._collect(n))}

    def _start_searches(self, rounds: list[int]) -> list[Future[Signature]]:
        running = sum(not search.done() for search in self._searches.values())
        now = time.monotonic()
        # Those that failed come last, so that they cannot crowd out the rest.
        missing = sorted((self._retry_at.get(n, 0), n) for n in rounds if n not in self._searches)
        chosen = [n for retry_at, n in missing if retry_at <= now][: _MAX_SEARCHES - running]
        for number in chosen:
            self._searches[number] = _in_background(partial(self.fetch, number))
        for remembered in (self._searches, self._retry_at):
            for oldest in list(remembered)[:-_MAX_REMEMBERED]:
                del remembered[oldest]
        return [self._searches[number] for number in chosen]

    def _collect(self, round_number: int) -> Signature | None:
        search = self._searches.get(round_number)
        if search is None or not search.done():
            return None
        error = search.exception()
        if error is None:
            return search.result()
        del self._searches[round_number]
        self._retry_at[round_number] = time.monotonic() + RETRY_PAUSE
        if not isinstance(error, NoSignatureError):
            raise error  # The node's fault, not a relay's.
        return None

    def _ask(self, url: str, round_number: int) -> Signature:
        parts = urlsplit(url)
        # Version 1 of the API, which every relay serves. People often paste the hash along.
        base = parts.path.rstrip("/").removesuffix(f"/{self._chain_hash}")
        address = parts._replace(path=f"{base}/{self._chain_hash}/public/{round_number}").geturl()
        try:
            # A socket's time-out starts again with every byte, so it alone bounds nothing.
            reply = _in_background(partial(_download, address)).result(RELAY_TIMEOUT)
        except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise _RelayError(f"gave no answer in {RELAY_TIMEOUT:g} s") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError):
            raise _RelayError("cannot be reached") from None
        signature = _signature_in(reply)
        if not self._verifies(round_number, signature):
            raise _RelayError("gave a signature that does not verify")
        return signature


def _download(address: str) -> bytes:
    options: Any = {"headers": {"Accept-Encoding": "identity"}, "timeout": RELAY_TIMEOUT}
    with (
        HttpSession(address, redirects=False) as session,
        session.get(address, stream=True, **options) as response,
    ):
        if response.status_code in _NOT_PUBLISHED:
            raise _RelayError(f"does not have it (HTTP {response.status_code})")
        if response.status_code != 200:
            raise _RelayError(f"answered HTTP {response.status_code}")
        reply = bytes(response.raw.read(MAX_REPLY_BYTES + 1))
    if len(reply) > MAX_REPLY_BYTES:
        raise _RelayError(f"sent more than {MAX_REPLY_BYTES:,} bytes")
    return reply


def _signature_in(reply: bytes) -> Signature:
    try:
        document = parse_json(reply.decode())
    except ValueError:
        document = None
    signature = document.get("signature") if isinstance(document, dict) else None
    if not isinstance(signature, str) or not re.fullmatch(r"[0-9a-fA-F]{128}", signature):
        raise _RelayError("gave no BN254 signature")
    return words_of(signature)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _in_background(work: Callable[[], _Result]) -> Future[_Result]:
    """Unlike an executor's thread, this one cannot keep the process from exiting."""
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="drand", daemon=True).start()
    return future
