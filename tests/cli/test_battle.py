import pytest

from tests.support.commands import Commands

offline = Commands()


def test_battle_explains_each_term():
    text = offline.text("battle", "Fire", 3, "grass", 1, "--defender-support", 6)
    assert "(3 + 2) x 1.5 + 0 = 7.5" in text
    assert "1 + 0 + 6 = 7" in text
    assert "fire beats grass" in text
    assert "The attacker wins, 7.5 to 7." in text
    assert "falls to 2, and the defender's stays at 1" in text


def test_battle_on_other_terms_uses_them():
    terms = ("--disadvantage", 1, "--season-bonus", 3, "--season", "water")
    result = offline.json("battle", "fire", 3, "water", 4, "--attacker-support", 4, *terms)
    assert (result["attack"], result["defence"], result["attacker_wins"]) == (7, 7, False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fire 10 grass 4", "Power is 1 to 9, not 10"),
        ("fire 3 wood 4", "'wood' is not one of"),
        ("fire 3 grass 4 --advantage 1.2", "step of 0.5"),
        ("fire 3 grass 4 --advantage nan", "nan"),
        ("fire 3 grass 4 --attacker-support 37", "37 is not in the range"),
    ],
)
def test_battle_with_bad_input_names_the_cause(words, cause):
    assert cause in offline.error("battle", *words.split())
