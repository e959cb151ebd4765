import json
from hashlib import sha256

import pytest
from py_ecc.optimized_bn128 import field_modulus

from offchain.chain.evm.contract import Call, Contract
from offchain.chain.game.drand import words_of
from offchain.chain.game.entropy import Status
from offchain.chain.releases.checkout import artifact
from offchain.config.settings import EVMNET
from tests.support.chain import mine, pass_time, refused
from tools.staging.beacon_key import beacon_of, sign

PENDING = [Status.PENDING, bytes(32)]


@pytest.fixture
def source(game):
    def make(beacon=EVMNET, margin=60, **changes):
        beacon, code = beacon.model_copy(update=changes), artifact("DrandEntropy")
        arguments = (words_of(beacon.public_key), beacon.genesis, beacon.period, margin)
        created = game.send(None, Call.creating(code, *arguments)).created
        return Contract(code, created, game.chain.rpc)

    return make


@pytest.fixture
def published(shared_data):
    return json.loads(shared_data("drand-evmnet.json").read_text())


def submit(game, contract, number, signature=None, sender=None):
    return game.send(sender, contract.call("submit", number, words_of(signature or sign(number))))


def test_default_beacon_is_the_published_evmnet(source, published):
    assert EVMNET.model_dump().items() <= published.items()
    assert source().read("publicKey") == words_of(published["public_key"])


def test_real_signatures_from_anybody_make_their_rounds_ready(game, source, published, bob):
    evmnet = source()
    assert len(published["signatures"]) == 5
    for name, signature in reversed(published["signatures"].items()):
        number, value = int(name), sha256(bytes.fromhex(signature)).digest()
        assert evmnet.read("read", number) == PENDING
        [event] = evmnet.events(submit(game, evmnet, number, signature, bob).logs)
        assert (event.name, event.values) == ("RoundVerified", {"round": number, "value": value})
        assert evmnet.read("read", number) == [Status.READY, value]
    assert evmnet.read("newestRound") == 10_000_000


def test_real_signature_is_refused_for_another_round_or_key(game, source, published):
    for contract, number in ((source(), 2), (source(beacon_of()), 1)):
        with refused("InvalidRoundSignature", round=number):
            submit(game, contract, number, published["signatures"]["1"])


def test_no_other_spelling_of_a_signature_gives_another_value(game, source):
    contract, p = source(beacon_of()), field_modulus
    x, y = words_of(sign(7))
    for other in ([x + p, y], [x, y + p], [x, p - y], [y, x], [x, y + 1], [0, 0], [1, 2]):
        with refused("InvalidRoundSignature", round=7):
            game.send(None, contract.call("submit", 7, other))
    assert contract.read("verifies", 7, [x, y])
    assert contract.read("read", 7) == PENDING


def test_second_submission_is_cheap_and_changes_nothing(game, source):
    contract = source(beacon_of())
    submit(game, contract, 7)
    before = contract.read("read", 7)
    for signature in (sign(7), sign(8)):
        again = submit(game, contract, 7, signature)
        assert (again.logs, contract.read("read", 7)) == ([], before)
        assert again.gas_used < 30_000


def test_round_never_expires(game, source):
    contract = source(beacon_of())
    ticket = contract.read("nextTicket")
    pass_time(game.chain, 10 * 365 * 86400)
    assert contract.read("read", ticket) == PENDING
    submit(game, contract, ticket)
    mine(game.chain)
    assert contract.read("read", ticket)[0] == Status.READY


@pytest.mark.parametrize(("period", "margin", "span"), [(3, 60, 30), (7, 12, 35), (30, 180, 30)])
def test_ticket_is_the_first_shared_round_past_the_margin(game, source, period, margin, span):
    beacon = EVMNET.model_copy(update={"period": period})
    contract, start = source(beacon, margin), game.chain.now()
    asking = contract.call("nextTicket").as_request()
    tickets = {
        now: game.chain.rpc.number("eth_call", asking, "latest", {}, {"time": hex(now)})
        for now in range(start, start + span)
    }
    waits = [beacon.time_of(ticket) - now for now, ticket in tickets.items()]
    assert sorted(waits) == list(range(margin, margin + span))
    assert len(set(tickets.values())) <= 2


@pytest.mark.parametrize("ahead", [0, 1, 25])
def test_lagging_clock_gets_no_ticket_until_it_has_caught_up(game, source, ahead):
    contract = source(beacon_of())
    mine(game.chain)
    ticket = contract.read("nextTicket") + 20
    submit(game, contract, ticket - 1)
    game.chain.rpc("evm_mine", EVMNET.time_of(ticket) - 89)
    assert contract.read("nextTicket") == ticket

    submit(game, contract, ticket + ahead)
    with refused("ClockBehindBeacon", round=ticket):
        contract.read("nextTicket")
    game.chain.rpc("evm_mine", EVMNET.time_of(ticket + ahead) - 59)
    assert contract.read("nextTicket") > ticket + ahead


def test_beacon_that_cannot_work_is_refused_at_deployment(game, source):
    key = EVMNET.public_key
    for bad_key in ("0" * 256, key[64:128] + key[:64] + key[192:] + key[128:192]):
        with refused("InvalidBeaconKey"):
            source(public_key=bad_key)
    for schedule in ({"period": 0}, {"genesis": game.chain.now() + 3600}):
        with refused("InvalidBeaconSchedule", **schedule):
            source(**schedule)
