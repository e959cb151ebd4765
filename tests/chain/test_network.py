import logging

import pytest

from offchain.chain.evm.accounts import dev_key
from offchain.chain.evm.rpc import Rpc, RpcError, redact
from offchain.chain.network import URL_VARIABLE, open_chain
from offchain.errors import GameError
from tests.support.commands import Commands
from tests.support.rehearsal import BASE_SEPOLIA, HOODI, OP_SEPOLIA, SEPOLIA, rehearsal
from tools.rehearsal.proxy import TOKEN

NAMES = {
    SEPOLIA: "ethereum:sepolia",
    HOODI: "ethereum:hoodi",
    BASE_SEPOLIA: "base:sepolia",
    OP_SEPOLIA: "optimism:sepolia",
}


@pytest.fixture(scope="module")
def testnet(home, tmp_path_factory):
    with rehearsal(tmp_path_factory.mktemp("testnet"), block_time=None, drop_every=0) as testnet:
        yield testnet


@pytest.mark.parametrize("chain_id", NAMES)
def test_named_network_takes_only_an_rpc_of_its_own_chain(home, tmp_path, monkeypatch, chain_id):
    with rehearsal(tmp_path, chain_id=chain_id, block_time=None) as testnet:
        monkeypatch.setenv(URL_VARIABLE, testnet.url)
        for network in (NAMES[chain_id], f"{NAMES[chain_id]}:{testnet.url}"):
            with open_chain(network, with_ape=False) as chain:
                assert (chain.chain_id, chain.rpc.url) == (chain_id, testnet.url)
        for other in NAMES.keys() - {chain_id}:
            line = Commands("--network", f"{NAMES[other]}:{testnet.url}").error("deploy")
            assert f"is chain {other}, but its RPC serves chain {chain_id}" in line


@pytest.mark.parametrize("name", NAMES.values())
def test_named_network_without_a_url_picks_no_public_rpc(home, monkeypatch, name):
    monkeypatch.delenv(URL_VARIABLE, raising=False)
    monkeypatch.setattr("socket.socket.connect", lambda *where: pytest.fail("it dialled out"))
    monkeypatch.setattr("socket.getaddrinfo", lambda *where: pytest.fail("it looked up a host"))
    assert f"{name} has no RPC URL" in Commands("--network", name).error("deploy")


@pytest.mark.parametrize(("name", "chain_id"), [("sepolia", SEPOLIA), ("hoodi", HOODI)])
def test_url_in_apes_config_is_used(home, tmp_path, project, name, chain_id):
    with rehearsal(tmp_path, chain_id=chain_id, block_time=None, drop_every=0) as testnet:
        config = project.temp_config(node={"ethereum": {name: {"uri": testnet.url}}})
        with config, open_chain(f"ethereum:{name}") as chain:
            assert (chain.rpc.url, chain.with_ape) == (testnet.url, True)


def test_test_accounts_are_refused_on_a_public_chain(testnet):
    run = Commands("--network", testnet.url)
    assert "name an Ape account" in run.error("deploy", "--yes")
    assert "Everybody knows" in run.error("deploy", "--yes", "--account", "TEST::77")
    with pytest.raises(GameError, match="Everybody knows"):
        testnet.chain.account(dev_key(3))


@pytest.mark.parametrize("secret", ["0x" + "5e" * 32, "5e" * 32, "abandon " * 11 + "about"])
def test_key_given_as_an_account_is_not_repeated(testnet, secret):
    line = Commands("--network", testnet.url).error("deploy", "--account", secret)
    assert "ape accounts import" in line
    assert secret not in line


@pytest.mark.parametrize(
    "network", [f"127.0.0.1/v3/{TOKEN}", f"ethereum:sepolia:wss://127.0.0.1/{TOKEN}", TOKEN * 2]
)
def test_malformed_network_is_not_repeated(home, network):
    assert TOKEN not in Commands("--network", network).error("deploy")


def test_password_with_a_slash_is_not_shown_as_a_host():
    assert redact("https://user:pass/word@127.0.0.1/") == "that URL"


def test_token_is_hidden_in_the_nodes_errors_and_apes_log(testnet, caplog):
    with pytest.raises(RpcError, match=r"key \*\*\* may ask"):
        testnet.chain.rpc("eth_getLogs", {"fromBlock": "0x0", "toBlock": "0xfff"})
    url = f"{testnet.url}?key=second-{TOKEN}"
    with open_chain(url):
        logging.getLogger("ape").error("Trouble at %s", url)
    assert "/v3/***?key=***" in caplog.text
    assert TOKEN not in caplog.text


def test_rate_limit_given_as_an_rpc_error_is_waited_out(testnet, monkeypatch):
    replies = [None, {"error": {"code": -32016, "message": "over rate limit"}}]
    monkeypatch.setattr(testnet.proxy, "intercept", lambda method, params: replies.pop())
    assert Rpc(testnet.url).number("eth_chainId") == SEPOLIA
