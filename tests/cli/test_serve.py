"""`serve` as a process of its own, on the lasting local chain."""

import json
import signal
import socket
from types import SimpleNamespace

import pytest

from offchain.chain.client import Client
from offchain.chain.network import open_chain
from tests.support.cards import give_box
from tests.support.commands import finish, start
from tests.support.relay import guest
from tests.support.web import Api, served


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Starts a server, and returns its process and what it announced."""
    monkeypatch.setenv("MEMEBEASTS_HOME", str(tmp_path))
    processes = []

    def start_server(*options):
        processes.append(
            start("memebeasts", "serve", "--port", 0, "--json", *options, home=tmp_path)
        )
        line = processes[-1].stdout.readline()
        assert line, processes[-1].stderr.read()
        return processes[-1], json.loads(line)

    yield start_server
    for process in processes:
        process.terminate()
        process.communicate()


def test_serve_deploys_and_a_killed_server_loses_no_accepted_move(launch):
    server, links = launch("--preset", "workshop")
    with open_chain(with_ape=False) as chain:
        game = Client.join(chain)
        api = Api(SimpleNamespace(join_url=links["url"], client=game), guest(1))
        assert api.get("game")["settings"]["box_refill"] == 300
        assert "<title>" in api.http.get("/").text
        accepted = api.post("relay", api.signed(api.prepare("open_box").json()["typed_data"]))
        server.kill()
        server.wait()

        server, again = launch()
        api = Api(SimpleNamespace(join_url=again["url"], client=game), guest(1))
        assert len(api.revealed(api.get(f"relay/{accepted['id']}", wait=25))) == 7
        assert again["host_url"].partition("#")[2] == links["host_url"].partition("#")[2]
        server.send_signal(signal.SIGINT)
        assert finish(server) == ""


def test_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try another --host or --port" in run.error(
            "serve", "--port", taken.getsockname()[1]
        )


def test_preset_that_the_game_lacks_is_refused(run):
    assert "deploy --fresh --preset workshop" in run.error(
        "serve", "--port", 0, "--preset", "workshop"
    )


def test_place_through_a_relay_costs_the_player_nothing(run, game, new_game, alice):
    card = give_box(game, alice)[0]
    balance = game.chain.balance(alice.address)
    with served(game) as backend:
        options = ["--relay", backend.join_url, "--account", "TEST::1", "--yes"]
        assert run.json("place", card.id, 2, 3, *options)["outcome"] == "placed"
        assert game.chain.balance(alice.address) == balance

        other = give_box(new_game(), alice)[0]
        assert "serves another game" in run.error("place", other.id, 0, 0, *options)
    assert "cannot be reached" in run.error("place", other.id, 0, 0, *options)
