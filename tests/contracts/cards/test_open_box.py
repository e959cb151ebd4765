import pytest

from offchain.chain.evm.abi import ZERO_ADDRESS
from offchain.chain.evm.contract import Call
from offchain.chain.releases.checkout import artifact
from offchain.rules.designs import Design
from tests.support.cards import give_box
from tests.support.chain import refused

ONE_DESIGN = [Design("Only", 1, (1, 2, 3, 4))]


def test_a_second_box_is_refused(game, alice):
    game.request_box(alice)
    with refused("BoxAlreadyOpened", player=alice.address):
        game.request_box(alice)


def test_a_refill_is_ready_on_the_second(new_game, alice):
    game = new_game(ONE_DESIGN, box_refill=300, box_size=5)
    assert [card.id for card in give_box(game, alice)] == [11, 12, 13, 14, 15]
    ready = game.next_box_at(alice)
    game.chain.rpc("evm_mine", ready - 1)
    with refused("BoxRefilling", readyAt=ready):
        game.contract("MysteryBox").read("open", sender=alice.address)
    game.chain.rpc("evm_setNextBlockTimestamp", ready)
    give_box(game, alice)
    assert game.contract("Cards").read("balanceOf", alice.address) == 10


@pytest.mark.parametrize("size", [0, 4, 8])
def test_a_box_size_outside_five_to_seven_is_refused(game, size):
    with refused("InvalidBoxSize", size=size):
        game.send(None, Call.creating(artifact("MysteryBox"), ZERO_ADDRESS, ZERO_ADDRESS, size, 0))


def test_a_scan_gives_one_holders_part_of_one_page(game, alice, bob, carol):
    cards = game.contract("Cards")
    give_box(game, alice)
    game.request_box(bob)
    give_box(game, carol)
    game.transfer(alice, bob, 13)

    def scan(*arguments):
        words, waiting = cards.read("scan", *arguments)
        return [game.unpack(word).id for word in words], waiting

    assert scan(bob.address, 1, 500) == ([13], [2])
    assert scan(alice.address, 1, 2) == ([11, 12, 14, 15, 16, 17], [])
    assert scan(ZERO_ADDRESS, 2, 2) == (list(range(31, 38)), [2])
    assert scan(ZERO_ADDRESS, 2**32 - 1, 500) == scan(ZERO_ADDRESS, 1, 0) == ([], [])
    with refused("ScanTooLong", count=501):
        scan(bob.address, 1, 501)
