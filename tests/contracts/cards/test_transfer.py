import pytest

from offchain.chain.evm.abi import ZERO_ADDRESS
from tests.support.cards import give_box
from tests.support.chain import refused


@pytest.fixture
def cards(game, alice):
    give_box(game, alice)
    return game.contract("Cards")


def test_an_approval_serves_once_and_does_not_return_with_the_card(game, cards, alice, bob, carol):
    receipt = game.send(alice, cards.call("approve", bob.address, 11))
    [event] = cards.events(receipt.logs, "Approval")
    assert event.values == {"owner": alice.address, "approved": bob.address, "tokenId": 11}
    assert [cards.read("getApproved", n) for n in (11, 12)] == [bob.address, ZERO_ADDRESS]
    take = cards.call("transferFrom", alice.address, carol.address, 11)
    game.send(bob, take)
    assert cards.read("getApproved", 11) == ZERO_ADDRESS
    game.transfer(carol, alice, 11)
    with refused("ERC721InsufficientApproval"):
        game.send(bob, take)
    game.send(alice, cards.call("approve", bob.address, 11))
    game.send(bob, take)
    assert game.card(11).transfers == 3


def test_only_the_owner_or_an_operator_approves(game, cards, alice, bob, carol):
    with refused("ERC721InvalidApprover"):
        game.send(bob, cards.call("approve", carol.address, 11))
    game.send(alice, cards.call("setApprovalForAll", bob.address, True))
    game.send(bob, cards.call("approve", carol.address, 11))
    assert cards.read("getApproved", 11) == carol.address
    game.send(alice, cards.call("approve", ZERO_ADDRESS, 11))
    assert cards.read("getApproved", 11) == ZERO_ADDRESS


def test_bad_transfers_are_refused(game, cards, harness, alice, bob):
    with refused("ERC721IncorrectOwner"):
        game.send(alice, cards.call("transferFrom", bob.address, alice.address, 11))
    for receiver in (ZERO_ADDRESS, harness("Puppet").address):
        with refused("ERC721InvalidReceiver"):
            game.transfer(alice, receiver, 11)


def test_ids_between_cards_and_of_waiting_requests_do_not_exist(game, cards, bob):
    game.request_box(bob)
    for card_id in (0, 10, 18, 19, 20, 21, 2**256 - 1):
        for function in ("ownerOf", "tokenURI", "getApproved"):
            with refused("ERC721NonexistentToken", tokenId=card_id):
                cards.read(function, card_id)
