import os
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from offchain.chain.client import Client
from offchain.chain.deployment.record import build_path, joined_path, record_path
from offchain.chain.deployment.run import deploy
from offchain.chain.evm.accounts import dev_account
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.contract import Call, Contract
from offchain.chain.evm.rpc import Rpc
from offchain.config.settings import Settings
from tests.support.chain import rewinding
from tests.support.commands import Commands
from tools.build import build, harness_artifact

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

_ALWAYS = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=50, derandomize=True, **_ALWAYS)
settings.register_profile("deep", max_examples=1000, derandomize=False, print_blob=True, **_ALWAYS)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_sessionstart():
    """Tests run the sources as they are now, never stale bytecode."""
    build()


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMEBEASTS_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def node(home, networks):
    """The anvil that `ape test` started."""
    return Chain(Rpc(networks.provider.http_uri, timeout=120), home)


@pytest.fixture(scope="session")
def deployment(node):
    return deploy(node, fresh=True)


@pytest.fixture
def game(node, deployment):
    """A client on the default game, with no cards yet. The chain is rewound after each test."""
    # Each rewind turns the clock back too, and would leave it minutes behind by the last test.
    node.rpc("evm_setTime", max(node.now(), int(time.time())))
    with rewinding(node):
        yield Client(node, deployment)
    build_path(record_path(node)).unlink(missing_ok=True)
    deployment.save(record_path(node))
    joined_path(node).unlink(missing_ok=True)
    shutil.rmtree(node.home / "sent", ignore_errors=True)


@pytest.fixture
def new_game(game):
    """Deploys another game, for this test only. Commands then use it."""

    def make(designs=None, **overrides):
        made = deploy(game.chain, settings=Settings(**overrides), designs=designs, fresh=True)
        return Client(game.chain, made)

    return make


@pytest.fixture
def harness(game):
    """Deploys a contract of contracts/testing."""

    def make(name, *arguments):
        artifact = harness_artifact(name)
        receipt = game.send(None, Call.creating(artifact, *arguments))
        return Contract(artifact, receipt.created, game.chain.rpc)

    return make


@pytest.fixture
def run(game):
    """Runs commands in this process, against the test chain."""
    return Commands("--network", game.chain.rpc.url)


@pytest.fixture(scope="session")
def shared_data():
    """Finds a file of reference data, which lies beside the checkout."""

    def find(name):
        if not (SHARED_DATA / name).exists():
            pytest.skip(f"the reference data ../shared/data/{name} is not beside this checkout")
        return SHARED_DATA / name

    return find


@pytest.fixture(scope="session")
def host():
    """The deployer, who is also the curator."""
    return dev_account(0)


@pytest.fixture(scope="session")
def alice():
    return dev_account(1)


@pytest.fixture(scope="session")
def bob():
    return dev_account(2)


@pytest.fixture(scope="session")
def carol():
    return dev_account(3)
