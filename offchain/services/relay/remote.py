"""Sending a call through somebody's relay, so that it costs the player nothing."""

import time
from dataclasses import replace
from typing import Any

import requests

from offchain.chain.client import Client
from offchain.chain.evm.accounts import Signer
from offchain.chain.evm.chain import UnknownFateError
from offchain.chain.evm.contract import Call
from offchain.chain.evm.journal import JournalEntry
from offchain.chain.evm.node import Receipt
from offchain.chain.evm.rpc import redact
from offchain.chain.game.forwarding import Forwarding, ForwardRequest
from offchain.errors import GameError
from offchain.files import parse_json
from offchain.http import HttpSession

_WAIT_SECONDS = 20
_MAX_REPLY_BYTES = 64 * 1024


class _NotMadeError(GameError):
    """The relay says for certain that the move was not made."""


class _RefusalError(GameError):
    """The relay turned one request down."""

    def __init__(self, message: str, code: object) -> None:
        super().__init__(message)
        self.code = code


def send_through(relay_url: str, client: Client, signer: Signer, call: Call) -> Receipt:
    """The receipt comes from the chain, not from the relay, and holds this call's logs alone."""
    if not relay_url.startswith(("http://", "https://")):
        raise GameError("--relay takes the http:// or https:// address that `serve` printed.")
    base = relay_url.partition("#")[0].rstrip("/")
    contracts = _ask(base, "GET", "game").get("contracts")
    if contracts != client.deployment.contracts:
        raise GameError(f"{redact(base)} serves another game. Check --network and --deployment.")

    chain, forwarding, sender = client.chain, client.api(Forwarding), str(signer.address)
    leftovers = chain.finish_earlier(signer)
    earlier = [left for left in leftovers if left.entry.action == call.action]
    request = forwarding.prepare(sender, call)
    for left in earlier:
        chain.refuse_repeat(left)
        # Requests that share a nonce cannot both run. Anything else might.
        if left.fate == "unseen" and (left.entry.forwarder, left.entry.nonce) != (
            forwarding.contract.address,
            request.nonce,
        ):
            raise UnknownFateError(f"{left} Nothing was sent. Run it again as you did then.")
    request = forwarding.sign(signer, request)
    entry = JournalEntry(
        sender=sender,
        nonce=request.nonce,
        action=call.action,
        summary=str(call),
        block=chain.head().number,
        forwarder=forwarding.contract.address,
        deadline=request.deadline,
    )
    chain.journal.hold(entry)
    chain.journal.remove(left.entry for left in earlier)
    try:
        receipt = _relayed(base, client, forwarding, request)
    except _NotMadeError:
        chain.journal.remove([entry])
        raise
    except GameError as error:
        chain.journal.abandon(entry)
        raise UnknownFateError.after(error, "Your move") from None
    chain.journal.settle(entry)
    # Whatever shared its nonce can never run now.
    others = (left.entry for left in leftovers if left.fate == "unseen")
    chain.journal.remove(
        e for e in others if (e.forwarder, e.nonce) == (entry.forwarder, entry.nonce)
    )
    return receipt


def _relayed(base: str, client: Client, forwarding: Forwarding, request: ForwardRequest) -> Receipt:
    body = forwarding.typed_data(request)["message"] | {"signature": f"0x{request.signature.hex()}"}
    is_accepted = False
    for _ in client.chain.poll("the relay"):
        try:
            outcome = _ask(base, "POST", "relay", body)  # Sending it again only asks how it went.
        except _RefusalError as refusal:
            if refusal.code == "rate":
                time.sleep(1)
                continue
            raise GameError(str(refusal)) if is_accepted else _NotMadeError(str(refusal)) from None
        is_accepted = True
        if outcome.get("state") == "failed":
            kind = GameError if outcome.get("may_have_run") else _NotMadeError
            raise kind(str(outcome.get("error")))
        if outcome.get("state") == "done":
            break

    receipt = client.chain.wait_for_receipt(str(outcome.get("transaction")))
    client.chain.checkpoint()
    for run in forwarding.executions(receipt.logs):
        if (run.sender, run.nonce, run.succeeded) == (request.sender, request.nonce, True):
            return replace(receipt, logs=run.logs)
    raise GameError(f"The relay named transaction {receipt.transaction}, which lacks your move.")


def _ask(base: str, method: str, path: str, body: object = None) -> dict[str, Any]:
    options: dict[str, Any] = {"params": {"wait": _WAIT_SECONDS}, "timeout": _WAIT_SECONDS + 10}
    try:
        address = f"{base}/api/{path}"
        with (
            HttpSession(base) as session,
            session.request(method, address, json=body, stream=True, **options) as got,
        ):
            reply = parse_json(next(got.iter_content(_MAX_REPLY_BYTES), b"").decode())
    except requests.RequestException:
        raise GameError(
            f"The relay at {redact(base)} cannot be reached. Leave out --relay to pay your own gas."
        ) from None
    except ValueError:
        reply = None
    if not isinstance(reply, dict):
        raise GameError(f"{redact(base)} is not a MemeBeasts server.")
    if not got.ok:
        message = f"The relay refused: {reply.get('error', got.status_code)}"
        raise (
            GameError(message)
            if got.status_code >= 500
            else _RefusalError(message, reply.get("code"))
        )
    return reply
