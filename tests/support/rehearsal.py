"""A stand-in for a public testnet: an anvil with Sepolia's chain id, behind a provider's habits."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import requests
from eth_account import Account

from offchain.chain.anvil import temporary_anvil
from offchain.chain.chain import Chain
from offchain.chain.rpc import Rpc
from tests.support.commands import start

SEPOLIA, BASE_SEPOLIA, OP_SEPOLIA = 11155111, 84532, 11155420
TOKEN = "rehearsal-rpc-token-5f3a9c"
PASSPHRASE = "rehearsal passphrase 71"
MAX_LOG_RANGE = 10

_FOR_DEVELOPMENT = ("eth_accounts", "eth_sendTransaction", "eth_sendUnsigned", "eth_sign")


class Proxy(ThreadingHTTPServer):
    """Wants a token, hides the development RPCs, caps log ranges and drops requests.

    Every `drop_every`th request is lost: in turn before the node sees it, and after it has acted.
    `intercept(method, params)` sees each request first, and may return a reply's fields instead.
    """

    def __init__(self, node_url, drop_every):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v3/{TOKEN}"
        self.node_url = node_url
        self.drop_every = drop_every
        self.intercept = lambda method, params: None
        self.hidden = []  # The development RPCs that were asked for.
        self.dropped = 0
        self.numbers = count(1)

    def answer(self, request):
        method, params = request["method"], request.get("params", [])
        reply = self.intercept(method, params) or self._refusal(method, params)
        if reply:
            return {"jsonrpc": "2.0", "id": request["id"], **reply}
        with requests.Session() as session:
            session.trust_env = False
            for _ in range(20):
                response = session.post(self.node_url, json=request, timeout=60)
                # This anvil keeps only its newest state, and a block can pass during a request.
                if "BlockOutOfRange" not in response.text:
                    break
        return response.json()

    def handle_error(self, request, client_address):
        """Tests kill their clients in mid-request."""

    def _refusal(self, method, params):
        if not method.startswith(("eth_", "net_", "web3_")) or method.startswith(_FOR_DEVELOPMENT):
            self.hidden.append(method)
            return {"error": {"code": -32601, "message": f"the method {method} does not exist"}}
        if method == "eth_getLogs" and "blockHash" not in params[0]:
            first, last = (self._block(params[0].get(end)) for end in ("fromBlock", "toBlock"))
            if last - first >= MAX_LOG_RANGE:
                message = f"key {TOKEN} may ask for {MAX_LOG_RANGE} blocks at most"
                return {"error": {"code": -32005, "message": message}}
        return None

    def _block(self, tag):
        if tag and tag.startswith("0x"):
            return int(tag, 16)
        return 0 if tag == "earliest" else Rpc(self.node_url).number("eth_blockNumber")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if TOKEN not in self.path:
            return self.send_error(401)
        turn, rest = divmod(next(proxy.numbers), proxy.drop_every or 2**64)
        if rest == 0:
            proxy.dropped += 1
            if turn % 2:
                proxy.answer(request)
            return None
        body = json.dumps(proxy.answer(request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Rehearsal:
    """`chain` and `url` go through the proxy. `node` goes behind it, to set a scene."""

    def __init__(self, folder, proxy):
        self.folder = folder
        self.home = folder / "home"
        self.proxy = proxy
        self.url = proxy.url
        self.node = Chain(Rpc(proxy.node_url), self.home)
        self.chain = Chain(Rpc(proxy.url), self.home)
        self.environment = {"APE_DATA_FOLDER": str(folder / "ape"), "COLUMNS": "100"}
        self.secrets = [TOKEN, PASSPHRASE]
        self.output = ""  # All that the commands have printed.

    def key(self, wei=10**18):
        """A new, funded key that is no test account."""
        key = Account.create()
        self.node.rpc("anvil_setBalance", key.address, hex(wei))
        self.secrets.append(key.key.hex().removeprefix("0x"))
        return key

    def keyfile(self, alias):
        """A new key as an Ape account, with its passphrase in Ape's variable."""
        key = self.key()
        path = self.folder / "ape" / "accounts" / f"{alias}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(Account.encrypt(key.key, PASSPHRASE, "pbkdf2", iterations=2)))
        self.environment[f"APE_ACCOUNTS_{alias}_PASSPHRASE"] = PASSPHRASE
        return key

    def start(self, *arguments, home=None, network=None):
        """Starts `memebeasts` as a process with no terminal."""
        words = (*arguments, "--network", network or self.url)
        options = {"env": self.environment, "start_new_session": True}
        return start("memebeasts", *words, home=home or self.home, **options)

    def json(self, *arguments, **where):
        """The document of an unattended command that must succeed."""
        process = self.start(*arguments, "--yes", "--json", **where)
        stdout, stderr = process.communicate(timeout=300)
        self.output += stdout + stderr
        assert process.returncode == 0, stderr
        return json.loads(stdout)

    def leaks(self):
        """The secrets that are in the commands' output, or in any file that they wrote."""
        files = (path for path in self.folder.rglob("*") if path.is_file())
        written = self.output + "".join(path.read_text(errors="replace") for path in files)
        return [secret for secret in self.secrets if secret in written]


@contextmanager
def rehearsal(folder, *, chain_id=SEPOLIA, block_time=0.1, drop_every=23):
    """With no `block_time`, each transaction is mined at once, and no block comes by itself."""
    flags = ["--chain-id", str(chain_id), "--base-fee", str(2 * 10**9)]
    flags += ["--block-time", str(block_time)] if block_time else []
    with temporary_anvil(*flags) as anvil, Proxy(anvil.url, drop_every) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Rehearsal(folder, proxy)
        finally:
            proxy.shutdown()
