import json

import pytest

from offchain.chain.evm.node import TimedOutError
from offchain.chain.game.ladder import Ladder
from offchain.cli.demo import Stage
from offchain.cli.demo import ladder as scene
from offchain.cli.ladder.typed import parse_hand, parse_move
from offchain.cli.session import Session
from offchain.cli.views import ladder as view
from offchain.errors import GameError
from offchain.rules import solver
from offchain.rules.designs import Design
from offchain.rules.duel import Game
from offchain.rules.ladder import COIN, LOAN, player_moves
from offchain.services.saved_game import SaveSlot
from tests.support.cards import give_box, give_cards
from tests.support.chain import mine, pass_time
from tests.support.ladder import winning_line
from tests.support.reveals import WINDOW

AUTO = ("ladder", "play", "--auto")
PLAY = ("ladder", "play")
# Against level 1, design 201 can take no card by any rule, and so can never win.
LOPSIDED = [Design("Wall", 1, (6, 6, 6, 6)), Design("Feeble", 2, (1, 2, 3, 4))]


def typed(moves):
    return "".join(f"{card} {cell}\n" for card, cell in moves)


def slot(game, player):
    return SaveSlot(game.chain.home, game.game_id, player.address)


def losing_moves(client, player):
    ladder = client.ladder
    deal = ladder.resume_or_deal(player).deal
    game = deal.start(ladder.sides_of(player, ladder.suggest_hand(player)))
    while not game.is_over:
        game = deal.play(game, game.legal_moves()[0])
    return player_moves(game)


@pytest.fixture
def champion(game, host):
    """The default account, with a box and five cards of the top level."""
    give_box(game, host)
    yield give_cards(game, host, range(1001, 1006))
    slot(game, host).clear()


@pytest.fixture
def line(game, host, champion):
    return winning_line(game, host)


@pytest.fixture
def hopeless(new_game, host):
    client = new_game(designs=LOPSIDED, deal_cooldown=600)
    give_cards(client, host, [201] * 5)
    yield client
    slot(client, host).clear()


def test_auto_wins_pays_reveals_and_leaves_the_next_deal_open(run, game, host, line):
    report = run.json(*AUTO)
    (card,) = report["cards"]
    assert (report["level"], report["result"], report["coins"]) == (1, "win", "10")
    assert card["design"] in line.deal.deal.designs
    assert game.card(card["id"]).owner == host.address
    standing = run.json("ladder")
    assert (standing["level"], standing["coins"], standing["deal"]["level"]) == (2, "10", 2)


def test_auto_climbs_to_the_top_and_then_teleports(run, champion):
    for _ in range(30):
        if run.json(*AUTO)["beaten"] == 10:
            break
    assert "To teleport" in run.text("ladder")
    assert run.json(*AUTO, "--level", 3)["level"] == 3
    assert run.json(*PLAY, "--level", 7, "--yes", input="quit\n")["level"] == 7


def test_typed_game_asks_again_after_each_mistake_and_settles(run, game, host, line):
    (card, cell), (other, _) = line.moves[:2]
    mistakes = f"\nfoo\n7 1\n1 9\n{card} 8\n{other} {cell}\nhelp\n"
    moves = typed(line.moves[:1]) + mistakes + typed(line.moves[1:])
    result = run(*PLAY, input=f"nonsense\n99999\n\n{moves}n\n")
    assert result.exit_code == 0, result.stderr
    for complaint in ("not a card id", "does not exist", "Type a card", "comes first", "taken"):
        assert complaint in result.stderr
    assert "You won" in result.stdout
    assert "\x1b" not in result.stdout
    assert game.ladder.coins(host) == 10 * COIN


def test_interrupted_game_resumes_and_is_saved_for_replay(run, line, tmp_path):
    file = tmp_path / "games.json"
    assert "saved" in run.error(*PLAY, "--yes", input=typed(line.moves[:1]))
    assert run.json(*PLAY, input=typed(line.moves[1:2]) + "quit\n")["result"] is None
    assert "game in progress" in run.text("ladder")
    first = run.json(*PLAY, "--save", file, input=typed(line.moves[2:]))
    second = run.json(*AUTO, "--save", file)
    assert first["result"] == "win"
    replayed = run.json("replay", file)["games"]
    assert [game["score"] for game in replayed] == [first["score"], second["score"]]


def test_win_that_failed_to_settle_is_settled_by_the_next_run(run, game, host, line, monkeypatch):
    def fail(*_):
        raise TimedOutError("The node went away.")

    with monkeypatch.context() as patch:
        patch.setattr(Ladder, "settle_and_deal", fail)
        assert "went away" in run.error(*PLAY, "--yes", input=typed(line.moves))
    assert "waiting to be settled" in run.text("ladder")
    assert run.json(*PLAY)["result"] == "win"
    assert game.ladder.coins(host) == 10 * COIN


def test_damaged_or_stale_saved_game_does_not_block_play(run, game, host, alice, line):
    run.json(*PLAY, "--yes", input=typed(line.moves[:1]) + "quit\n")
    path = slot(game, host).path
    good = json.loads(path.read_text())
    changes = ({"version": 2}, {"seed": "0x1"}, {"moves": [[0, 0]] * 2}, {"hand": [2**300] * 5})
    for content in ("", "[" * 999, "\0", *(json.dumps(good | change) for change in changes)):
        path.write_text(content)
        assert run.json("ladder")["saved_game"] is None
        assert len(run.json(*PLAY, "--yes", input="quit\n")["moves"]) <= 1

    game.transfer(host, alice, line.hand[0])
    assert line.hand[0] not in run.json(*PLAY, "--yes", input="quit\n")["hand"]


def test_game_in_progress_is_given_up_only_with_consent(run, game, host, line):
    run.json(*PLAY, "--yes", input=typed(line.moves[:1]) + "quit\n")
    assert "Cancelled" in run.error(*PLAY, "--new-deal", input="n\n")
    assert run.json("ladder")["saved_game"]["moves"] == [list(line.moves[0])]
    run.json(*PLAY, "--new-deal", "--yes", input="quit\n")
    assert game.ladder.open_deal(host).ticket != line.deal.ticket


def test_new_deal_after_an_unanswered_question_is_no_repeat(run, game, host):
    run.json("mint")
    assert "unanswered" in run.error(*PLAY, input="")
    first = game.ladder.open_deal(host).ticket
    run.json(*PLAY, "--new-deal", "--yes", input="quit\n")
    assert game.ladder.open_deal(host).ticket != first


def test_auto_reports_an_unwinnable_deal_once_and_then_moves_on(run, hopeless):
    report = run.json(*AUTO)
    assert (report["result"] in ("loss", "draw"), report["cards"]) == (True, [])
    ticket = run.json("ladder")["deal"]["ticket"]
    assert "too soon" in run.error(*AUTO)
    pass_time(hopeless.chain, 600)
    run.json(*AUTO)
    assert run.json("ladder")["deal"]["ticket"] != ticket


def test_loss_offers_a_retry_and_survives_a_refused_new_deal(run, hopeless, host):
    moves = typed(losing_moves(hopeless, host))
    result = run(*PLAY, input=f"\n{moves}new\nretry\n{moves}hand\n\nresign\nquit\n")
    assert result.exit_code == 0, result.stderr
    assert result.stdout.count("the deal stays open") == 3
    assert "too soon" in result.stderr
    assert Ladder(hopeless).coins(host) == 0


def test_void_deal_is_replaced_with_its_saved_game(run, game, line):
    run.json(*PLAY, "--yes", input=typed(line.moves[:1]) + "quit\n")
    # Mining a whole window takes a minute, so the source is given a window of 16 blocks.
    source, push2 = game.entropy.contract.address, b"\x61"
    code = game.chain.code(source).replace(push2 + WINDOW.to_bytes(2), push2 + (16).to_bytes(2))
    game.chain.rpc("anvil_setCode", source, f"0x{code.hex()}")
    mine(game.chain, 17)
    assert run.json("ladder")["deal"]["status"] == "void"
    result = run(*AUTO)
    assert "expired" in result.stderr
    assert "You won" in result.stdout


def test_short_hand_is_filled_with_loan_cards(run, champion):
    report = run.json(*AUTO, "--hand", f"{champion[0]},{champion[1]}")
    assert report["hand"] == [*champion[:2], LOAN, LOAN, LOAN]


def test_player_without_a_box_is_sent_to_mint_before_any_deal(run):
    assert "memebeasts mint" in run.error(*AUTO)
    assert "memebeasts mint" in run.text("ladder")
    assert run.json("ladder")["deal"] is None


def test_bad_options_are_named_and_cost_nothing(run, game, host, champion, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Not duels")
    nonce = game.chain.nonce(host.address)
    causes = {
        ("--level", 2): "Beat level 1 first",
        ("--level", 11): "levels 1 to 10",
        ("--hand", f"{champion[0]},{champion[0]}"): "named twice",
        ("--hand", "1,2,3,4,5,6"): "five cards, not 6",
        ("--save", notes): "only to a file of duels",
        ("--save", notes / "inside"): "Cannot write",
        ("--save", tmp_path): "not a file",
    }
    for options, cause in causes.items():
        assert cause in run.error(*AUTO, *options)
    assert (game.chain.nonce(host.address), notes.read_text()) == (nonce, "Not duels")


def test_demo_scene_climbs_past_an_unwinnable_deal(game, alice, monkeypatch):
    give_box(game, alice)
    verdicts, solve = [None], solver.solve
    monkeypatch.setattr(solver, "solve", lambda *a: verdicts.pop() if verdicts else solve(*a))
    document = scene.play(Stage(Session({}, None), game))
    assert [played["level"] for played in document["games"]] == [1, 2, 3]
    assert game.ladder.coins(alice) == 60 * COIN


@pytest.mark.parametrize("text", ["2 4", "2,4", "24", "Card 2 on cell 4", "2 ,  4"])
def test_move_is_read_as_people_type_it(text):
    assert parse_move(text, Game.new([[(1, 1, 1, 1)] * 5] * 2, 0)) == (2, 4)


@pytest.mark.parametrize("text", ["", ",", "-1", "1.5", "9" * 5000])
def test_hand_that_is_not_ids_is_refused(text):
    with pytest.raises(GameError, match="not a card id"):
        parse_hand(text)


@pytest.mark.parametrize("width", [30, 40, 50, 80])
def test_position_fits_the_terminal_and_rules_are_announced(width):
    start = Game.new([[(5, 5, 5, 5)] * 5] * 2, 1)
    game = start.play_all([(0, 1), (0, 8), (1, 3), (1, 0)])[-1]
    lines = view.position(game, width).plain.splitlines()
    assert max(map(len, lines)) <= width
    assert lines[-1] == "Score: You 7 - 3 Opponent"
    assert "Same! Captured cells 1 and 3." in view.last_move(game).plain
