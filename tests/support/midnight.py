"""A Midnight indexer on the loopback, serving states made by Midnight's ledger library."""

import atexit
import json
import subprocess
import threading
from contextlib import suppress
from functools import cache
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from offchain.chain.game.seasons import Evidence

ADDRESS = "c0" * 32
TOKEN = "s3cr3t-t0ken"

# Checked by name and type against indexer-api/graphql/schema-v4.graphql in
# midnightntwrk/midnight-indexer at c0857c5. Check again before changing it.
_CHECKED_QUERY = (
    "query Counter($address: HexEncoded!, $offset: ContractActionOffset) { "
    "contractAction(address: $address, offset: $offset) { "
    "state transaction { hash block { height hash } } } }"
)


@cache
def _ledger():
    script = Path(__file__).with_name("midnight_states.mjs")
    pipe = subprocess.PIPE
    process = subprocess.Popen(["node", script], stdin=pipe, stdout=pipe, text=True)
    atexit.register(process.communicate)
    return process


def state_of(*fields):
    """A contract's state. Integers are counters; midnight_states.mjs gives the other kinds."""

    def written(field):
        if isinstance(field, list | tuple):
            return [written(item) for item in field]
        return str(field) if type(field) is int else field

    print(json.dumps(written(fields)), file=_ledger().stdin, flush=True)
    line = _ledger().stdout.readline()
    assert line, "Midnight's ledger library stopped: see stderr"
    return bytes.fromhex(line)


def replying(body, status=200, **headers):
    """A fault for `LoopbackIndexer.faults`."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()

    def reply(handler):
        handler.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(content)

    return reply


def hanging(handler):
    handler.rfile.read()  # Until the caller gives up.


def hanging_up(handler):
    handler.close_connection = True


class LoopbackIndexer:
    """Each of `faults` takes the place of one answer, in order."""

    def __init__(self):
        self.actions = []
        self.faults = []
        self.port = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/api/v4/graphql?token={TOKEN}"

    @property
    def options(self):
        return "--indexer", self.url, "--address", ADDRESS

    def start(self):
        indexer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with suppress(ConnectionError):
                    indexer._response(self.path, request)(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def publish(self, counter=None, *, state=None):
        """Adds a block in which the contract has that counter or state. Returns its evidence."""
        height = 100 + len(self.actions)
        block, transaction = (sha256(f"{kind}{height}".encode()).digest() for kind in "bt")
        place = {"hash": transaction.hex(), "block": {"height": height, "hash": block.hex()}}
        self.actions.append({"state": (state or state_of(counter)).hex(), "transaction": place})
        return Evidence(bytes.fromhex(ADDRESS), height, block, transaction)

    def _response(self, path, request):
        if self.faults:
            return self.faults.pop(0)
        if path.partition("?")[0] != "/api/v4/graphql":
            return replying(b"Not found", 404)
        if " ".join(request["query"].split()) != _CHECKED_QUERY:
            return replying({"data": None, "errors": [{"message": "Unchecked query"}]})
        found = self.actions if request["variables"]["address"] == ADDRESS else []
        if offset := request["variables"]["offset"]:
            wanted = offset["transactionOffset"]["hash"]
            found = [action for action in found if action["transaction"]["hash"] == wanted]
        return replying({"data": {"contractAction": found[-1] if found else None}})
