from hypothesis import given
from hypothesis import strategies as st

from offchain.chain.game.orders import pack_want, unpack_want
from offchain.chain.game.packing import unpack_card
from offchain.rules.designs import Design
from offchain.rules.market import CHANGES, Pin, Want
from tests.support.chain import examples, pure_harness

# Few values of each, so that they often agree, and the largest, so that fields cannot overlap.
IDS, POWERS = st.sampled_from([10, 11, 2**40 - 1]), st.sampled_from([1, 2, 8, 9])


@st.composite
def words(draw):
    transfers = draw(st.sampled_from([0, 1, 2**32 - 1]))
    level, index = draw(st.sampled_from([(1, 0), (1, 1), (10, 31)]))
    traits = level << 13 | draw(st.booleans()) << 12 | index << 7 | draw(POWERS)
    return 7 << 96 | 3 << 94 | transfers << 60 | draw(IDS) << 20 | traits


WANTS = st.builds(Want, id=IDS, power=POWERS) | st.builds(
    Want, design=st.sampled_from([101, 102, 1032]), power=POWERS | st.just(0)
)


def card_of(word):
    return unpack_card(word, lambda n: Design("", n // 100, (1, 1, 1, 1))) if word else None


def test_the_mirror_agrees_on_changes_and_on_wants(node):
    harness, seen = pure_harness(node, "TermsHarness"), set()

    @examples(15)
    @given(st.lists(st.tuples(words(), words() | st.just(0), WANTS), min_size=20, max_size=20))
    def agree(cases):
        before, later, wants = zip(*cases, strict=True)
        changes = [Pin.of(card_of(old)).change_in(card_of(new)) for old, new, _ in cases]
        met = [want.is_met_by(card_of(new)) for _, new, want in cases]
        packed = [pack_want(want) for want in wants]
        assert [CHANGES[n] for n in harness.read("changes", before, later)] == changes
        assert harness.read("met", packed, later) == met
        assert tuple(map(unpack_want, packed)) == wants
        seen.update(changes, met)

    agree()
    assert seen == {*CHANGES, True, False}
