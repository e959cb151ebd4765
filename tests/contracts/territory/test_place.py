import pytest

from offchain.rules.battle import Fighter, Outcome
from offchain.rules.rounds import RoundTerms
from offchain.rules.territory import Battle
from tests.support.cards import give_box
from tests.support.chain import pass_time, refused
from tests.support.territory import table_with


def test_place_on_an_empty_cell_takes_it_and_tires_nobody(table, game, alice):
    first, second, *rest = give_box(game, alice)
    move = table.territory.place(alice, first.id, 7, 5)
    table.territory.place(alice, second.id, 0, 0)
    assert (move.outcome, move.player, move.round) == ("placed", alice.address, 1)
    assert table.territory.state().map.cards == {(7, 5): first, (0, 0): second}
    assert table.territory.hand(alice) == rest
    asked = [first.id, second.id, rest[0].id, 0, 2**200]
    assert table.territory.cells_of(asked) == {first.id: (7, 5), second.id: (0, 0)}
    assert table.territory.log() == []


def test_battle_is_logged_with_every_term_as_previewed(table, alice, bob, carol):
    defender = table.play(bob, (3, 2), "grass", 4).card
    table.play(alice, (3, 1), "fire", 2)
    table.play(bob, (4, 2), "fire", 6)
    table.play(carol, (3, 3), power=9)
    table.play(alice, (2, 2), "water", 1)
    table.play(alice, (2, 1), power=9)  # Diagonal.
    card = table.card(alice, "fire", 3)

    preview = table.territory.preview(alice, card, 3, 2)
    move = table.territory.place(alice, card, 3, 2)

    outcome = Outcome(10.5, 10, True, 2, 3, multiplier=1.5, attacker_bonus=2, defender_bonus=0)
    expected = Battle(Fighter("fire", 3, 3), Fighter("grass", 4, 6), "fire", outcome)
    assert preview.move.battle == move.battle == expected
    assert (move.defender, move.defender_card) == (bob.address, defender)
    assert table.territory.log() == [move]


def test_beaten_defender_returns_to_hand_and_can_be_placed_again(table, game, alice, bob):
    defender = table.play(bob, (0, 0), "water", 4).card
    attacker = table.play(alice, (0, 0), "grass", 3).card  # 4.5 to 4.
    assert table.ids() == {(0, 0): attacker}
    assert [card.power for card in game.cards([attacker, defender])] == [2, 3]
    table.territory.place(bob, defender, 1, 0)
    assert table.territory.cells_of([defender]) == {defender: (1, 0)}


@pytest.mark.parametrize(("power", "after"), [(6, 5), (1, 1)])
def test_tie_leaves_the_map_and_tires_both_down_to_one(table, game, alice, bob, power, after):
    defender = table.play(bob, (0, 0), power=power).card
    move = table.play(alice, (0, 0), power=power)
    assert move.outcome == "lost"
    assert table.ids() == {(0, 0): defender}
    assert [card.power for card in game.cards([move.card, defender])] == [after, after]


def test_support_stops_at_every_corner_and_edge(table, host, alice, bob):
    table.territory.close_round(host)
    table.territory.open_round(host, RoundTerms(columns=3, rows=3))
    cells = [(column, row) for row in range(3) for column in range(3)]
    for power, cell in enumerate(cells, start=1):
        table.play(bob, cell, power=power)
    card = table.card(alice)
    battles = [table.territory.preview(alice, card, *cell).move.battle for cell in cells]
    assert [battle.defender.support for battle in battles] == [6, 9, 8, 13, 20, 17, 12, 21, 14]


def test_transfer_hands_the_cell_over_and_burn_empties_it(table, game, alice, bob):
    card = table.play(alice, (1, 1)).card
    game.transfer(alice, bob, card)
    assert table.ranks() == {bob.address: (1, 1)}
    with refused("AlreadyPlaced", id=card):
        table.territory.place(bob, card, 2, 2)

    table.burn(bob, card)
    assert table.ids() == table.ranks() == table.territory.cells_of([card]) == {}
    assert table.play(alice, (1, 1)).outcome == "placed"


def test_illegal_placements_are_refused_by_name(table, game, alice, bob):
    placed, card = table.play(alice, (0, 0)).card, table.card(alice)
    game.send(alice, game.contract("Cards").call("approve", bob.address, card))
    for name, player, card_id, cell, seen in [
        ("OffMap", alice, card, (8, 0), None),
        ("OffMap", alice, card, (0, 6), None),
        ("UnknownCard", alice, 2**200, (1, 0), None),
        ("NotCardOwner", bob, card, (1, 0), None),
        ("AlreadyPlaced", alice, placed, (1, 0), None),
        ("OwnCell", alice, card, (0, 0), placed),
    ]:
        with refused(name):
            game.send(player, table.territory.place_call(card_id, *cell, seen, "fire"))
        with refused(name):
            table.territory.preview(player, card_id, *cell)


def test_placement_is_refused_once_its_occupant_or_season_has_changed(table, game, alice, bob):
    card = table.card(alice)
    on_empty = table.territory.preview(alice, card, 0, 0).call
    occupant = table.play(bob, (0, 0)).card
    with refused("StaleOccupant", seen=0, occupant=occupant):
        game.send(alice, on_empty)

    attack = table.territory.preview(alice, card, 0, 0).call
    game.seasons.advance(bob)
    with refused("StaleSeason", seen=0, season=1):
        game.send(alice, attack)
    table.burn(bob, occupant)
    with refused("StaleOccupant", seen=occupant, occupant=0):
        game.send(alice, attack)


def test_cool_down_holds_back_only_the_player_who_placed(new_game, alice, bob):
    table = table_with(new_game, placing_cooldown=600)
    table.play(alice, (0, 0))
    assert table.play(bob, (0, 0), power=2).outcome == "lost"
    for player in (alice, bob):
        with refused("PlacingCoolingDown", readyAt=table.territory.ready_at(player)):
            table.play(player, (1, 0))
    pass_time(table.game.chain, 600)
    assert table.play(alice, (1, 0)).outcome == "placed"


def test_without_hopeless_attacks_power_one_may_only_start_a_win(new_game, alice, bob):
    table = table_with(new_game, hopeless_attacks=False)
    table.play(bob, (0, 0), "grass", 4)
    with refused("HopelessAttack"):
        table.play(alice, (0, 0), "grass", 1)
    assert table.play(alice, (0, 0), "grass", 2).outcome == "lost"
    assert table.play(alice, (0, 0), "fire", 1).outcome == "won"
