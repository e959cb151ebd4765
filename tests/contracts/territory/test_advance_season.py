from offchain.chain.game.seasons import Evidence
from offchain.rules.designs import Design
from offchain.rules.elements import ELEMENTS
from tests.support.chain import refused
from tests.support.forwarding import forward

ONE_DESIGN = [Design("Only", 1, (1, 2, 3, 4))]


def test_anyone_advances_an_open_season_through_the_elements(game, alice):
    for counter, element in enumerate(["water", "grass", "fire"], start=1):
        season = game.seasons.advance(alice)
        assert (season.counter, season.element) == (counter, element)
        assert ELEMENTS[game.seasons.contract.read("element")] == element


def test_an_open_season_cools_down_even_for_the_host(new_game, host, alice):
    game = new_game(ONE_DESIGN, season_cooldown=600)
    start = game.chain.now() + 100
    game.chain.rpc("evm_setNextBlockTimestamp", start)
    game.seasons.advance(alice)
    game.chain.rpc("evm_mine", start + 599)
    with refused("SeasonCoolingDown", readyAt=start + 600):
        game.seasons.contract.read("advance", sender=host.address)
    game.chain.rpc("evm_setNextBlockTimestamp", start + 600)
    assert game.seasons.advance(alice).counter == 2


def test_only_the_host_advances_a_hosted_season(new_game, host, alice):
    game = new_game(ONE_DESIGN, season_source="host", season_cooldown=600)
    with refused("NotHost", caller=alice.address):
        game.seasons.advance(alice)
    assert [game.seasons.advance(host).counter for _ in range(2)] == [1, 2]


def test_forwarded_advance_is_judged_by_its_signer(new_game, host, alice):
    game = new_game(ONE_DESIGN, season_source="host")
    with refused("NotHost", caller=alice.address):
        forward(game, alice, game.seasons.advance_call())
    forward(game, host, game.seasons.advance_call())
    assert game.seasons.current().counter == 1


def test_forwarded_report_is_made_in_its_signers_name(new_game, host, alice):
    game = new_game(ONE_DESIGN, season_source="midnight")
    forward(game, host, game.seasons.set_reporter_call(alice.address))
    evidence = Evidence(b"a" * 32, 7, b"b" * 32, b"t" * 32)
    forward(game, alice, game.seasons.report_call(5, evidence))
    assert [(r.counter, r.reporter) for r in game.seasons.reports()] == [(5, alice.address)]
