"""The helpers that other tests get their cards from."""

from tests.support.cards import give_card, give_rolled


def test_a_written_card_is_an_ordinary_card(game, alice, bob):
    card = give_card(game, alice, 1011, "grass", 9, gilded=True)
    assert (card.design, card.element, card.power, card.gilded) == (1011, "grass", 9, True)
    assert game.cards_of(alice) == [card]
    assert game.contract("Cards").read("balanceOf", alice.address) == 1
    game.transfer(alice, bob, card.id)
    assert game.card(card.id).owner == bob.address
    assert game.request_box(alice).number == 2


def test_steered_entropy_gives_the_wanted_card(game, alice):
    card = give_rolled(game, alice, design=104, element="water")
    assert (card.design, card.element, card.owner) == (104, "water", alice.address)
