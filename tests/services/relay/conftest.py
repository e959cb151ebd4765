import pytest

from tests.support.relay import Relay


@pytest.fixture
def relay(game, tmp_path):
    return Relay(game, tmp_path)
