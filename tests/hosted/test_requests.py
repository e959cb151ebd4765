"""What commands and the server ask of the RPC must not grow with the game."""

import sqlite3
from contextlib import suppress

import pytest

from offchain.chain.evm import logs
from offchain.chain.evm.logs import LogReader
from offchain.chain.evm.rpc import RpcError
from offchain.services.index import indexer
from offchain.services.index.indexer import Indexer
from offchain.services.index.tables import open_database
from tests.support.chain import rewinding
from tests.support.web import Api, served
from tools.rehearsal.crowd import add_sellers
from tools.rehearsal.proxy import SPENT_QUOTA


def requests_of(testnet, action):
    testnet.proxy.asked.clear()
    result = action()
    return result, testnet.proxy.asked.total()


@pytest.fixture
def fight(testnet, direct, boxed):
    """Makes one more battle."""
    holder, attacker, cells = testnet.key(), testnet.key(), iter(range(7))
    hands = boxed(holder), boxed(attacker)

    def once():
        cell = next(cells)
        for key, hand in zip((holder, attacker), hands, strict=True):
            direct.territory.place(key, hand[cell], cell, 0)

    return once


@pytest.mark.parametrize("cap", [5, 10, 37])
def test_widest_range_is_found_exactly(testnet, cap):
    testnet.node.rpc("anvil_mine", 400)
    testnet.proxy.max_log_range = cap
    reader = LogReader(testnet.chain.rpc, ["0x" + "11" * 20])
    _, asked = requests_of(testnet, lambda: reader.between(1, 400))
    assert reader.span in (cap, cap + 1)  # The refused width is tried again now and then.
    assert asked <= 400 / cap * 1.04 + 10


def test_repeated_log_reads_only_new_blocks(testnet, run, fight):
    fight()
    testnet.node.rpc("anvil_mine", 600)
    assert requests_of(testnet, lambda: run.json("log")["total"])[1] > 60
    fight()
    total, asked = requests_of(testnet, lambda: run.json("log")["total"])
    assert (total, asked <= 30) == (2, True)
    assert requests_of(testnet, lambda: run.json("market", "history"))[1] <= 30


def test_first_scan_shows_progress_and_resumes(testnet, run, fight, monkeypatch):
    monkeypatch.setattr(logs, "_QUIET_SECONDS", 0)
    fight()
    testnet.node.rpc("anvil_mine", 600)
    proxy = testnet.proxy
    proxy.intercept = lambda m, params: SPENT_QUOTA if proxy.asked["eth_getLogs"] > 50 else None
    stopped = run("log").stderr
    assert "Reading the game's history: " in stopped
    assert "quota" in stopped.splitlines()[-1]

    proxy.intercept = lambda method, params: None
    total, asked = requests_of(testnet, lambda: run.json("log")["total"])
    assert (total, asked < 50) == (1, True)


def test_history_forgets_a_battle_that_a_reorg_undid(testnet, run, fight):
    fight()
    testnet.node.rpc("anvil_mine", 30)
    assert run.json("log")["total"] == 1
    with rewinding(testnet.node):
        fight()
        testnet.node.rpc("anvil_mine", 30)
        assert run.json("log")["total"] == 2
    testnet.node.rpc("anvil_mine", 40)
    assert run.json("log")["total"] == 1


def test_newest_battle_is_shown_though_ranges_lose_their_last_block(testnet, run, fight):
    def short(method, params):
        if method == "eth_getLogs" and "toBlock" in params[0]:
            found = testnet.proxy.forward(method, params).get("result", [])
            return {"result": [log for log in found if log["blockNumber"] != params[0]["toBlock"]]}
        return None

    fight()
    testnet.proxy.intercept = short
    assert run.json("log")["total"] == 1


@pytest.mark.parametrize("fault", ["damaged", "newer"])
def test_unusable_history_file_is_read_afresh(testnet, run, fight, fault):
    fight()
    testnet.node.rpc("anvil_mine", 30)
    run.json("log")
    (path,) = testnet.home.glob("history/*.db")
    if fault == "damaged":
        path.write_text("not a database, " * 100)
    else:
        sqlite3.connect(path).executescript("PRAGMA user_version = 2; DROP TABLE logs;").close()
    assert run.json("log")["total"] == 1


def test_market_page_takes_few_requests_whatever_the_sellers(testnet, run, direct):
    add_sellers(direct, 60, unapproved=10)
    page, asked = requests_of(testnet, lambda: run.json("market"))
    assert (page["total"], len(page["deals"])) == (50, 20)
    assert asked <= 15


def test_unwatched_server_rests_within_its_budget(testnet, hosted, tmp_path):
    """One rest's worth of two-second blocks at a time, with a proof in each."""
    follower = Indexer(hosted(), open_database(tmp_path / "index.db"))
    follower.is_watched = lambda: False

    def rest():
        testnet.node.rpc("anvil_mine", round(indexer.REST_SECONDS / 2))
        follower._chain.steady._trusted_until = 0
        follower._proved_at -= 60
        follower.catch_up()

    for _ in range(3):
        rest()
    _, asked = requests_of(testnet, lambda: [rest() for _ in range(5)])
    assert asked / (5 * indexer.REST_SECONDS) <= 0.2
    assert follower.is_resting
    assert not follower.progress.is_behind


def test_resting_server_sleeps_and_is_current_once_asked(testnet, hosted, me, boxed):
    with served(hosted(), relayer=testnet.key()) as backend:
        for _ in testnet.node.poll("the server to rest"):
            if backend.indexer.is_resting and backend.keeper._round:
                break
        assert min(worker._interval() for worker in backend.workers) >= indexer.REST_SECONDS
        ids = boxed(me)
        backend.client.chain.steady._trusted_until = 0
        assert len(Api(backend).get("cards", owner=me.address)["items"]) == len(ids)


def test_server_names_a_spent_quota(testnet, hosted, me):
    with served(hosted()) as backend:
        api = Api(backend)
        testnet.proxy.intercept = lambda method, params: SPENT_QUOTA
        assert api.http.get(f"/api/players/{me.address}").json()["code"] == "quota"
        health = (api.http.get("/health") for _ in testnet.node.poll("the indexer to fail"))
        assert next(found for found in health if found.status_code == 503).json()["quota_spent"]


@pytest.mark.parametrize("faults", [2, 99])
def test_passing_fault_does_not_narrow_ranges_for_long(testnet, faults):
    testnet.node.rpc("anvil_mine", 400)
    reader = LogReader(testnet.chain.rpc, ["0x" + "11" * 20])
    reader.between(1, 200)
    errors = [{"error": {"code": -32603, "message": "internal error"}}] * faults
    testnet.proxy.intercept = lambda method, params: errors.pop() if errors else None
    with suppress(RpcError):
        reader.between(1, 10)
    errors.clear()
    reader.between(1, 400)
    assert requests_of(testnet, lambda: reader.between(1, 400))[1] <= 42


def test_watcher_who_arrives_as_the_index_goes_to_rest_keeps_it_awake(hosted, tmp_path):
    follower, answers = Indexer(hosted(), open_database(tmp_path / "index.db")), [False]
    follower.catch_up()
    follower.is_watched = lambda: answers.pop() if answers else True
    follower.catch_up()
    assert not follower.is_resting
