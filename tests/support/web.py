"""A real server on a loopback port, and players who use its API as the page does."""

from contextlib import contextmanager

import httpx

from offchain.chain.evm.accounts import sign_typed_data
from offchain.web.backend import Options, running_backend
from offchain.web.server import address_of, listen, serving


@contextmanager
def served(game, **options):
    """Yields the backend. Its `join_url` is the server's address."""
    with running_backend(game, Options(**options)) as backend, listen("127.0.0.1", 0) as listener:
        backend.join_url = address_of(listener)
        with serving(backend, listener):
            yield backend


class Api:
    def __init__(self, backend, key=None):
        self.backend, self.key = backend, key
        self.address = key and key.address
        self.http = httpx.Client(base_url=backend.join_url, timeout=60, trust_env=False)

    def get(self, path, **query):
        return ok(self.http.get(f"/api/{path}", params=query))

    def post(self, path, body, **query):
        return ok(self.http.post(f"/api/{path}", json=body, params=query))

    def prepare(self, type, **fields):
        return self.http.post("/api/prepare", json=self._intent(type, fields))

    def signed(self, typed_data):
        signature = sign_typed_data(self.key, typed_data)
        return typed_data["message"] | {"signature": f"0x{signature.hex()}"}

    def act(self, type, **fields):
        """Signs and relays each step of an action, and returns the last outcome."""
        intent = self._intent(type, fields)
        while True:
            prepared = self.post("prepare", intent)
            signed = self.signed(prepared["typed_data"])
            if prepared["step"] == "permit":
                intent["permit"] = signed
                continue
            outcome = self.post("relay", signed, wait=25)
            assert outcome["state"] == "done", outcome
            if prepared["step"] == "final":
                return outcome

    def revealed(self, outcome):
        """The cards of an outcome's request, once the keeper has revealed them."""
        for _ in self.backend.client.chain.poll("the keeper"):
            if not self.get(f"players/{self.address}")["waiting"]:
                break
        ids = outcome["requests"][0]["ids"]
        return [
            card for card in self.get("cards", owner=self.address)["items"] if card["id"] in ids
        ]

    def _intent(self, type, fields):
        return {"player": self.address, "action": {"type": type, **fields}}


def ok(response):
    assert response.is_success, response.text
    return response.json()


def wait_for_index(backend):
    """For changes that a test made on the chain directly."""
    block = backend.client.chain.block_number()
    for _ in backend.client.chain.poll("the indexer"):
        if backend.indexer.progress.indexed >= block:
            return
        backend.indexer.worker.wake()
