import pytest

from offchain.chain.ladder import Ladder


@pytest.fixture
def ladder(game):
    return Ladder(game)
