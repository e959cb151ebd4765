"""A small game on anvil with Sepolia's id, reached through a provider's habits."""

import pytest

from offchain.chain.client import Client
from offchain.chain.deployment.record import record_path
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.rpc import Rpc
from tests.support.chain import rewinding
from tests.support.commands import Commands
from tests.support.rehearsal import Rehearsal, rehearsal
from tools.rehearsal.proxy import proxied


@pytest.fixture(scope="session")
def standing_game(tmp_path_factory):
    with rehearsal(tmp_path_factory.mktemp("hosted"), block_time=None, drop_every=0) as testnet:
        testnet.node.rpc("anvil_mine", 3)
        yield testnet.game()


@pytest.fixture
def testnet(standing_game, tmp_path, monkeypatch):
    """Each transaction is mined at once, and no other block comes unless a test asks."""
    node = standing_game.chain
    with rewinding(node), proxied(node.rpc.url) as proxy:
        testnet = Rehearsal(tmp_path, proxy)
        monkeypatch.setenv("MEMEBEASTS_HOME", str(testnet.home))
        monkeypatch.setattr("offchain.chain.evm.rpc._RETRY_DELAYS", (0.01, 0.01))
        yield testnet
    node.rpc("evm_setAutomine", True)
    node.rpc("anvil_dropAllTransactions")


@pytest.fixture
def direct(testnet, standing_game):
    """The game, behind the proxy's back."""
    standing_game.deployment.save(record_path(testnet.node))
    return Client(testnet.node, standing_game.deployment)


@pytest.fixture
def hosted(testnet, direct):
    """Makes a client that has seen nothing yet, as a new run's has not."""
    return lambda: Client(Chain(Rpc(testnet.url), testnet.home), direct.deployment)


@pytest.fixture
def me(testnet):
    return testnet.key()


@pytest.fixture
def run(testnet, direct, me, monkeypatch):
    """Runs commands in this process as `me`."""
    monkeypatch.setattr("offchain.chain.evm.accounts._load", lambda name, with_ape: me)
    return Commands("--network", testnet.url, "--account", "me", "--yes")


@pytest.fixture
def boxed(direct):
    """Gives a key its box, and returns the cards' ids."""

    def give(key):
        request = direct.request_box(key)
        direct.chain.rpc("anvil_mine", 2)
        return [card.id for card in direct.reveal(key, [request])]

    return give
