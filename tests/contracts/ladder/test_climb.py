"""One player's whole ladder, on chain."""

from offchain.chain.game.ladder import Ladder
from offchain.rules.ladder import COIN, Progress
from tests.support.cards import give_box
from tests.support.ladder import winning_line


def test_new_player_climbs_all_ten_levels_at_one_transaction_a_win_and_teleports(game, alice):
    ladder = Ladder(game)
    give_box(game, alice)
    progress, coins, previous = Progress(), 0, None

    for level, next_level in [*((n, None) for n in range(1, 10)), (10, 3), (3, 10), (10, None)]:
        line = winning_line(game, alice, level=level)
        sent = game.chain.nonce(alice.address)
        won = ladder.settle_and_deal(alice, *line, next_level)

        assert game.chain.nonce(alice.address) == sent + 1
        assert (won.level, won.coins, won.dealt) == (level, progress.prize(level), True)
        progress, coins = progress.after_win(level), coins + won.coins
        assert ladder.progress(alice) == progress
        assert ladder.open_deal(alice).level == (next_level or progress.level)
        assert [card.design in previous for card in won.revealed] == [True] * bool(previous)
        previous = line.deal.deal.designs

    assert progress.can_teleport
    assert ladder.coins(alice) == coins == (550 + 3 + 10) * COIN
    assert game.reveal(alice)[0].design in previous
    assert len(game.cards_of(alice)) == 7 + 12
