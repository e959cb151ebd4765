import re
from collections import Counter

from offchain.chain.game.art import TRAITS
from offchain.rules.elements import ELEMENTS
from tests.support.chain import pure_harness

BATCH = 50
GENE_SIZES = (4, 4, 8, 8, 8, 8, 8, 4)
POSE = re.compile(r"rotate\(-?3\)( scale\(-1 1\))?")


def genes(game, first, count):
    harness = pure_harness(game.chain, "ArtHarness")
    packed = b"".join(harness.read("genes", n, BATCH) for n in range(first, first + count, BATCH))
    return [tuple(packed[n : n + 8]) for n in range(0, len(packed), 8)]


def test_the_first_ten_thousand_ids_are_drawn_as_different_creatures(game):
    """Real ids start at 10 and end in 0 to 7, so both readings lie below 12,510.

    All share one element, and pose is left out: leaning or turning makes no new creature.
    """
    harness, painter = pure_harness(game.chain, "ArtHarness"), game.contract("Painter").address
    drawn = set()
    for first in range(0, 12_550, BATCH):
        for drawing in harness.read("drawings", painter, 0, first, BATCH):
            unposed, poses = POSE.subn("", drawing, count=1)
            assert poses == 1
            drawn.add(hash(unposed))
    assert len(drawn) == 12_550


def test_every_value_of_every_gene_is_about_as_likely_as_the_others(game):
    real = [found for n, found in enumerate(genes(game, 10, 2500)) if n % 10 < 8]
    for values, size in zip(zip(*real, strict=True), GENE_SIZES, strict=True):
        counts = Counter(values)
        assert sorted(counts) == list(range(size))
        assert all(0.8 < count * size / len(real) < 1.2 for count in counts.values())


def test_high_ids_do_not_repeat_the_looks_of_low_ones(game):
    low, high = ([looks[:7] for looks in genes(game, first, 50)] for first in (0, 2**19))
    assert set(low).isdisjoint(high)


def test_each_element_has_four_species_and_eight_coats_of_its_own(game):
    art = game.art
    seen = {trait: {element: set() for element in ELEMENTS} for trait in TRAITS}
    for element in ELEMENTS:
        for card_id in range(50):
            creature = art.creature(art.stand_in(101, element, 5, card_id))
            assert re.fullmatch("[A-Z][a-z]{3,11}", creature.name)
            for trait, value in creature.traits.items():
                assert re.fullmatch("[A-Z][a-z -]+", value)
                seen[trait][element].add(value)

    assert seen["Species"] == {
        "fire": {"Drake", "Wickling", "Puffcano", "Emberloaf"},
        "water": {"Spouter", "Noodlepus", "Snipsnap", "Gillygog"},
        "grass": {"Shroomp", "Pricklet", "Petalmane", "Slowmoss"},
    }
    assert [len(set.union(*seen[trait].values())) for trait in TRAITS] == [12, 4, 8, 8, 8, 8, 24]


def test_a_creature_is_the_same_whatever_its_design_and_power(game):
    art = game.art
    one, other = art.stand_in(101, "water", 9, 77), art.stand_in(1003, "water", 1, 77)
    assert art.creature_svg(one) == art.creature_svg(other)
    assert art.svg(one) != art.svg(other)
