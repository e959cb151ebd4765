"""A whole game on drand: the commands, and the calls that a keeper sends."""

import json
import time
from hashlib import sha256

import pytest

from offchain.chain.client import Client
from offchain.chain.deployment.record import record_path
from offchain.chain.game import drand, entropy
from offchain.chain.game.drand import URLS_VARIABLE, words_of
from offchain.chain.game.entropy import Status
from offchain.config.settings import EVMNET
from offchain.rules import draw, reveal
from offchain.rules.designs import Design
from offchain.services.keeper import Keeper
from tests.support import relay as relaying
from tests.support.beacon import Relay, answering, drand_settings, serving, serving_beacon
from tests.support.chain import pass_time
from tools.staging.beacon_key import beacon_of, sign

ONE_A_LEVEL = [Design(f"Level {n}", n, (n, 1, 1, 1)) for n in (1, 2)]


@pytest.fixture(autouse=True)
def relay(monkeypatch):
    """Every test has it, so that none can reach a public relay."""
    monkeypatch.setattr(drand, "RETRY_PAUSE", 0.01)
    with serving_beacon() as running:
        yield running


@pytest.fixture
def client(new_game):
    return new_game(ONE_A_LEVEL, **drand_settings())


def calls_for(client, tickets):
    polls = client.chain.poll("the signatures")
    return next(calls for _ in polls if (calls := client.entropy.unlocking_calls(tickets)))


def test_deploy_mint_and_burn_work_past_a_lying_relay(run, game, tmp_path):
    settings, catalog = tmp_path / "drand.json", tmp_path / "catalog.csv"
    settings.write_text(json.dumps(drand_settings()))
    catalog.write_text("title,level,top,right,bottom,left\nOne,1,1,1,1,1\nTwo,2,2,2,2,2\n")
    liar = Relay(signer=lambda number: sign(number, secret=5))
    with serving(liar, Relay()):
        deployed = run.json("deploy", "--settings", settings, "--catalog", catalog, "--fresh")
        box = run.json("mint")["cards"]
        [better] = run.json("burn", *(card["id"] for card in box[:3]), "--yes")["cards"]
    assert (len(box), better["level"], len(liar.asked)) == (7, 2, 2)
    assert "BlockhashEntropy" not in deployed["contracts"]
    assert "127.0.0.1" not in record_path(game.chain).read_text() + json.dumps(deployed)

    client = Client.join(game.chain)
    first, _ = client.entropy.contract.history("RoundVerified")
    value = int.from_bytes(sha256(bytes.fromhex(sign(first["round"]))).digest())
    seed = draw.seed_of(value, deployed["contracts"]["Cards"], 1)
    rolls = reveal.fresh(reveal.level_pool(client.catalog(), 1), seed, 7)
    assert [(c["element"], c["power"]) for c in box] == [(r.element, r.power) for r in rolls]


def test_requests_close_in_time_share_one_verification(run, client, relay, alice, bob, carol):
    ticket = client.entropy.contract.read("nextTicket") + 20
    client.chain.rpc("evm_mine", EVMNET.time_of(ticket) - 89)
    assert {client.request_box(player).ticket for player in (alice, bob, carol)} == {ticket}
    assert len(run.json("reveal", "--all")["cards"]) == 21
    assert len(client.entropy.contract.history("RoundVerified")) == len(relay.asked) == 1


def test_mint_without_a_relay_says_why_and_is_finished_later(run, client, relay, monkeypatch):
    monkeypatch.setattr(entropy, "PATIENCE", -1000)
    relay.fault = answering(status=503)
    line = run.error("mint")
    assert f"{relay.url} answered HTTP 503. Nothing is lost" in line
    assert URLS_VARIABLE in line
    [request] = client.holdings().waiting

    relay.fault = None
    pass_time(client.chain, 365 * 86400)
    cards = run.json("mint")["cards"]
    assert [card["id"] for card in cards] == request.ids
    assert not any(card.faded for card in client.cards(request.ids))


def test_mint_on_a_chain_far_ahead_of_the_beacon_stops_at_once(run, client, relay):
    relay.clock = time.time
    pass_time(client.chain, 7 * 86400)
    assert "the chain's clock is ahead" in run.error("mint")


def test_wait_outlasts_a_relay_that_is_late(client, relay, alice):
    request = client.request_box(alice)
    pass_time(client.chain, 90)
    client.chain.timeout = 10**6
    relay.clock = lambda: client.chain.now() if len(relay.asked) > 2 else 0
    assert len(client.reveal(alice, [request])) == 7
    assert len(relay.asked) == 3


def test_wait_ends_for_free_when_somebody_else_submits(client, relay, alice, bob):
    ticket = client.request_box(alice).ticket

    def bob_is_quicker(handler):
        client.send(bob, client.entropy.submit_call(ticket, words_of(sign(ticket))))
        handler.answer(425)

    relay.fault, client.chain.timeout = bob_is_quicker, 10**6
    nonce = client.chain.nonce(alice.address)
    client.entropy.wait_for([ticket], alice)
    assert client.entropy.read(ticket)[0] == Status.READY
    assert client.chain.nonce(alice.address) == nonce


def test_keeper_gets_one_call_for_each_round_that_is_due(client, relay, alice, bob, carol):
    pass_time(client.chain, 86400)  # Real time may have run ahead of a rewound chain.
    early = client.request_box(alice).ticket
    assert client.entropy.unlocking_calls([early]) == relay.asked == []

    pass_time(client.chain, 90)
    tickets = [early, early, client.request_box(bob).ticket]
    relay.fault = answering(status=500)
    for _ in client.chain.poll("the failure"):
        assert client.entropy.unlocking_calls(tickets) == []
        if client.entropy.trouble:
            break
    assert "answered HTTP 500" in client.entropy.trouble

    relay.fault = None
    [call] = calls_for(client, tickets)
    client.send(carol, call)
    assert [client.entropy.read(t)[0] for t in tickets[1:]] == [Status.READY, Status.PENDING]
    assert (client.entropy.unlocking_calls(tickets), client.entropy.trouble) == ([], None)


def test_keeper_submits_the_round_and_reveals_for_everybody(client, tmp_path, alice, bob):
    tickets = {client.request_box(player).ticket for player in (alice, bob)}
    pass_time(client.chain, 90)
    relayer = relaying.Relay(client, tmp_path)
    keeper = Keeper(client, relayer.sender)
    for _ in client.chain.poll("the keeper"):
        keeper.step()
        relayer.drain()
        if not client.supply().waiting:
            break
    assert len(client.supply().cards) == 14
    assert {e["round"] for e in client.entropy.contract.history("RoundVerified")} == tickets


def test_ladder_deal_is_unlocked_and_does_not_expire(client, alice):
    ladder = client.ladder
    deal = ladder.deal(alice)
    assert client.entropy.read(deal.ticket)[0] == Status.READY
    pass_time(client.chain, 365 * 86400)
    assert ladder.resume_or_deal(alice) == deal


def test_default_beacon_takes_real_signatures_through_a_relay(new_game, shared_data):
    real = json.loads(shared_data("drand-evmnet.json").read_text())["signatures"]
    rounds = [int(name) for name in real]
    client = new_game(ONE_A_LEVEL, entropy="drand")
    assert client.entropy.beacon != beacon_of()
    with serving(Relay(beacon=EVMNET), Relay(beacon=EVMNET, signer=lambda n: real[str(n)])):
        client.entropy.wait_for(rounds)
    assert [client.entropy.read(number)[0] for number in rounds] == [Status.READY] * 5
