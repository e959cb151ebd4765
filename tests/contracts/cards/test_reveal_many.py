from tests.support.cards import give_box


def test_a_batch_leaves_revealed_and_unmade_requests_alone(game, alice, bob):
    box, cards = give_box(game, alice), game.contract("Cards")
    receipt = game.send(bob, cards.call("revealMany", [1, 0, 2]))
    assert receipt.logs == []
    assert game.supply().cards == box
