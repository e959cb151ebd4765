import pytest

from offchain.rules.designs import Design
from offchain.rules.reveal import level_pool
from tests.support.cards import give_card, give_cards
from tests.support.chain import refused
from tests.support.reveals import mirrored


@pytest.mark.parametrize("level", [1, 9])
def test_three_alike_become_one_of_the_next_level(game, alice, level):
    design = 100 * level + 2
    ids = [*give_cards(game, alice, [design] * 2), give_card(game, alice, design, gilded=True).id]
    request = game.request_burn(alice, ids)
    assert game.cards_of(alice) == []
    assert game.reveal(alice) == mirrored(game, request, level_pool(game.catalog(), level + 1))
    with refused("UnknownCard", id=ids[0]):
        game.request_burn(alice, ids)


def test_each_bad_burn_is_refused_by_name(game, alice, bob):
    a, b, other, *top = give_cards(game, alice, [101, 101, 102, 1001, 1001, 1001])
    faded, bobs = give_card(game, alice, faded=True).id, give_card(game, bob).id
    game.send(bob, game.contract("Cards").call("setApprovalForAll", alice.address, True))
    for ids, error in [
        ([a, a, b], "DuplicateCard"),
        ([a, b, a], "DuplicateCard"),
        ([a, b, b], "DuplicateCard"),
        ([a, b, 999], "UnknownCard"),
        ([a, b, bobs], "NotCardOwner"),
        ([a, faded, b], "FadedCard"),
        ([a, other, b], "MixedDesigns"),
        ([a, b, other], "MixedDesigns"),
        (top, "TopLevel"),
    ]:
        with refused(error):
            game.request_burn(alice, ids)


def test_a_burn_towards_an_empty_level_is_refused(new_game, alice):
    game = new_game([Design("Only", 1, (1, 2, 3, 4))])
    with refused("EmptyLevel", level=2):
        game.request_burn(alice, give_cards(game, alice, [101] * 3))
