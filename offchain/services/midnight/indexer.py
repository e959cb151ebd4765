"""Asks Midnight's indexer about one contract, over version 4 of its GraphQL API."""

import re
import time
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

import requests
import urllib3
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from offchain.chain.evm.rpc import redact
from offchain.chain.game.seasons import Evidence
from offchain.errors import GameError
from offchain.files import parse_json
from offchain.http import HttpSession
from offchain.services.midnight.state import decode_counter

MAX_REPLY_BYTES = 4 * 1024 * 1024
QUERY = """
query Counter($address: HexEncoded!, $offset: ContractActionOffset) {
  contractAction(address: $address, offset: $offset) {
    state
    transaction { hash block { height hash } }
  }
}
"""

_API_PATH = "/api/v4/graphql"
_MAX_QUOTED = 200  # Characters of the indexer's own words that a message repeats.


class IndexerError(GameError):
    """The indexer gave no usable answer. It may do so later."""


@dataclass(frozen=True)
class Reading:
    counter: int
    evidence: Evidence


def _from_hex(text: Any) -> bytes:
    if not isinstance(text, str):
        raise ValueError("not hexadecimal")
    return bytes.fromhex(text.lower().removeprefix("0x"))


_Hex = Annotated[bytes, BeforeValidator(_from_hex)]
_Hash = Annotated[_Hex, Field(min_length=32, max_length=32)]


class _Block(BaseModel):
    height: int = Field(strict=True, ge=0, lt=2**64)
    hash: _Hash


class _Transaction(BaseModel):
    hash: _Hash
    block: _Block


class _Action(BaseModel):
    state: _Hex
    transaction: _Transaction


class _Data(BaseModel):
    action: _Action | None = Field(alias="contractAction")


class _Reply(BaseModel):
    data: _Data


class MidnightIndexer:
    """No message shows more of the URL than its scheme, host and port: it may hold a token."""

    def __init__(self, url: str, address: str, *, timeout: float = 15) -> None:
        self.address = _contract_address(address)
        self._url = _endpoint(url)
        self._timeout = timeout

    def __str__(self) -> str:
        return redact(self._url)

    def latest(self) -> Reading:
        reading = self._read(None)
        if reading is None:
            raise self._error(
                f"knows no contract {self.address.hex()}. Check --address, or let it catch up"
            )
        return reading

    def after(self, transaction_hash: bytes) -> Reading | None:
        """The counter as that transaction left it, or None if the contract saw no such one."""
        return self._read({"transactionOffset": {"hash": transaction_hash.hex()}})

    def _read(self, offset: dict[str, Any] | None) -> Reading | None:
        reply = self._ask({"address": self.address.hex(), "offset": offset})
        try:
            action = _Reply.model_validate(reply).data.action
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "data"
            raise self._error(f"sent a reply with no valid {field}") from None
        if action is None:
            return None
        block = action.transaction.block
        evidence = Evidence(self.address, block.height, block.hash, action.transaction.hash)
        return Reading(decode_counter(action.state), evidence)

    def _ask(self, variables: dict[str, Any]) -> Any:
        status, body = self._post({"query": QUERY, "variables": variables})
        try:
            reply = parse_json(body.decode())
        except ValueError:
            if status == requests.codes.ok:
                raise self._error("sent a reply that is not JSON, or nested too deeply") from None
            reply = None
        if isinstance(reply, dict) and reply.get("errors"):
            raise self._error(f"answered with a GraphQL error: {self._quote(reply['errors'])}")
        if status != requests.codes.ok:
            raise self._error(f"answered HTTP {status}. Check --indexer, or try again later")
        return reply

    def _post(self, request: dict[str, Any]) -> tuple[int, bytearray]:
        deadline = time.monotonic() + self._timeout
        try:
            with (
                HttpSession(self._url, redirects=False) as session,
                session.post(
                    self._url, json=request, timeout=self._timeout, stream=True
                ) as response,
            ):
                return response.status_code, self._body(response, deadline)
        except (requests.Timeout, urllib3.exceptions.TimeoutError, TimeoutError):
            raise self._error(f"gave no answer in {self._timeout:g} s") from None
        except (OSError, urllib3.exceptions.HTTPError, ValueError):
            raise self._error("cannot be reached. Check --indexer, and that it is up") from None

    def _body(self, response: requests.Response, deadline: float) -> bytearray:
        body = bytearray()
        while chunk := response.raw.read1(64 * 1024, decode_content=True):
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise self._error("sent a reply over the limit of 4 MiB")
            if time.monotonic() > deadline:
                raise TimeoutError
        return body

    def _quote(self, errors: Any) -> str:
        first = errors[0] if isinstance(errors, list) else errors
        text = str(first.get("message") if isinstance(first, dict) else first)
        for secret in _secrets_in(self._url):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:_MAX_QUOTED].rstrip(".")

    def _error(self, problem: str) -> IndexerError:
        return IndexerError(f"The Midnight indexer at {self} {problem}.")


def _contract_address(text: str) -> bytes:
    digits = text.strip().lower().removeprefix("0x")
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise GameError("--address must be a Midnight contract's address: 64 hexadecimal digits.")
    return bytes.fromhex(digits)


def _endpoint(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise GameError(f"--indexer must be an HTTP URL, such as https://HOST{_API_PATH}.")
    return (parts if parts.path.strip("/") else parts._replace(path=_API_PATH)).geturl()


def _secrets_in(url: str) -> list[str]:
    """Every part of a URL that may be a token, as typed and decoded, longest first."""
    parts = urlsplit(url)
    values = [pair.partition("=")[2] or pair for pair in parts.query.split("&")]
    typed = {*parts.path.split("/"), *values, parts.username or "", parts.password or ""}
    typed -= set(_API_PATH.split("/"))
    forms = {form(part) for part in typed for form in (str, unquote, requests.utils.requote_uri)}
    return sorted(forms, key=len, reverse=True)


Indexer = MidnightIndexer  # Its name in release 1.
