"""The index, behind an RPC that leaves logs out."""

import pytest
import sqlalchemy as sql

from offchain.errors import GameError
from offchain.services.index import indexer, proof, tables
from offchain.services.index.indexer import Indexer
from offchain.services.index.queries import Paging, Queries
from tests.support.chain import rewinding
from tests.support.web import Api, served


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(indexer, "_PROOF_SECONDS", 0)
    monkeypatch.setattr("offchain.chain.evm.steady._SHORTEST_TRUST", 0)
    return tables.open_database(tmp_path / "index.db")


def leaving_out(testnet, block, times=1):
    """Ranges lose that block, as from a node that does not have it yet."""
    omissions = []

    def short(method, params):
        is_range = method == "eth_getLogs" and "toBlock" in params[0]
        if is_range and len(omissions) < times:
            first, last = (int(params[0][end], 16) for end in ("fromBlock", "toBlock"))
            if first <= block <= last < first + 10:
                omissions.append(block)
                found = testnet.proxy.forward(method, params)["result"]
                return {"result": [log for log in found if int(log["blockNumber"], 16) != block]}
        return None

    testnet.proxy.intercept = short
    return omissions


def owner_of(direct, database, card):
    return Queries(direct, database).cards_by_id([card])[0].owner


def test_newest_blocks_are_whole_through_a_lagging_pool(testnet, hosted, direct, database, boxed):
    keys = [testnet.key(), testnet.key()]
    card, *_ = boxed(keys[0])
    follower = Indexer(hosted(), database)
    follower.catch_up()
    testnet.proxy.lagging_share, undone = 0.4, []
    follower.listeners.append(lambda block, indexed: indexed is None and undone.append(block))
    for turn in range(8):
        block = direct.transfer(keys[turn % 2], keys[1 - turn % 2], card).block
        while follower.progress.indexed < block:
            follower.step()
        assert owner_of(direct, database, card) == keys[1 - turn % 2].address
    assert undone == []


@pytest.mark.parametrize("move", ["transfer", "listing", "battle", "request"])
def test_range_that_lacks_a_block_is_noticed_and_read_again(
    testnet, hosted, direct, database, me, boxed, move, tmp_path
):
    other = testnet.key()
    ids, theirs = boxed(me), boxed(other)
    strongest = max(direct.cards(theirs), key=lambda card: card.power)
    direct.territory.place(other, strongest.id, 0, 0)
    follower = Indexer(hosted(), database)
    follower.catch_up()
    proved = follower.proved
    {
        "transfer": lambda: direct.transfer(me, other, ids[0]),
        "listing": lambda: direct.market.sell(me, ids[0], 5),
        "battle": lambda: direct.territory.place(me, ids[0], 0, 0),
        "request": lambda: direct.request_box(testnet.key()),
    }[move]()
    omissions = leaving_out(testnet, direct.chain.block_number())
    testnet.node.rpc("anvil_mine", 12)
    undone_to = []
    follower.listeners.append(lambda block, found: found is None and undone_to.append(block))

    follower.catch_up()
    assert (len(omissions), undone_to, follower.flaw) == (1, [proved], None)
    assert follower.proved == direct.chain.block_number()
    battles = Queries(direct, database).history("battles", Paging()).items
    assert len(battles) == (move == "battle")


def test_event_for_a_row_that_was_left_out_heals_too(testnet, hosted, direct, database, me, boxed):
    card, *_ = boxed(me)
    leaving_out(testnet, direct.chain.block_number())
    direct.transfer(me, (other := testnet.key()), card)
    testnet.node.rpc("anvil_mine", 12)
    Indexer(hosted(), database).catch_up()
    assert owner_of(direct, database, card) == other.address


def test_index_that_was_wrong_before_it_started_is_rebuilt(
    hosted, direct, database, me, boxed, testnet, monkeypatch
):
    monkeypatch.setattr(proof, "PAGE", 2)
    ids = [boxed(testnet.key()) for _ in range(4)] + [boxed(me)]
    Indexer(hosted(), database).catch_up()
    with database.begin() as connection:
        wrong = sql.update(tables.cards).where(tables.cards.c.id == ids[-1][0])
        connection.execute(wrong.values(owner=direct.deployment.deployer))

    follower = Indexer(hosted(), database)
    while follower.proved is None:
        follower.step()
    assert owner_of(direct, database, ids[-1][0]) == me.address


def test_rpc_that_always_leaves_a_block_out_fails_health(testnet, hosted, direct, database, me):
    leaving_out(testnet, direct.send(me, direct.contract("MysteryBox").call("open")).block, 99)
    testnet.node.rpc("anvil_mine", 12)
    with pytest.raises(GameError, match="still wrong after a rebuild: request 1"):
        Indexer(hosted(), database).catch_up()
    with served(hosted()) as backend:
        health = (Api(backend).http.get("/health") for _ in testnet.node.poll("a proof"))
        assert next(h for h in health if h.json()["failing"]).json()["failing"] == ["indexer"]


def test_reorg_of_the_newest_blocks_is_undone(testnet, hosted, direct, database, me, boxed):
    card, *_ = boxed(me)
    follower = Indexer(hosted(), database)
    follower.catch_up()
    with rewinding(testnet.node):
        direct.transfer(me, testnet.key(), card)
        follower.catch_up()
    testnet.node.rpc("anvil_mine", 2)
    follower.catch_up()
    assert owner_of(direct, database, card) == me.address
