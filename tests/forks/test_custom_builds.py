"""Games whose contracts are no release."""

import copy
import json
import pickle
import shutil
from dataclasses import replace

import pytest

from offchain.chain import connect
from offchain.chain.client import Client
from offchain.chain.deployment.joining import UnknownCodeError
from offchain.chain.deployment.record import build_path, read_record, record_path
from offchain.chain.deployment.run import deploy
from offchain.chain.deployment.working import working_build
from offchain.chain.releases import checkout
from offchain.errors import MissingFeatureError
from tests.support.rehearsal import DESIGNS
from tests.support.relay import Relay, guest
from tests.support.releases import altered, forked, renamed_forwarder
from tests.support.web import Api, served, wait_for_index


@pytest.fixture
def record(run, tmp_path):
    """Of a fork whose checkout has been edited again since."""
    with forked(Cards=altered):
        assert run.json("deploy", "--deployment", tmp_path / "game.json")["release"] == "custom"
    return tmp_path / "game.json"


@pytest.fixture
def as_stranger(monkeypatch, tmp_path, record):
    monkeypatch.setenv("MEMEBEASTS_HOME", str(tmp_path / "stranger"))


def test_record_names_its_release_and_commit(run, game):
    stored, document = json.loads(record_path(game.chain).read_text()), run.json("deploy")
    assert stored["release"] == document["release"] == (game.build.release or "custom")
    assert stored["commit"] == document["commit"] == (game.build.commit or checkout.commit())


def test_deployer_is_not_locked_out_by_a_later_edit(run, record):
    assert build_path(record).exists()
    assert len(run.json("mint", "--deployment", record)["cards"]) == 7
    assert run.json("deploy", "--deployment", record)["already_deployed"]
    build_path(record).unlink()
    assert len(run.json("cards", "--deployment", record)["cards"]) == 7


def test_interrupted_deployment_finishes_with_the_build_that_it_began_with(game, tmp_path):
    def stop(step, number, total):
        if number == 2:
            raise KeyboardInterrupt

    with forked(Cards=altered), pytest.raises(KeyboardInterrupt):
        deploy(game.chain, designs=DESIGNS, path=tmp_path / "game.json", on_step=stop)
    finished = Client(game.chain, deploy(game.chain, path=tmp_path / "game.json"))
    code = game.chain.code(finished.addresses["Cards"])
    assert code[-12:] == altered(game.build.artifact("Cards")).runtime[-12:]


def test_stranger_is_told_and_joins_only_by_trusting(run, game, record, as_stranger):
    line = run.error("mint", "--deployment", record, "--yes")
    assert "not a known release: it has another version of " in line
    assert "--trust" in line
    with pytest.raises(UnknownCodeError), connect(game.chain.rpc.url, record):
        pass
    checks = run.json("doctor", "--deployment", record)["checks"]
    assert [c["subject"] for c in checks if c["status"] != "ok"] == ["release"]

    assert len(run.json("mint", "--deployment", record, "--trust")["cards"]) == 7
    assert len(run.json("cards", "--deployment", record)["cards"]) == 7
    shutil.move(record, record.with_name("gone"))
    assert len(run.json("cards")["cards"]) == 7


def test_trust_without_the_build_says_that_nothing_is_checked(run, record, as_stranger):
    build_path(record).unlink()
    assert "--trust" in run.error("cards", "--deployment", record)
    assert "its code is unchecked" in run("mint", "--deployment", record, "--trust").stderr
    assert "commit " in run.error("verify", "--write", record.parent / "out")


def test_trust_does_not_excuse_a_false_record(run, record, as_stranger):
    stored = json.loads(record.read_text())
    stored["contracts"]["Market"] = stored["contracts"]["Cards"]
    record.write_text(json.dumps(stored))
    assert "Market is not at the address" in run.error("cards", "--deployment", record, "--trust")


def test_fork_that_poses_as_a_release_is_refused(run, game, record, as_stranger):
    honest = game.deployment.model_dump(include={"release", "build_digest", "fingerprints"})
    record.write_text(json.dumps(json.loads(record.read_text()) | honest))
    assert "Cards was not deployed as the record says" in run.error("cards", "--deployment", record)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda build: "{", "is not a game's build"),
        (lambda build: json.dumps(build | {"version": 2}), "newer MemeBeasts"),
        (lambda build: json.dumps(build | {"artifacts": [{"name": 1}]}), "missing or malformed"),
        (lambda build: json.dumps(build | {"artifacts": []}), "missing or malformed"),
    ],
)
def test_unusable_build_is_named(run, record, damage, cause):
    build_path(record).write_text(damage(json.loads(build_path(record).read_text())))
    assert cause in run.error("cards", "--deployment", record)


def test_record_of_a_later_release_is_named_and_can_be_trusted(run, game, tmp_path):
    later = {"release": 99, "based_on": 99, "fingerprints": {"Cards": "newer"}}
    game.deployment.model_copy(update=later | {"_own_build": None}).save(tmp_path / "later.json")
    assert "release 99" in run.error("cards", "--deployment", tmp_path / "later.json")
    assert run.json("cards", "--deployment", tmp_path / "later.json", "--trust")["cards"] == []


def test_fresh_deployment_sets_the_old_build_aside_with_its_record(run, record):
    before = read_record(record)
    run.json("deploy", "--deployment", record, "--fresh")
    assert read_record(record.with_name("game.old-1.json")).build == before.build


def test_contracts_that_changed_since_the_build_are_not_deployed(run, monkeypatch):
    monkeypatch.setattr(checkout, "compiled", lambda: None)
    assert "Run `make build`" in run.error("deploy", "--fresh")
    assert run.json("cards")["cards"] == []


def test_renamed_forwarder_is_signed_for_by_its_own_name(new_game, tmp_path):
    with forked(Forwarder=renamed_forwarder):
        game = new_game(DESIGNS)
    relay = Relay(game, tmp_path)
    job = relay.submit(guest(1))
    relay.drain()
    assert relay.state(job) == "done"
    assert game.forwarding.typed_data(job.request)["domain"]["name"] == "ForkBeasts"


def test_errors_are_worded_by_the_games_own_build(run, new_game):
    with forked(
        Cards=altered, MysteryBox=lambda a: replace(a, notices=dict.fromkeys(a.notices, "No."))
    ):
        new_game(DESIGNS)
    run.json("mint")
    assert run.error("mint") == "Error: No."


def test_feature_that_a_game_lacks_says_so_in_one_line(run, new_game):
    with forked(without=["Market"]):
        game = new_game(DESIGNS)
    with pytest.raises(MissingFeatureError):
        game.market.browse()
    assert run.error("market") == "Error: This game has no market."
    assert run.json("send", "TEST::1", run.json("mint")["cards"][0]["id"], "--yes")["cards"]
    assert run.json("doctor")["ok"]

    with served(game) as backend:
        api = Api(backend, guest(1))
        card, *_ = api.revealed(api.act("open_box"))
        wait_for_index(backend)
        assert "market" not in api.get("game")["features"]
        for refusal in (
            api.http.get("/api/market"),
            api.prepare("sell", card=card["id"], price="1"),
        ):
            assert (refusal.status_code, refusal.json()["code"]) == (404, "no_feature")


def test_function_that_a_release_lacks_says_so(game):
    assert (game.build.can("Cards.scan"), game.build.can("Cards.juggle")) == (True, False)
    with pytest.raises(MissingFeatureError, match="Cards contract has no function juggle"):
        game.contract("Cards").read("juggle")


def test_file_beside_a_record_never_speaks_for_code_that_is_at_hand(run, game, tmp_path):
    path, build = tmp_path / "game.json", json.loads(game.build.content)
    path.write_text(json.dumps(game.deployment.model_dump(mode="json") | {"release": "custom"}))
    for built in build["artifacts"]:
        built["notices"] = dict.fromkeys(built["notices"], "Text from the file.")
    build_path(path).write_text(json.dumps(build))
    run.json("mint", "--deployment", path)
    assert "already opened" in run.error("mint", "--deployment", path)


def test_build_with_two_contracts_swapped_is_other_code(game):
    artifacts = game.build.artifacts
    swaps = {
        one: lambda built, other=other: replace(built, bytecode=artifacts[other].bytecode)
        for one, other in (("Bestiary", "Framer"), ("Framer", "Bestiary"))
    }
    with forked(**swaps):
        assert working_build() != game.build


def test_strangers_unfinished_record_is_not_deployed_without_trust(run, game, record, as_stranger):
    stored = json.loads(record.read_text())
    record.write_text(json.dumps(stored | {"complete": False, "steps": {}, "contracts": {}}))
    nonce = game.chain.nonce(game.address())
    assert "--trust" in run.error("deploy", "--deployment", record)
    assert game.chain.nonce(game.address()) == nonce


def test_game_of_a_fork_of_release_1_gets_its_build_while_that_is_at_hand(run, game):
    path, new_fields = record_path(game.chain), {"release", "commit", "build_digest", "based_on"}
    with forked(Cards=altered):
        deployment = deploy(game.chain, designs=DESIGNS, fresh=True)
        path.write_text(deployment.model_dump_json(exclude=new_fields))
        build_path(path).unlink()
        shutil.rmtree(game.chain.home / "trusted")
        run.json("cards")
    assert run.json("doctor")["ok"]
    assert run.json("cards", "--deployment", path)["cards"] == []


def test_forks_own_setting_and_contract_do_not_get_in_the_way(run, game, record, as_stranger):
    stored = json.loads(record.read_text())
    stored["settings"]["my_fee"] = 3
    stored["contracts"] = {"Waves": stored["contracts"]["Framer"], **stored["contracts"]}
    record.write_text(json.dumps(stored))
    build_path(record).unlink()
    with connect(game.chain.rpc.url, record, trust=True) as client, served(client) as backend:
        assert Api(backend).get("game")["settings"]["my_fee"] == 3
        assert "Cards" in client.contracts


def test_deployment_and_its_contracts_can_be_copied_and_pickled(record):
    deployment = read_record(record)
    assert pickle.loads(pickle.dumps(deployment)) == copy.deepcopy(deployment) == deployment
