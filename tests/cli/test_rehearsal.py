"""A testnet from start to finish: real processes, keyfile accounts, and an unreliable RPC."""

import json
import shutil
from types import SimpleNamespace

import pytest

from offchain.chain.record import read_record, record_path
from tests.support.rehearsal import MAX_LOG_RANGE, SEPOLIA, rehearsal
from tests.support.relay import guest
from tests.support.web import Api

# One design of level 1, so that every box holds three of a kind.
CATALOG = "title,level,top,right,bottom,left\nEgg,1,1,2,3,4\nChick,2,2,3,4,5\n"


@pytest.fixture(scope="module")
def testnet(tmp_path_factory):
    with rehearsal(tmp_path_factory.mktemp("rehearsal"), drop_every=41) as testnet:
        yield testnet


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
    host, catalog = testnet.keyfile("host"), testnet.folder / "catalog.csv"
    catalog.write_text(CATALOG)
    deploy = ("deploy", "--account", "host", "--catalog", catalog)
    assert "Cost:     about 0." in deploy_until_killed(testnet, deploy, 3, delivered=True)
    assert "Resuming after 2 steps" in deploy_until_killed(testnet, deploy, 8, delivered=False)
    document = testnet.json(*deploy, network=f"ethereum:sepolia:{testnet.url}")

    deployment = read_record(record_path(testnet.node))
    assert (document["chain_id"], document["settings"]["round_length"]) == (SEPOLIA, 7 * 86400)
    assert testnet.node.nonce(host.address) == len(deployment.plan())
    return shutil.copy(document["record"], testnet.folder / "shared.json")


@pytest.fixture(scope="module")
def play(testnet, record):
    """Runs a command as a second player, who has only the shared record."""
    testnet.keyfile("guest")
    options = ("--account", "guest", "--deployment", record)
    return lambda *words: testnet.json(*words, *options, home=testnet.folder / "guest")


def test_guest_mints_duels_burns_and_places(testnet, play):
    ids = [card["id"] for card in play("mint")["cards"]]
    assert len(ids) == 7
    assert play("ladder", "play", "--auto")["level"] == 1
    assert [card["title"] for card in play("burn", *ids[:3])["cards"]] == ["Chick"]
    assert play("place", ids[3], 2, 1)["outcome"] == "placed"

    assert testnet.node.block_number() > 2 * MAX_LOG_RANGE
    assert testnet.proxy.dropped > 5
    assert (testnet.proxy.hidden, testnet.leaks()) == ([], [])


def test_serve_indexes_relays_and_reveals(testnet, record):
    testnet.keyfile("gas")
    options = ("--account", "host", "--relayer", "gas", "--port", 0, "--json")
    server = testnet.start("serve", *options)
    try:
        links = json.loads(server.stdout.readline())
        backend = SimpleNamespace(join_url=links["url"], client=SimpleNamespace(chain=testnet.node))
        api = Api(backend, guest(1))
        card, *_ = api.revealed(api.act("open_box"))
        cell = {"column": 5, "row": 5, "occupant": None, "season": "fire"}
        assert api.act("place", card=card["id"], **cell)["move"]["outcome"] == "placed"

        api.http.headers["Authorization"] = f"Bearer {links['host_url'].partition('=')[2]}"
        assert api.post("host/close-round", None, wait=25)["state"] == "done"
        assert api.address in [line["player"] for line in api.get("map/leaderboard")["standings"]]
    finally:
        server.terminate()
        testnet.output += "".join(server.communicate(timeout=60))
    assert (server.returncode, testnet.proxy.hidden, testnet.leaks()) == (0, [], [])


def test_deploy_again_needs_no_account_and_doctor_passes(testnet, record):
    assert testnet.json("deploy")["already_deployed"]
    report = testnet.json("doctor", "--deployment", record)
    assert {check["status"] for check in report["checks"]} == {"ok"}
    assert testnet.leaks() == []
