import pytest

from offchain.chain.game.ladder import Ladder


@pytest.fixture
def ladder(game):
    return Ladder(game)
