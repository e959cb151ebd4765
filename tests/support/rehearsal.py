"""A public testnet to rehearse on: a real node behind a provider's habits, and its users."""

import json
from contextlib import contextmanager

from eth_account import Account

from offchain.chain.client import Client
from offchain.chain.deployment.run import deploy
from offchain.chain.dev.anvil import temporary_anvil
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.rpc import Rpc
from offchain.config.catalog_file import write_catalog
from offchain.config.settings import Settings
from offchain.rules.designs import Design
from tests.support.commands import start
from tools.rehearsal.keys import PASSPHRASE, store_keyfile
from tools.rehearsal.proxy import TOKEN, proxied

SEPOLIA, HOODI, BASE_SEPOLIA, OP_SEPOLIA = 11155111, 560048, 84532, 11155420
# One design of level 1, so that every box holds three of a kind.
DESIGNS = [Design("Egg", 1, (1, 2, 3, 4)), Design("Chick", 2, (2, 3, 4, 5))]
CATALOG = write_catalog(DESIGNS)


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
        self.node.rpc("hardhat_setBalance", key.address, hex(wei))
        self.secrets.append(key.key.hex().removeprefix("0x"))
        return key

    def game(self, **settings):
        """Deploys a small game behind the proxy's back, and returns a client of that kind."""
        terms = {"settings": Settings(**settings), "designs": DESIGNS, "confirmations": 1}
        return Client(self.node, deploy(self.node, self.key(10**19), fresh=True, **terms))

    def keyfile(self, alias, wei=10**18):
        """A new key as an Ape account, with its passphrase in Ape's variable."""
        key = self.key(wei)
        self.environment |= store_keyfile(self.folder / "ape", alias, key)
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
    flags = ["--chain-id", str(chain_id), "--base-fee", str(2 * 10**9), "--prune-history", "128"]
    flags += ["--block-time", str(block_time)] if block_time else []
    with temporary_anvil(*flags) as anvil, proxied(anvil.url, drop_every) as proxy:
        yield Rehearsal(folder, proxy)
