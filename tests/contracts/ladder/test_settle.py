from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from random import Random

import pytest

from offchain.chain.evm.accounts import dev_key
from offchain.chain.game.ladder import unpack_moves
from offchain.errors import GameError
from offchain.rules import draw, reveal
from offchain.rules.duel import IllegalMoveError
from offchain.rules.ladder import COIN, LOAN, player_moves
from tests.support.cards import give_box, give_card, give_cards
from tests.support.chain import refused, rewinding
from tests.support.forwarding import forward
from tests.support.ladder import pinned_deal, set_beaten, win, winning_line
from tools.staging.games import play_randomly
from tools.staging.stage import entropy_of, reveal_with


@pytest.fixture
def line(game, alice):
    """A win of Alice's, with five cards of her box."""
    return winning_line(game, alice, [card.id for card in give_box(game, alice)[:5]])


@contextmanager
def minting_nothing(game):
    def state():
        coins = game.contract("BrofistCoin").read("totalSupply")
        return coins, game.contract("Cards").read("requestCount")

    before = state()
    yield
    assert state() == before


@pytest.fixture
def refuses(game, ladder):
    """Expects both ways of settling to be refused by name, and to change nothing once mined."""

    def check(player, line, error, /, **values):
        before = ladder.climb(player)
        for call in (ladder.settle_call(*line), ladder.settle_and_deal_call(*line)):
            with minting_nothing(game):
                with refused(error, **values):
                    game.send(player, call)
                request = {**call.as_request(player.address), "gas": hex(2_000_000)}
                sent = game.chain.rpc("eth_sendTransaction", request)
                assert not game.chain.wait_for_receipt(sent).succeeded
        assert ladder.climb(player) == before

    return check


def test_first_win_pays_opens_the_next_level_and_logs_the_whole_game(game, ladder, alice, line):
    played = line.deal.deal.replay(ladder.sides_of(alice, line.hand), line.moves)
    won = ladder.settle(alice, *line)

    assert (won.level, won.score, won.coins, won.dealt) == (1, played.score, 10 * COIN, False)
    assert ladder.coins(alice) == 10 * COIN
    assert (ladder.progress(alice).level, ladder.open_deal(alice)) == (2, None)
    assert game.holdings(alice).waiting == [won.reward]
    [event] = ladder.contract.events(won.receipt.logs, "Won")
    assert (event["player"], event["ticket"]) == (alice.address, line.deal.ticket)
    assert (list(event["hand"]), tuple(event["designs"])) == (line.hand, line.deal.deal.designs)
    assert (event["first"], tuple(unpack_moves(event["moves"]))) == (played.first, played.moves)
    assert event["request"] == won.reward.number
    assert {card.owner for card in game.cards(line.hand)} == {alice.address}


def test_later_win_pays_a_tenth_and_keeps_progress(game, ladder, alice):
    give_box(game, alice)
    set_beaten(game, alice, 10)
    assert win(game, alice, level=4).coins == ladder.coins(alice) == 4 * COIN
    assert ladder.progress(alice).beaten == 10


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("score", [4, 5], ids=["loss", "draw"])
def test_loss_or_draw_sent_as_a_win_is_refused(game, ladder, alice, line, refuses, score, first):
    sides = ladder.sides_of(alice, line.hand)
    for seed in count():
        dealt = pinned_deal(game, alice, seed)
        played = play_randomly(dealt.deal, sides, Random(seed))
        if (played.score[0], played.first) == (score, first):
            break
    refuses(alice, (dealt, line.hand, player_moves(played)), "NotAWin", score=score)


def test_card_given_away_after_the_game_is_refused(game, alice, bob, line, refuses):
    game.transfer(alice, bob, line.hand[4])
    refuses(alice, line, "NotCardOwner", id=line.hand[4], owner=bob.address)


def test_card_that_does_not_exist_is_refused(alice, line, refuses):
    refuses(alice, replace(line, hand=[*line.hand[:4], 990]), "UnknownCard", id=990)


@pytest.mark.parametrize(("one", "other"), [(0, 1), (0, 4), (3, 4)])
def test_card_fielded_twice_is_refused(alice, line, refuses, one, other):
    hand = list(line.hand)
    hand[other] = hand[one]
    refuses(alice, replace(line, hand=hand), "DuplicateCard", id=hand[one])


@pytest.mark.parametrize("size", [4, 6])
def test_hand_of_another_size_is_refused(game, ladder, alice, line, size):
    play = (alice.address, line.deal.ticket, [LOAN] * size, b"")
    with refused("WrongHandSize", size=size):
        game.send(alice, ladder.contract.call("settle", play))


def test_illegal_moves_are_each_refused_by_name(ladder, alice, line, refuses):
    (index, cell), (next_index, next_cell), *rest = line.moves
    played = line.deal.deal.replay(ladder.sides_of(alice, line.hand), line.moves[:1])
    opponents_cell = played.moves[-1][1]
    for second, error in [
        ((next_index, cell), "CellOccupied"),
        ((next_index, opponents_cell), "CellOccupied"),
        ((next_index, 9), "CellOutOfRange"),
        ((next_index, 15), "CellOutOfRange"),
        ((index, next_cell), "CardNotInHand"),
        ((5, next_cell), "CardNotInHand"),
        ((15, next_cell), "CardNotInHand"),
    ]:
        refuses(alice, replace(line, moves=[(index, cell), second, *rest]), error, move=2)
    for moves in (line.moves[:-1], (*line.moves, (0, 0))):
        refuses(alice, replace(line, moves=moves), "WrongMoveCount", expected=len(line.moves))


def test_deal_settled_twice_is_refused_with_or_without_a_new_deal(ladder, alice, line, refuses):
    ladder.settle(alice, *line)
    refuses(alice, line, "DealNotOpen")
    ladder.deal(alice)
    refuses(alice, line, "DealNotOpen")


def test_another_players_deal_or_moves_are_refused(game, ladder, alice, bob, line, refuses):
    give_box(game, bob)
    own = ladder.deal(bob)
    refuses(bob, line, "NotYourDeal", player=alice.address)
    refuses(bob, replace(line, deal=replace(line.deal, player=bob.address)), "DealNotOpen")
    refuses(bob, replace(line, deal=own), "NotCardOwner", owner=alice.address)
    assert ladder.settle(alice, *line).level == 1


@pytest.mark.parametrize(("level", "error"), [(1, "TeleportLocked"), (3, "LevelLocked")])
def test_next_deal_at_a_closed_level_is_refused_and_the_win_kept(
    game, ladder, alice, line, level, error
):
    with minting_nothing(game), refused(error, level=level, current=2):
        ladder.settle_and_deal(alice, *line, level)
    assert ladder.settle_and_deal(alice, *line, 2).dealt


def test_five_cards_of_one_design_can_win(game, ladder, alice):
    line = winning_line(game, alice, give_cards(game, alice, [105] * 5))
    assert ladder.settle(alice, *line).level == 1


def test_gilding_counts_for_the_gilded_cards_alone(game, ladder, alice):
    """Wins that gilding decides are accepted, and refused with the gilded card's plain twin."""
    plain = give_cards(game, alice, [101, 102, 103, 104, 105])
    for place in (0, 4):
        hand = list(plain)
        hand[place] = give_card(game, alice, 101 + place, gilded=True).id
        for seed in count():
            pinned_deal(game, alice, seed)
            line = winning_line(game, alice, hand)
            with suppress(IllegalMoveError):  # The opponent may answer the plain card elsewhere.
                if line.deal.deal.replay(ladder.sides_of(alice, plain), line.moves).winner != 0:
                    break
        with refused("NotAWin"):
            ladder.settle(alice, *replace(line, hand=plain))
        with rewinding(game.chain):
            assert ladder.settle(alice, *line).level == 1


def test_player_who_gave_every_card_away_wins_with_loans(game, ladder, alice, bob):
    for card in give_box(game, alice):
        game.transfer(alice, bob, card.id)
    line = winning_line(game, alice)
    assert line.hand == [LOAN] * 5
    played = line.deal.deal.replay([game.design(101).sides] * 5, line.moves)
    assert ladder.settle(alice, *line).score == played.score


def test_loan_without_a_box_is_refused(game, ladder, alice, refuses):
    hand = [*give_cards(game, alice, [101] * 4), LOAN]
    refuses(alice, (ladder.deal(alice), hand, []), "LoanNeedsBox")
    with pytest.raises(GameError, match="Open your box"):
        ladder.suggest_hand(alice)


def test_client_given_a_hand_that_cannot_settle_refuses_before_the_game(game, ladder, alice, bob):
    hers, his = give_box(game, alice)[0].id, give_box(game, bob)[0].id
    for hand, cause in [
        ([hers, hers], "named twice"),
        ([hers, his], "not yours"),
        ([990], "does not exist"),
        ([LOAN] * 6, "five cards, not 6"),
    ]:
        with pytest.raises(GameError, match=cause):
            ladder.sides_of(alice, hand)


def test_reward_depends_on_later_entropy_and_is_one_of_the_five(game, ladder, alice):
    give_box(game, alice)
    set_beaten(game, alice, 10)
    seeds = count()
    while len(set(pinned_deal(game, alice, next(seeds), level=5).deal.designs)) < 5:
        pass
    line = winning_line(game, alice, give_cards(game, alice, [1001] * 5), level=5)
    won = ladder.settle(alice, *line)
    assert won.reward.ticket > won.receipt.block
    with refused("EntropyPending"):
        game.send(alice, game.contract("Cards").call("reveal", won.reward.number))

    pool, minted = reveal.reward_pool(line.deal.deal.designs), Counter()
    for entropy in map(entropy_of, range(40)):
        with rewinding(game.chain):
            reveal_with(game, won.reward, entropy)
            card = game.card(won.reward.ids[0])
        seed = draw.seed_of(entropy, game.contract("Cards").address, won.reward.number)
        assert card.design == reveal.fresh(pool, seed, 1)[0].design
        minted[card.design] += 1
    assert set(minted) == set(line.deal.deal.designs)


def test_previous_reward_revealed_by_somebody_else_does_not_stop_a_settle(
    game, ladder, alice, bob, line
):
    game.reveal(bob, [ladder.settle_and_deal(alice, *line).reward])
    won = ladder.settle_and_deal(alice, *winning_line(game, alice))
    assert (won.level, won.revealed) == (2, [])


def test_player_without_ether_deals_and_settles_through_the_forwarder(game, ladder):
    player = dev_key(50)
    forward(game, player, game.contract("MysteryBox").call("open"))
    forward(game, player, ladder.deal_call())
    forward(game, player, ladder.settle_and_deal_call(*winning_line(game, player)))
    assert (ladder.coins(player), ladder.open_deal(player).level) == (10 * COIN, 2)
    assert game.chain.balance(player.address) == 0


def test_coin_cannot_be_minted_or_sealed_again_by_its_deployer(game, host):
    coin = game.contract("BrofistCoin")
    with refused("Unauthorized", caller=host.address):
        game.send(host, coin.call("mint", host.address, 1))
    with refused("CoinAlreadySealed"):
        game.send(host, coin.call("seal", host.address))
    assert coin.read("totalSupply") == 0
