import json

import pytest

from offchain.errors import GameError
from offchain.rules.duel import Game
from offchain.services.duel_file import MAX_BYTES, read_duels, write_duels

DUEL = {
    "hands": [[[1, 2, 3, 4]] * 5, [[10, 6, 7, 8]] * 5],
    "first": 1,
    "moves": [[cell // 2, cell] for cell in range(9)],
}
LINE = json.dumps(DUEL)
GAME = Game.new(DUEL["hands"], 1).play_all(DUEL["moves"])[-1]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "duels.jsonl"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"{LINE}\r\n\r\n{LINE}", 2),
        (json.dumps(DUEL, indent=2), 1),
        (json.dumps([DUEL] * 3, indent=2), 3),
        (json.dumps(DUEL | {"score": "wrong", "note": None, "first": 1.0}), 1),
        (LINE.replace("10", '"A"').replace("7", '"7"'), 1),
    ],
    ids=["lines", "object", "array", "extra fields", "numbers as text"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_in_any_layout_gives_the_same_games(saved, text, count, encoding):
    assert read_duels(saved(text, encoding)) == [GAME] * count


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('{"hands": oops}', "not valid JSON"),
        ("7", "is an object"),
        ('{"first": 0}', 'no "hands"'),
        (json.dumps(DUEL | {"first": 2}), "0 or 1, not 2"),
        (json.dumps(DUEL | {"version": 2}), "Upgrade"),
        (json.dumps(DUEL | {"moves": DUEL["moves"][:8]}), "nine moves, not 8"),
        (json.dumps(DUEL | {"moves": [[0, 0]] * 9}), "Move 2: Cell 0 is already taken"),
        (json.dumps(DUEL | {"moves": [0] * 9}), "Move 1 must be a pair"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("layout", ["{}\n\n{}\n", "[{} ,\n\n{}]"])
def test_read_of_a_bad_duel_names_line_and_cause(saved, layout, second, cause):
    with pytest.raises(GameError, match=f"line 3: .*{cause}"):
        read_duels(saved(layout.format(LINE, second)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no duels"),
        ("[]", "no duels"),
        ("[" * 100_000, "too deeply"),
        ("1" * 5_000, "too long"),
        (" " * (MAX_BYTES + 1), "limit"),
    ],
    ids=range(5),
)
def test_read_of_an_empty_or_outsized_file_is_refused(saved, text, cause):
    with pytest.raises(GameError, match=cause):
        read_duels(saved(text))


def test_write_then_read_keeps_the_moves(tmp_path):
    path = tmp_path / "new" / "duels.jsonl"
    write_duels(path, [GAME, GAME])
    assert [game.moves for game in read_duels(path)] == [GAME.moves] * 2
    assert json.loads(path.read_text().splitlines()[0])["version"] == 1


def test_write_of_an_unfinished_game_keeps_the_old_file(saved):
    path = saved(LINE)
    with pytest.raises(GameError, match="all nine"):
        write_duels(path, [GAME.history()[3]])
    assert path.read_text() == LINE
