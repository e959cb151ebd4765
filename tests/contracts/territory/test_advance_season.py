from offchain.rules.designs import Design
from offchain.rules.elements import ELEMENTS
from tests.support.chain import refused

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
