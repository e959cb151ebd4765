"""The `midnight` source, from the indexer through the follower and the contract to a battle."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from offchain.chain.client import Client
from offchain.chain.deployment.record import record_path
from offchain.chain.deployment.run import deploy
from offchain.chain.evm import abi
from offchain.chain.evm.refusals import RefusedError
from offchain.config.settings import Settings
from offchain.errors import GameError
from offchain.services.midnight.follower import Follower
from offchain.services.midnight.indexer import IndexerError, MidnightIndexer
from tests.support.cards import give_card
from tests.support.chain import mine, refused, rewinding
from tests.support.commands import finish, start
from tests.support.midnight import ADDRESS, TOKEN, LoopbackIndexer, hanging, replying, state_of


@pytest.fixture(scope="module")
def midnight_deployment(node, deployment):
    with rewinding(node):
        yield deploy(node, settings=Settings(season_source="midnight"), fresh=True)
    deployment.save(record_path(node))


@pytest.fixture
def game(node, midnight_deployment):
    with rewinding(node):
        yield Client(node, midnight_deployment)


@pytest.fixture
def midnight():
    with LoopbackIndexer() as indexer:
        yield indexer


@pytest.fixture
def follower(game, midnight):
    def make(account=None, **options):
        return Follower(game, account, MidnightIndexer(midnight.url, ADDRESS, timeout=1), **options)

    return make


def reported(game):
    return [report.counter for report in game.seasons.reports()]


def test_report_logs_its_evidence_and_the_season(game, midnight, host):
    evidence = midnight.publish(2**64 - 2)
    report = game.seasons.report(host, 2**64 - 2, evidence)
    assert (report.evidence, report.reporter) == (evidence, host.address)
    events = game.seasons.contract.history("SeasonChanged", "ReporterChanged")
    assert [event.values for event in events] == [
        {"reporter": host.address},
        {"counter": 2**64 - 2},
    ]
    assert game.seasons.contract.read("element") == 2


def test_contract_refuses_strangers_repeats_and_going_back(game, midnight, host, alice):
    seasons, evidence = game.seasons, midnight.publish(5)
    seasons.report(host, 5, evidence)
    for value in (5, 4):
        with refused("StaleReport", reported=value, current=5):
            seasons.report(host, value, evidence)
    with refused("NotReporter", caller=alice.address):
        seasons.report(alice, 6, evidence)
    with refused("SeasonFollowsMidnight"):
        seasons.advance(host)
    with refused("NotHost"):
        seasons.set_reporter(alice, alice.address)
    with refused("ZeroReporter"):
        seasons.set_reporter(host, abi.ZERO_ADDRESS)


def test_replacement_may_lower_once_and_the_old_reporter_is_out(game, midnight, host, alice):
    seasons, evidence = game.seasons, midnight.publish(5)
    seasons.report(host, 2**64 - 1, evidence)
    seasons.set_reporter(host, alice.address)
    with refused("NotReporter"):
        seasons.report(host, 5, evidence)
    seasons.report(alice, 5, evidence)
    with refused("StaleReport"):
        seasons.report(alice, 4, evidence)


def test_open_counter_takes_no_report_or_reporter(node, deployment, midnight, host):
    seasons = Client(node, deployment).seasons
    with refused("SeasonIgnoresMidnight"):
        seasons.report(host, 1, midnight.publish(1))
    with refused("SeasonIgnoresMidnight"):
        seasons.set_reporter(host, host.address)
    with pytest.raises(GameError, match="does not follow Midnight"):
        seasons.reporter()


def test_follow_skips_to_the_latest_value_and_a_rerun_sends_nothing(run, game, midnight, host):
    for counter in (1, 2, 7):
        evidence = midnight.publish(counter)
    document = run.json("season", "follow", "--once", *midnight.options)
    assert (document["counter"], document["element"]) == (7, "water")
    assert document["reports"][0]["midnight"]["block_hash"] == evidence.block_hash.hex()
    nonce = game.chain.nonce(host.address)
    assert run.json("season", "follow", "--once", *midnight.options)["reports"] == []
    assert game.chain.nonce(host.address) == nonce


def test_follow_rides_out_every_trouble_and_says_each_once(game, midnight, follower):
    def lag():
        midnight.actions.pop()

    midnight.publish(1)
    busy = replying({"errors": [{"message": "busy"}]})
    steps = iter(
        [
            lambda: midnight.faults.append(hanging),
            lambda: midnight.faults.append(busy),
            lambda: midnight.faults.append(busy),
            lambda: midnight.faults.append(replying({"data": {"contractAction": None}})),
            midnight.stop,
            lambda: (midnight.start(), midnight.publish(state=state_of(2)[:-1])),
            lambda: midnight.publish(state=state_of(2).replace(b"v6", b"v9")),
            lambda: (midnight.publish(3), midnight.publish(5)),
            lag,
            lambda: midnight.publish(5),
        ]
    )
    notes, reports, pauses = [], [], []

    def sleep(seconds):
        pauses.append(seconds)
        next(steps)()

    with pytest.raises(StopIteration):
        follower().run(10, on_report=reports.append, on_note=notes.append, sleep=sleep)
    causes = ["no answer", "busy", "knows no contract", "cannot be reached", "truncated"]
    causes += ["unknown version v9", "Following again", "below the game's 5", "Following again"]
    assert all(cause in note for cause, note in zip(causes, notes, strict=True)), notes
    assert pauses == [10, 20, 40, 60, 60, 60, 60, 60, 10, 20, 10]
    assert [report.counter for report in reports] == reported(game) == [1, 5]


def test_restart_with_a_report_still_unmined_does_not_send_it_again(game, midnight, follower, host):
    chain, call = game.chain, game.seasons.report_call(3, midnight.publish(3))
    nonce = chain.nonce(host.address)
    chain.rpc("evm_setAutomine", False)
    with ThreadPoolExecutor() as pool:
        try:
            chain.broadcast(chain.sign(host, call))
            restarted = pool.submit(follower().poll)
            with pytest.raises(TimeoutError):
                restarted.result(0.3)
        finally:
            mine(chain)
            chain.rpc("evm_setAutomine", True)
    assert restarted.result() is None
    assert chain.nonce(host.address) == nonce + 1


def test_follower_overtaken_by_another_carries_on(game, midnight, follower):
    midnight.publish(3)
    answer = replying({"data": {"contractAction": midnight.actions[-1]}})
    midnight.faults.append(lambda handler: (follower().poll(), answer(handler)))
    assert Follower(game, None, MidnightIndexer(midnight.url, ADDRESS)).poll() is None
    assert reported(game) == [3]


def test_permission_to_lower_lapses_once_the_chains_agree(game, midnight, follower, host):
    game.seasons.report(host, 5, midnight.publish(5))
    game.seasons.set_reporter(host, host.address)
    following = follower(allow_lower=True)
    assert following.poll() is None
    midnight.publish(4)
    with pytest.raises(IndexerError, match="below the game's 5"):
        following.poll()


def test_follow_as_a_process_recovers_and_stops_cleanly(game, midnight, home):
    midnight.publish(2)
    midnight.faults.append(replying({"errors": [{"message": f"no {TOKEN}\x1b[2J"}]}))
    options = (*midnight.options, "--interval", 0.05, "--network", game.chain.rpc.url)
    process = start("memebeasts", "season", "follow", *options, home=home)
    try:
        lines = [process.stdout.readline(), process.stdout.readline(), process.stderr.readline()]
    finally:
        process.send_signal(signal.SIGTERM)
    assert "grass (counter 2)" in finish(process)
    assert "Reported counter 2, from Midnight block 100" in lines[1]
    assert "no ***?[2J" in lines[2]
    assert TOKEN not in "".join(lines)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--account", "TEST::1"), "The reporter is"),
        (("--address", "c0ffee"), "64 hexadecimal digits"),
        (("--once", "--address", "ab" * 32), "knows no contract"),
        (("--interval", "0"), "seconds above 0"),
        (("--timeout", "nan"), "seconds above 0"),
    ],
)
def test_follow_with_a_bad_option_names_it(run, midnight, options, cause):
    midnight.publish(1)
    assert cause in run.error("season", "follow", *midnight.options, *options)


def test_audit_names_what_is_false_in_each_report(run, game, midnight, host):
    assert "Nothing has been reported" in run.text("season", "audit", *midnight.options)
    for counter, evidence in [
        (1, midnight.publish(1)),
        (3, midnight.publish(2)),
        (4, replace(midnight.publish(4), block_hash=bytes(32))),
        (5, replace(midnight.publish(5), block_height=1)),
        (6, replace(midnight.publish(6), transaction_hash=bytes(32))),
        (7, replace(midnight.publish(7), contract_address=bytes(32))),
    ]:
        game.seasons.report(host, counter, evidence)
    result = run("season", "audit", *midnight.options)
    verdicts = [": confirmed", "counter at 2", "in block 102", "in block 103"]
    verdicts += ["knows no transaction", "another contract"]
    assert all(v in line for v, line in zip(verdicts, result.stdout.splitlines(), strict=True))
    assert result.exit_code == 1
    assert "does not confirm 5 of 6 reports" in result.stderr
    midnight.faults.append(replying(b"", 503))
    assert "HTTP 503" in run.error("season", "audit", *midnight.options)


def test_false_report_is_found_and_corrected_by_a_new_reporter(run, game, midnight, host, alice):
    game.seasons.report(host, 999, midnight.publish(4))
    audit = run("season", "audit", "--json", *midnight.options)
    assert audit.exit_code == 1
    assert json.loads(audit.stdout)["reports"][0]["confirmed"] is False

    assert run.json("season", "reporter") == {"reporter": host.address, "may_lower": False}
    assert "Cancelled" in run.error("season", "reporter", alice.address, input="n\n")
    assert "Only the host" in run.error("season", "reporter", "TEST::1", "--account", "TEST::1")
    named = run.json("season", "reporter", alice.address, "--yes")
    assert named == {"reporter": alice.address, "may_lower": True}

    follow = ("season", "follow", "--once", "--account", "TEST::1", *midnight.options)
    assert "false, pass --allow-lower" in run.error(*follow)
    assert run.json(*follow, "--allow-lower")["counter"] == 4
    assert run.json("season", "audit", "--last", 1, *midnight.options)["confirmed"] is True


def test_season_from_midnight_turns_a_lost_battle_into_a_won_one(run, game, midnight, alice, bob):
    territory = game.territory
    defender = give_card(game, bob, element="fire", power=4)
    attacker = give_card(game, alice, element="water", power=2)
    territory.place(bob, defender.id, 0, 0)
    seen_in_fire = territory.preview(alice, attacker.id, 0, 0).call
    with rewinding(game.chain):
        lost = territory.place(alice, attacker.id, 0, 0)
    assert (lost.outcome, lost.battle.outcome.attack, lost.battle.outcome.defence) == ("lost", 3, 6)

    midnight.publish(4)
    assert run.json("season", "follow", "--once", *midnight.options)["element"] == "water"

    with pytest.raises(RefusedError, match="season"):
        game.send(alice, seen_in_fire)
    won = territory.place(alice, attacker.id, 0, 0)
    assert (won.outcome, won.battle.outcome.attack, won.battle.outcome.defence) == ("won", 6, 4)
    assert list(territory.cells_of([attacker.id, defender.id])) == [attacker.id]
