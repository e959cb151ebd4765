"""The lasting local chain, used by separate processes as a user would."""

import json
import os
import shutil
import signal
import time

import pytest

from offchain.chain.client import Client
from offchain.chain.deployment.run import deploy
from offchain.chain.dev import local_node
from offchain.chain.dev.local_node import LocalNode
from offchain.chain.evm.rpc import Rpc, UnreachableError
from offchain.chain.network import open_chain
from offchain.errors import GameError
from tests.support.chain import mine, rewinding
from tests.support.commands import finish, start


@pytest.fixture(scope="module")
def deployed_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployed")
    assert json.loads(finish(start("ape", "run", "deploy", "--json", home=folder)))["contracts"]
    return folder


@pytest.fixture
def home(deployed_home, tmp_path, monkeypatch):
    folder = shutil.copytree(deployed_home, tmp_path / "home")
    monkeypatch.setenv("MEMEBEASTS_HOME", str(folder))
    return folder


def memebeasts(home, *arguments):
    return json.loads(finish(start("memebeasts", *arguments, "--json", home=home)))


def kill_node(home):
    os.kill(json.loads((home / "chain" / "node.json").read_text())["pid"], signal.SIGKILL)


def test_commands_a_script_and_the_console_see_each_others_work(home):
    triple = memebeasts(home, "mint", "--until-triple")["triple"]
    burn = start("ape", "run", "burn", *triple, "--yes", "--json", home=home)
    (better,) = json.loads(finish(burn))["cards"]

    assert "level 2." in finish(start("python", "examples/open_and_burn.py", home=home))
    line = f"with connect() as c: print('owner', c.contracts.Cards.ownerOf({better['id']}))\n\n"
    assert f"owner {better['owner']}" in finish(start("ape", "console", home=home), input=line)


def test_printed_result_survives_a_kill_of_the_node(home):
    with open_chain(with_ape=False):  # Keeps the node up after the command.
        minted = memebeasts(home, "mint")["cards"]
        kill_node(home)
    assert memebeasts(home, "cards")["cards"] == minted


def test_commands_at_once_lose_nothing(home):
    commands = [["season", "advance"]] * 2 + [["mint"], ["mint", "--account", "TEST::1"]]
    for process in [start("memebeasts", *command, home=home) for command in commands]:
        finish(process)
    with open_chain(with_ape=False) as chain:
        client = Client.join(chain)
        assert (client.seasons.current().counter, len(client.supply().cards)) == (2, 14)


def test_reveal_gives_the_same_cards_after_a_restart(home):
    with open_chain(with_ape=False) as chain:
        request = Client.join(chain).request_box()
        mine(chain, 2)
        with rewinding(chain):
            chain.send(None, Client.join(chain).contract("Cards").call("reveal", request.number))
            before = Client.join(chain).cards(request.ids)
    with open_chain(with_ape=False) as chain:
        client = Client.join(chain)
        assert client.cards_of() == []
        assert client.reveal() == before


def test_node_stops_when_its_last_user_leaves(home):
    with open_chain(with_ape=False) as first:
        with open_chain(with_ape=False) as second:
            assert second.rpc.url == first.rpc.url
        assert first.block_number() > 0
    assert not (home / "chain" / "node.json").exists()
    with pytest.raises(UnreachableError):
        Rpc(first.rpc.url)("eth_chainId")


def test_clock_of_a_reloaded_chain_is_not_behind(home):
    started = int(time.time())
    with open_chain(with_ape=False) as chain:
        assert chain.now() >= started - 1


def test_damaged_state_is_named_and_left_alone(home):
    state = LocalNode(home).state_file
    state.write_bytes(state.read_bytes()[:100])
    with pytest.raises(GameError, match="is damaged"), open_chain(with_ape=False) as chain:
        deploy(chain)
    assert state.stat().st_size == 100


def test_node_whose_starter_was_interrupted_is_stopped_by_the_next_user(home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    node = LocalNode(home)
    with monkeypatch.context() as patch:
        patch.setattr(local_node, "write_atomically", interrupt)
        with pytest.raises(KeyboardInterrupt), node.running():
            pass
    try:
        with open_chain(with_ape=False):
            assert node._child.process.wait(timeout=10) == -signal.SIGKILL
    finally:
        node._child.stop()


def test_question_with_stdin_closed_fails_in_one_line(home):
    process = start("memebeasts", "round", "close", home=home, preexec_fn=lambda: os.close(0))
    stderr = process.communicate(timeout=300)[1]
    assert stderr.splitlines()[-1].startswith("Error: A question went unanswered")
