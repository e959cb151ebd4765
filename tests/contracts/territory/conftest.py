import pytest

from tests.support.territory import Table


@pytest.fixture
def table(game):
    return Table(game)
