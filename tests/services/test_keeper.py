from offchain.chain.game.entropy import Status
from offchain.services.keeper import Keeper
from tests.support.relay import Relay, guest


def run_keeper(keeper, relay):
    for _ in range(5):
        keeper.step()
        relay.drain()


def test_requests_from_before_it_started_are_revealed_in_one_batch(game, tmp_path):
    relay = Relay(game, tmp_path)
    for number in range(5):
        relay.submit(guest(number))
    relay.drain()

    run_keeper(Keeper(game, relay.sender), relay)
    supply = game.supply()
    assert (len(supply.cards), supply.waiting) == (35, [])
    assert game.chain.nonce(relay.key.address) == 2


def test_request_that_its_player_revealed_costs_the_keeper_nothing(game, tmp_path, alice):
    relay = Relay(game, tmp_path)
    keeper = Keeper(game, relay.sender)
    game.request_box(alice)
    keeper.step()
    game.reveal(alice)
    run_keeper(keeper, relay)
    assert (keeper.waiting, game.chain.nonce(relay.key.address)) == (0, 0)


def test_wanted_ticket_becomes_readable_and_then_mining_stops(game, tmp_path):
    relay = Relay(game, tmp_path)
    keeper = Keeper(game, relay.sender)
    ticket = game.entropy.contract.read("nextTicket")
    keeper.want([ticket])
    run_keeper(keeper, relay)
    assert game.entropy.read(ticket)[0] == Status.READY
    assert game.chain.block_number() == ticket + 1
