"""Plays the ladder's opponents against simple rivals."""

from collections.abc import Callable
from itertools import product
from random import Random
from statistics import mean

from offchain.rules import opponent, solver
from offchain.rules.designs import TOP_SIDE, Sides
from offchain.rules.duel import CELLS, HAND_SIZE, Game, Hand, Move
from offchain.rules.position import DRAW, Position

RIVALS: dict[str, Callable[[Position, Random], Move]] = {
    "random": lambda position, random: random.choice(position.moves()),
    "greedy": solver.greedy_move_in,
}

_SIDE_SUMS = range(17, 23)


def scores_of(level: int, rival: str, pairs: int) -> list[float]:
    """The level's mean result on each pair of hands. All levels get the same pairs."""
    scores = []
    for pair in range(pairs):
        random = Random(pair)
        a, b = _hand(random), _hand(random)
        games = [Game.new(hands, first) for hands, first in product([(a, b), (b, a)], (0, 1))]
        scores.append(mean(_result(game, level, rival, random) for game in games))
    return scores


def _hand(random: Random) -> Hand:
    cards: list[Sides] = []
    while len(cards) < HAND_SIZE:
        top, right, bottom, left = random.choices(range(1, TOP_SIDE + 1), k=4)
        if top + right + bottom + left in _SIDE_SUMS:
            cards.append((top, right, bottom, left))
    return tuple(cards)


def _result(game: Game, level: int, rival: str, random: Random) -> float:
    """That of the opponent, who is player 1."""
    seed, position = random.getrandbits(256), Position.of(game)
    for ply in range(CELLS):
        if (game.first + ply) % 2 == 1:
            position = position.play(opponent.choose_in(position, level, seed))
        else:
            position = position.play(RIVALS[rival](position, random))
    second_mover = position.score()
    score = second_mover if game.first == 0 else 2 * HAND_SIZE - second_mover
    return 0.5 if score == DRAW else float(score > DRAW)
