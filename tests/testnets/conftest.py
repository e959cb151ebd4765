"""Rehearsals on Hardhat. `make test-testnets` runs them, and `make test` does not."""

from contextlib import ExitStack

import pytest

from tests.support.rehearsal import Rehearsal
from tools.rehearsal.hardhat import hardhat
from tools.rehearsal.proxy import proxied


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    """Starts a testnet that lasts for the module. With no `block_ms`, blocks come on demand."""
    with ExitStack() as stack:

        def start(network, block_ms=None, drop_every=0):
            url = stack.enter_context(hardhat(network))
            proxy = stack.enter_context(proxied(url, drop_every))
            testnet = Rehearsal(tmp_path_factory.mktemp("testnet"), proxy)
            if block_ms:
                testnet.node.rpc("evm_setAutomine", False)
                testnet.node.rpc("evm_setIntervalMining", block_ms)
            return testnet

        yield start
