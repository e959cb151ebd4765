import pytest

from offchain.chain.evm.contract import Call, Contract
from offchain.chain.game.ladder import Ladder
from offchain.chain.releases.checkout import artifact
from offchain.errors import GameError
from offchain.rules import ladder as rules
from offchain.rules.designs import Design, numbered
from tests.support.cards import give_box
from tests.support.chain import mine, pass_time, refused
from tests.support.ladder import backdate_deal, pinned_deal, set_beaten, winning_line
from tests.support.reveals import WINDOW
from tools.staging.stage import entropy_of, pin_entropy, staged_game

FEW_DESIGNS = [Design("Tall", 1, (5, 1, 5, 1)), Design("Wide", 1, (1, 4, 2, 4))]


def test_new_player_starts_at_level_one_with_no_deal(ladder, alice):
    climb = ladder.climb(alice)
    assert (climb.progress.level, climb.open_deal, climb.next_deal_at) == (1, None, 0)


def test_deal_is_pending_until_its_entropy_exists(game, ladder, alice):
    receipt = game.send(alice, ladder.deal_call())
    pending = ladder.open_deal(alice)
    assert (pending.status, pending.revealed) == ("pending", None)
    assert pending.ticket > receipt.block
    with pytest.raises(GameError, match="pending"):
        _ = pending.deal
    with refused("DealPending"):
        ladder.settle(alice, pending, [], [])
    assert ladder.wait_for_deal(alice).status == "ready"


def test_deal_whose_entropy_expired_is_void_and_gets_replaced(alice):
    with staged_game(designs=FEW_DESIGNS, first_block=2 * WINDOW) as game:
        ladder = Ladder(game)
        ladder.deal(alice)
        backdate_deal(game, alice, WINDOW)
        void = ladder.open_deal(alice)
        assert (void.status, void.revealed) == ("void", None)
        with refused("DealVoid", ticket=void.ticket):
            ladder.settle(alice, void, [], [])
        assert ladder.resume_or_deal(alice).status == "ready"


def test_resuming_keeps_an_open_deal_and_sends_nothing(game, ladder, alice):
    dealt = ladder.deal(alice)
    sent = game.chain.nonce(alice.address)
    assert ladder.resume_or_deal(alice) == ladder.resume_or_deal(alice, 1) == dealt
    assert game.chain.nonce(alice.address) == sent


def test_another_deal_forfeits_the_open_one(game, ladder, alice):
    give_box(game, alice)
    line = winning_line(game, alice)
    ladder.deal(alice)

    events = ladder.contract.history("Dealt")
    assert (events[0]["forfeited"], events[-1]["forfeited"]) == (False, True)
    with refused("DealNotOpen", ticket=line.deal.ticket):
        ladder.settle(alice, *line)
    assert ladder.progress(alice).level == 1


@pytest.mark.parametrize("level", range(1, 11))
def test_deal_at_each_level_equals_the_mirror(game, ladder, alice, level):
    set_beaten(game, alice, 10)
    ticket = ladder.deal(alice, level).ticket
    catalog = game.catalog()
    for entropy in map(entropy_of, range(100 * level, 100 * level + 12)):
        pin_entropy(game.chain, ticket, entropy)
        seed = rules.seed_of(entropy, ladder.contract.address, alice.address, ticket)
        assert ladder.open_deal(alice).deal == rules.deal(catalog, level, seed)


def test_deal_from_full_and_empty_levels_equals_the_mirror(new_game, alice):
    designs = [Design(f"Heavy {n}", 1, (1, 2, 3, 4), weight=255) for n in range(32)]
    designs += [Design(f"Top {n}", 10, (9, 9, 9, 9), weight=255) for n in range(8)]
    game = new_game(designs)
    set_beaten(game, alice, 10)
    levels = set()
    for seed in range(10):
        deal = pinned_deal(game, alice, seed).deal
        assert deal == rules.deal(numbered(designs), 10, deal.seed)
        levels |= {number // 100 for number in deal.designs}
    assert levels == {1, 10}


def test_deal_from_an_empty_catalog_is_refused(game, host, alice):
    def create(name, *arguments):
        return game.send(host, Call.creating(artifact(name), *arguments)).created

    forwarder, coin = (game.contract(name).address for name in ("Forwarder", "BrofistCoin"))
    cards = create(
        "Cards", forwarder, create("Catalog", host.address), game.entropy.contract.address
    )
    bare = Contract(artifact("Ladder"), create("Ladder", forwarder, cards, coin, 0), game.chain.rpc)
    with refused("NothingToDeal", level=1):
        game.send(alice, bare.call("deal", 0))


def test_designs_added_after_a_deal_stay_out_of_it(game, ladder, host, alice):
    before = pinned_deal(game, alice, 1)
    added = game.add_designs(host, [Design(f"New {n}", 1, (1, 1, 1, 1), 255) for n in range(21)])
    assert ladder.open_deal(alice) == before
    ladder.deal(alice)
    assert set(pinned_deal(game, alice, 1).deal.designs) & set(added)


def test_two_players_on_the_same_entropy_get_different_deals(game, ladder, alice, bob):
    game.chain.rpc("evm_setAutomine", False)
    try:
        for player in (alice, bob):
            game.chain.broadcast(game.chain.sign(player, ladder.deal_call()))
        mine(game.chain)
    finally:
        game.chain.rpc("evm_setAutomine", True)
    hers, his = ladder.wait_for_deal(alice), ladder.wait_for_deal(bob)
    assert hers.ticket == his.ticket
    assert hers.deal.seed != his.deal.seed


@pytest.mark.parametrize(
    ("beaten", "level", "error"),
    [
        (0, 2, "LevelLocked"),
        (4, 10, "LevelLocked"),
        (1, 1, "TeleportLocked"),
        (9, 3, "TeleportLocked"),
        (0, 11, "NoSuchLevel"),
        (10, 257, "NoSuchLevel"),
    ],
)
def test_deal_at_a_level_that_is_not_open_is_refused(game, ladder, alice, beaten, level, error):
    set_beaten(game, alice, beaten)
    assert not ladder.progress(alice).may_play(level)
    with refused(error, level=level):
        ladder.deal(alice, level)
    assert ladder.open_deal(alice) is None


def test_client_asked_for_level_zero_refuses(ladder):
    with pytest.raises(GameError, match="levels 1 to 10, not 0"):
        ladder.deal_call(0)


def test_cool_down_holds_back_deals_but_never_a_settle(new_game, alice):
    game = new_game(FEW_DESIGNS, deal_cooldown=3600)
    ladder = Ladder(game)
    give_box(game, alice)
    ladder.deal(alice)
    ready_at = ladder.climb(alice).next_deal_at
    with refused("DealCoolingDown", readyAt=ready_at):
        ladder.deal(alice)

    quick = ladder.settle_and_deal(alice, *winning_line(game, alice))
    assert (quick.dealt, ladder.open_deal(alice), ladder.progress(alice).level) == (False, None, 2)
    with refused("DealCoolingDown", readyAt=ready_at):
        ladder.deal(alice)

    pass_time(game.chain, 3600)
    ladder.deal(alice)
    line = winning_line(game, alice)
    pass_time(game.chain, 3600)
    slow = ladder.settle_and_deal(alice, *line)
    assert (slow.dealt, ladder.open_deal(alice).level) == (True, 3)
    assert [card.id for card in slow.revealed] == quick.reward.ids


def test_settle_signed_in_the_cool_down_and_mined_after_it_has_gas_for_the_deal(new_game, alice):
    game = new_game(FEW_DESIGNS, deal_cooldown=3600)
    ladder = Ladder(game)
    give_box(game, alice)
    signed = game.chain.sign(alice, ladder.settle_and_deal_call(*winning_line(game, alice)))
    pass_time(game.chain, 3600)
    game.chain.broadcast(signed)
    assert ladder.win_in(game.chain.wait_for_receipt(signed.hash)).dealt
