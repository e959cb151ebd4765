from collections import Counter
from random import Random
from statistics import mean

import pytest

from offchain.rules import opponent
from offchain.rules.duel import Game, IllegalMoveError, InvalidDuelError
from offchain.rules.position import Position
from tools.staging.games import random_hand
from tools.staging.rivals import scores_of

SIDE_VALUES = [(1, 2), (5, 6, 7), (1, 9, 10), range(1, 11)]


def game_after(moves, random):
    values = random.choice(SIDE_VALUES)
    game = Game.new([random_hand(random, values) for _ in range(2)], random.randrange(2))
    for _ in range(moves):
        game = game.play(*random.choice(game.legal_moves()))
    return game


def best_result(game, player):
    """1, 0 or -1 for the player under perfect play, by plain minimax on the specification."""
    if game.is_over:
        return 0 if game.winner is None else 1 if game.winner == player else -1
    results = [best_result(game.play(*move), player) for move in game.legal_moves()]
    return max(results) if game.turn == player else min(results)


def test_position_after_any_move_equals_the_game():
    random = Random(1)
    for _ in range(300):
        game = game_after(random.randrange(9), random)
        position = Position.of(game)
        assert sorted(position.moves()) == game.legal_moves()
        assert position.score() == game.score[game.turn]
        for move in position.moves():
            assert position.play(move) == Position.of(game.play(*move))


@pytest.mark.parametrize("moves", [5, 6, 7, 8])
def test_level_ten_with_four_cells_or_fewer_plays_perfectly(moves):
    random = Random(moves)
    for seed in range(40):
        game = game_after(moves, random)
        after = game.play(*opponent.choose(game, 10, seed))
        assert best_result(after, game.turn) == best_result(game, game.turn)


def test_level_one_over_small_seeds_picks_every_move_about_equally():
    game = game_after(0, Random(0))
    picked = Counter(opponent.choose(game, 1, seed) for seed in range(4500))
    assert set(picked) == set(game.legal_moves())
    assert 60 < min(picked.values()) <= max(picked.values()) < 140


def test_move_depends_on_the_position_and_not_on_how_it_was_reached():
    random = Random(2)
    for seed in range(100):
        game, level = game_after(random.randrange(9), random), seed % 10 + 1
        move = opponent.choose(game, level, seed)
        assert move in game.legal_moves()
        assert move == opponent.choose(Game.from_position(game.position), level, seed)


def test_strength_rises_with_the_level():
    low, middle, top = (mean(scores_of(level, "random", pairs=100)) for level in (1, 5, 10))
    assert 0.42 < low < 0.58
    assert low + 0.1 < middle < top - 0.1
    assert top > 0.94


@pytest.mark.parametrize("level", [0, 11, "3", 2.0, None])
def test_level_that_does_not_exist_is_refused(level):
    with pytest.raises(InvalidDuelError, match="level is 1 to 10"):
        opponent.choose(game_after(0, Random(0)), level, 0)


def test_finished_game_is_refused():
    with pytest.raises(IllegalMoveError, match="over"):
        opponent.choose(game_after(9, Random(0)), 5, 0)
