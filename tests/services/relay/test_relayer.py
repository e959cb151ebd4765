from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from offchain.chain.evm.accounts import dev_key
from offchain.chain.game.forwarding import ForwardRequest
from offchain.services.relay import relayer
from offchain.services.relay.relayer import RelayRefusedError
from offchain.services.relay.sponsorship import ROOMY, Budgets
from tests.support.chain import refused
from tests.support.relay import Relay, guest

CURVE_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141


def reason(relay, request, origin="room"):
    with pytest.raises(RelayRefusedError) as caught:
        relay.relayer.submit(request, origin)
    return caught.value.reason


def test_guest_without_ether_gets_a_box(relay, game):
    job = relay.submit(guest(1))
    relay.drain()
    (event,) = game.contract("Cards").events(relay.queue.job(job.id).logs)
    assert [request.number for request in game.holdings(guest(1)).waiting] == [event["number"]]
    assert game.chain.balance(guest(1).address) == 0


def test_forged_requests_are_refused(relay):
    request = relay.signed(guest(1))
    r, s, v = request.signature[:32], request.signature[32:64], request.signature[64]
    mirrored = r + (CURVE_ORDER - int.from_bytes(s)).to_bytes(32) + bytes([55 - v])
    forgeries = [
        replace(request, sender=guest(2).address),
        replace(request, gas=request.gas + 1),
        *(replace(request, signature=bad) for bad in (b"", bytes(64) + b"\x1b", mirrored)),
    ]
    assert [reason(relay, forgery) for forgery in forgeries] == ["forged"] * 5


def test_same_request_again_is_the_same_job_and_runs_once(relay, game):
    request = relay.signed(guest(1), game.seasons.contract.call("advance"))
    with ThreadPoolExecutor(4) as pool:
        jobs = list(pool.map(lambda _: relay.relayer.submit(request, "room"), range(4)))
    relay.drain()
    assert relay.relayer.submit(request, "room").state == "done"
    relay.drain()
    assert len({job.id for job in jobs}) == game.seasons.current().counter == 1


def test_request_that_ran_elsewhere_is_refused_as_replayed(relay, game, host):
    request = relay.signed(guest(1), game.seasons.contract.call("advance"))
    game.send(host, relay.sender.forwarding.batch([request], host.address))
    assert reason(relay, request) == "replayed"


def test_expired_request_is_refused(relay, game):
    assert reason(relay, relay.signed(guest(1), deadline=game.chain.now() - 1)) == "expired"


def test_second_move_before_the_first_is_mined_is_refused(relay, game):
    relay.submit(guest(1))
    assert reason(relay, relay.signed(guest(1), game.seasons.contract.call("advance"))) == "pending"


def test_call_that_would_revert_is_refused_by_name_before_it_costs_anything(relay):
    second = relay.signed(guest(1), nonce=1)
    relay.submit(guest(1))
    relay.drain()
    with refused("BoxAlreadyOpened"):
        relay.relayer.submit(second, "room")
    assert relay.queue.unfinished() == 0


def test_only_players_moves_with_private_keys_are_sponsored(relay, game):
    good = relay.signed(guest(1))
    handover = game.seasons.contract.call("transferOwnership", guest(1).address)
    requests = [
        replace(good, to=guest(2).address),
        replace(good, to=handover.to, data=handover.data),
        replace(good, gas=10**7),
        replace(good, data=good.data + bytes(3000)),
        relay.signed(dev_key(0)),
    ]
    assert [reason(relay, request) for request in requests] == ["unsponsored"] * 5


def test_advance_is_not_sponsored_when_it_is_the_hosts(new_game, tmp_path):
    game = new_game(season_source="host")
    relay, call = Relay(game, tmp_path), game.seasons.contract.call("advance")
    request = replace(relay.signed(guest(1)), to=call.to, data=call.data)
    assert reason(relay, request) == "unsponsored"


@pytest.mark.parametrize(
    ("budget", "next_player", "next_origin"),
    [("per_address", 1, "elsewhere"), ("per_client", 2, "room"), ("daily", 2, "elsewhere")],
)
def test_each_budget_holds_across_a_restart(game, tmp_path, budget, next_player, next_origin):
    budgets = replace(Budgets(10**9, 10**9, 10**9), **{budget: 300_000})
    advance = game.seasons.contract.call("advance")
    relay = Relay(game, tmp_path, budgets)
    relay.submit(guest(1), advance)
    relay.drain()

    restarted = Relay(game, tmp_path, budgets)
    request = restarted.signed(guest(next_player), advance)
    assert reason(restarted, request, next_origin) == "over_budget"


def test_roomy_budgets_cover_thirty_guests_moving_every_five_seconds_for_an_hour():
    dear_move = ForwardRequest("", "", gas=1_500_000, nonce=0, deadline=0, data=bytes(500))
    one_guest = 720 * dear_move.total_gas
    assert one_guest <= ROOMY.per_address
    assert 30 * one_guest <= min(ROOMY.per_client, ROOMY.daily)


def test_retry_that_its_twin_overtakes_gets_the_job_and_no_refusal(relay, game, monkeypatch):
    request = relay.signed(guest(1))

    def twin_gets_in_first():
        monkeypatch.undo()
        relay.relayer.submit(request, "room")
        relay.drain()
        return game.chain.now()

    monkeypatch.setattr(game.chain, "now", twin_gets_in_first)
    assert relay.relayer.submit(request, "room").state == "done"


def test_a_late_index_does_not_take_a_nonce_back(relay, game, monkeypatch):
    monkeypatch.setattr(game.chain, "is_crowded", lambda: True)
    naming, first_block = game.territory.nickname_call("Ann"), game.chain.block_number() + 1
    for _ in range(2):
        relay.submit(guest(1), naming)
        relay.drain()
    first, _ = game.contract("Forwarder").history("ExecutedForwardRequest", first_block=first_block)
    relay.relayer.on_indexed(first.block, [("Forwarder", first)])
    assert relay.relayer.prepare(guest(1).address, naming).nonce == 2


def test_a_crowds_check_outlives_a_strangers_move_but_not_ones_own_or_its_second(
    relay, game, monkeypatch
):
    monkeypatch.setattr(game.chain, "is_crowded", lambda: True)
    clock, checks = SimpleNamespace(monotonic=lambda: 0.0), []
    monkeypatch.setattr(relayer, "time", clock)
    forwarding = relay.relayer.forwarding
    simulate = forwarding.simulate
    monkeypatch.setattr(forwarding, "simulate", lambda each: checks.append(each) or simulate(each))

    def prepared(player, name):
        request = relay.relayer.prepare(player.address, game.territory.nickname_call(name))
        return forwarding.sign(player, request)

    anns, twin = prepared(guest(1), "Ann"), prepared(guest(1), "Twin")
    bobs, cats = prepared(guest(2), "Bob"), prepared(guest(3), "Cat")
    relay.relayer.submit(anns, "room")
    relay.drain()
    assert reason(relay, twin) == "replayed"
    relay.relayer.submit(bobs, "room")
    assert bobs not in checks
    clock.monotonic = lambda: 1.0
    relay.relayer.submit(cats, "room")
    assert cats in checks
