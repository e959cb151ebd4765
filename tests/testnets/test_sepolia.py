"""Sepolia from start to finish: real processes, keyfile accounts, and a lagging, lossy RPC."""

import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from offchain.chain.client import Client
from offchain.chain.deployment.record import read_record
from tests.support.rehearsal import CATALOG
from tests.support.relay import guest
from tests.support.web import Api
from tools.rehearsal.hardhat import SEPOLIA

FULL_BATCH = 50


@pytest.fixture(scope="module")
def testnet(launch):
    testnet = launch(SEPOLIA, block_ms=250, drop_every=41)
    testnet.proxy.lagging_share = 0.3
    testnet.keyfile("host", 10**19)
    (testnet.folder / "catalog.csv").write_text(CATALOG)
    yield testnet
    assert min(testnet.proxy.dropped, testnet.proxy.lagged) > 0
    assert (testnet.proxy.hidden, testnet.leaks()) == ([], [])


def deploy_until_killed(testnet, arguments, broadcasts, *, delivered):
    """Agrees to the plan, and kills the process as it sends that many transactions."""
    process, sent = testnet.start(*arguments), set()

    def kill(method, params):
        if method == "eth_sendRawTransaction":
            sent.add(params[0])
            if len(sent) == broadcasts:
                process.kill()
                return None if delivered else {"error": {"message": "lost"}}
        return None

    testnet.proxy.intercept = kill
    output = "".join(process.communicate("y\n", timeout=300))
    testnet.proxy.intercept = lambda method, params: None
    testnet.output += output
    assert process.returncode == -9, output
    return output


@pytest.fixture(scope="module")
def record(testnet):
    """The shared record of a game whose deployment was killed twice."""
    settings = testnet.folder / "settings.yaml"
    settings.write_text("deal_cooldown: 0\n")
    files = ("--catalog", testnet.folder / "catalog.csv", "--settings", settings)
    deploy = ("deploy", "--account", "host", *files)
    assert "Cost:     about 0." in deploy_until_killed(testnet, deploy, 3, delivered=True)
    assert "Resuming after 2 steps" in deploy_until_killed(testnet, deploy, 8, delivered=False)
    document = testnet.json(*deploy, network=f"ethereum:sepolia:{testnet.url}")

    shared = shutil.copy(document["record"], testnet.folder / "shared.json")
    deployment = read_record(shared)
    assert document["settings"]["round_length"] == 7 * 86400
    assert testnet.node.nonce(deployment.deployer) == len(deployment.plan())
    return shared


def player(testnet, alias, record):
    """Runs commands as somebody who is given the shared record once."""
    testnet.keyfile(alias)
    where = {"home": testnet.folder / alias}
    assert testnet.json("cards", "--account", alias, "--deployment", record, **where)["cards"] == []
    return lambda *words: testnet.json(*words, "--account", alias, **where)


def test_players_join_mint_burn_duel_place_sell_and_buy(testnet, record):
    ann, ben = player(testnet, "ann", record), player(testnet, "ben", record)
    ids = [card["id"] for card in ann("mint")["cards"]]
    assert len(ids) == 7
    assert [card["title"] for card in ann("burn", *ids[:3])["cards"]] == ["Chick"]
    assert ann("place", ids[3], 2, 1)["outcome"] == "placed"
    listing = ann("market", "sell", ids[4], 2)["listing"]

    assert len(ben("mint")["cards"]) == 7
    assert any(ben("ladder", "play", "--auto")["result"] == "win" for _ in range(8))
    assert [card["id"] for card in ben("market", "buy", listing)["cards"]] == [ids[4]]
    assert ann("balance")["coin"] == "2"
    assert [sale["number"] for sale in ann("market", "history")["history"]] == [listing]


@contextmanager
def served(testnet):
    testnet.keyfile("gas", 10**19)
    options = ("--account", "host", "--relayer", "gas", "--port", 0, "--json")
    server = testnet.start("serve", *options, "--client-budget", 10**9)
    try:
        links = json.loads(server.stdout.readline())
        client = SimpleNamespace(chain=testnet.node)
        yield SimpleNamespace(join_url=links["url"], client=client, host_url=links["host_url"])
    finally:
        server.terminate()
        testnet.output += "".join(server.communicate(timeout=60))
    assert server.returncode == 0


def test_serve_relays_a_guest_and_the_host(testnet, record):
    with served(testnet) as backend:
        api = Api(backend, guest(1))
        card, *_ = api.revealed(api.act("open_box"))
        cell = {"column": 5, "row": 5, "occupant": None, "season": "fire"}
        assert api.act("place", card=card["id"], **cell)["move"]["outcome"] == "placed"
        assert api.act("sell", card=card["id"], price="1")["deal"]

        api.http.headers["Authorization"] = f"Bearer {backend.host_url.partition('=')[2]}"
        assert api.post("host/close-round", None, wait=25)["state"] == "done"
        assert api.address in [line["player"] for line in api.get("map/leaderboard")["standings"]]


def test_full_batch_of_new_guests_is_relayed_and_the_keeper_reveals_it(testnet, record):
    game, node = Client(testnet.node, read_record(record)), testnet.node
    with served(testnet) as backend, ThreadPoolExecutor(4) as pool:
        guests = [Api(backend, guest(100 + number)) for number in range(FULL_BATCH)]
        signed = list(
            pool.map(lambda g: g.signed(g.prepare("open_box").json()["typed_data"]), guests)
        )
        # With its key out of ether, the relayer can only queue them.
        relayer = json.loads((testnet.folder / "ape/accounts/gas.json").read_text())["address"]
        node.rpc("hardhat_setBalance", f"0x{relayer}", "0x0")
        node.wait_for_block(node.block_number() + 8)
        jobs = list(pool.map(lambda request: guests[0].post("relay", request)["id"], signed))
        node.rpc("hardhat_setBalance", f"0x{relayer}", hex(10**19))

        outcomes = [guests[0].get(f"relay/{job}", wait=25) for job in jobs]
        assert {outcome["state"] for outcome in outcomes} == {"done"}
        batches = Counter(outcome["transaction"] for outcome in outcomes)
        ((batch, moves),) = batches.most_common(1)
        limit, half_a_block = int(node.transaction(batch)["gas"], 16), node.gas.block_limit // 2
        assert 2**24 < limit <= half_a_block
        assert moves == FULL_BATCH or limit + limit // moves > half_a_block
        for api, outcome in zip(guests, outcomes, strict=True):
            assert len(api.revealed(outcome)) == 7
    assert game.supply().waiting == []


def test_deploy_again_needs_no_account_and_doctor_passes(testnet, record):
    assert testnet.json("deploy")["already_deployed"]
    report = testnet.json("doctor", "--deployment", record)
    assert {check["status"] for check in report["checks"]} == {"ok"}
