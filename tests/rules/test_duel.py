import pytest

from offchain.rules.duel import Capture, Game, IllegalMoveError, InvalidDuelError

HANDS = [[(1, 2, 3, 4)] * 5, [(10, 6, 7, 8)] * 5]
OPENING = "1234,1234,1234,1234,1234/A678,A678,A678,A678,A678"


def sides(written):
    return tuple(int(side, 16) for side in written)


def captures(card, cell, *, green=(), yellow=()):
    """What green takes on a board given as cell -> sides."""
    green, yellow = dict(green), dict(yellow)
    cards = green | yellow
    board = tuple(sides(cards[n]) if n in cards else None for n in range(9))
    owners = "".join("0" if n in green else "1" if n in yellow else "." for n in range(9))
    return list(Game(HANDS, 0, board, owners).captures_by(sides(card), cell))


def test_play_captures_only_a_strictly_lower_enemy():
    assert captures("5555", 4, yellow={1: "1141", 3: "1511", 5: "1116"}, green={7: "2111"}) == [
        (1, "plain", 0)
    ]


def test_play_at_an_edge_neither_wraps_nor_counts_the_wall():
    assert captures("AAAA", 2, yellow={3: "1111", 1: "1A11"}) == []


def test_same_counts_an_own_card_and_captures_the_enemy():
    assert captures("3711", 4, yellow={1: "1131"}, green={5: "1117"}) == [(1, "same", 0)]


def test_plus_captures_stronger_cards_with_equal_sums():
    assert captures("1211", 4, yellow={1: "11A1", 5: "1119"}) == [(1, "plus", 0), (5, "plus", 0)]


def test_plus_tells_apart_sums_that_differ_by_sixteen():
    assert captures("1911", 4, yellow={1: "1121", 5: "111A"}) == []


def test_same_and_plus_fire_on_one_move():
    taken = captures("1234", 4, yellow={1: "1111", 5: "1112", 7: "9111", 3: "1811"})
    assert taken == [(1, "same", 0), (5, "same", 0), (3, "plus", 0), (7, "plus", 0)]


def test_two_plus_groups_fire_on_one_move():
    taken = captures("1234", 4, yellow={1: "1151", 5: "1114", 7: "9111", 3: "1811"})
    assert taken == [(cell, "plus", 0) for cell in (1, 3, 5, 7)]


def test_combo_spreads_in_waves():
    taken = captures("1221", 0, yellow={1: "1912", 2: "1191", 5: "1111"}, green={3: "2111"})
    assert taken == [Capture(1, "same", 0), Capture(2, "combo", 1), Capture(5, "combo", 2)]


def test_combo_starts_from_neither_a_plain_capture_nor_an_own_card():
    taken = captures("2921", 4, yellow={1: "1121", 5: "1191", 8: "1111"}, green={7: "2911"})
    assert taken == [(1, "same", 0), (5, "plain", 0)]


def test_combo_does_not_pass_through_a_plain_capture():
    yellow = {1: "1921", 2: "1191", 5: "1191", 8: "1111"}
    taken = captures("2921", 4, yellow=yellow, green={7: "2111"})
    assert taken == [(1, "same", 0), (5, "plain", 0), (2, "combo", 1)]


def test_combo_never_fires_same():
    yellow = {1: "1552", 2: "1115", 4: "5111"}
    assert captures("1221", 0, yellow=yellow, green={3: "2111"}) == [(1, "same", 0)]


@pytest.mark.parametrize("first", [0, 1])
def test_score_counts_cards_in_hand_and_stays_level_without_captures(first):
    game = Game.new([[(5, 5, 5, 5)] * 5] * 2, first)
    steps = game.play_all([(0, 0), (0, 2), (1, 6), (1, 8)])
    assert [step.score for step in [game, *steps]] == [(5, 5)] * 5
    assert {step.first for step in steps} == {first}


def test_play_returns_a_new_game_and_keeps_hand_indices():
    start = Game.new(HANDS, 0)
    game = start.play(2, 4).play(0, 5)
    assert (start.owners, len(start.legal_moves())) == (".........", 45)
    assert (game.owners, game.score, game.turn, game.winner) == ("....11...", (4, 6), 0, None)
    assert game.legal_moves() == [(i, cell) for i in (0, 1, 3, 4) for cell in (0, 1, 2, 3, 6, 7, 8)]


@pytest.mark.parametrize(("move", "cause"), [((1, 4), "Cell 4"), ((2, 0), "Card 2")])
def test_play_of_a_used_cell_or_card_is_illegal(move, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        Game.new(HANDS, 0).play(2, 4).play(0, 5).play(*move)


@pytest.mark.parametrize("move", [(5, 0), (-1, 0), (0, 9), (0, -1), (True, 0), (0, "1")])
def test_play_out_of_range_is_invalid(move):
    with pytest.raises(InvalidDuelError):
        Game.new(HANDS, 0).play(*move)


@pytest.mark.parametrize("card", [(0, 1, 1, 1), (11, 1, 1, 1), (1, 1, 1), "1234", None])
def test_new_with_a_bad_card_names_it(card):
    with pytest.raises(InvalidDuelError, match="Card 4 of hand 1"):
        Game.new([HANDS[0], [*HANDS[1][:4], card]], 0)


def test_position_is_one_line_that_reads_back():
    game = Game.new(HANDS, 0).play(2, 4).play(0, 5)
    assert game.position == f"{OPENING} ....25... ....11... 0"
    assert Game.from_position(game.position) == game


@pytest.mark.parametrize(
    "rest",
    ["00....... 00....... 1", "0........ .0....... 1", "0........ 0........ 0", "......... 0"],
)
def test_from_position_that_cannot_arise_is_invalid(rest):
    with pytest.raises(InvalidDuelError):
        Game.from_position(f"{OPENING} {rest}")
