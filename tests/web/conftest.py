import pytest

from offchain.chain.client import Client
from offchain.chain.evm.accounts import dev_key
from tests.support.web import served


@pytest.fixture
def serve(game, tmp_path, monkeypatch, request):
    """Starts a server on the default game or another, with its files in this test's folder."""
    monkeypatch.setattr(game.chain, "home", tmp_path)

    def start(client: Client = game, **options):
        context = served(client, **{"host": dev_key(0), **options})
        backend = context.__enter__()
        request.addfinalizer(lambda: context.__exit__(None, None, None))
        return backend

    return start
