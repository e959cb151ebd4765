from offchain.chain.game.coin import format_amount, format_coin
from offchain.cli.demo import Stage
from offchain.cli.frame import Document
from offchain.cli.views import ladder as view
from offchain.cli.views.cards import cards_json, cards_table
from offchain.errors import GameError
from offchain.rules import solver
from offchain.rules.ladder import player_moves

TITLE = "Climb the ladder: play off chain, prove each win on chain"

_RUNGS = 3
_MOST_DEALS = 30


def play(stage: Stage) -> Document:
    client, player, show = stage.client, stage.player, stage.session.show
    ladder, rewards, games = client.ladder, [], []
    dealt = ladder.resume_or_deal(player)
    for _ in range(_MOST_DEALS):
        hand = ladder.suggest_hand(player)
        game = solver.solve(dealt.deal, dealt.deal.start(ladder.sides_of(player, hand)))
        if game is None:
            show(f"Level {dealt.level}: no line wins this deal, so you ask for another.")
            dealt = ladder.deal(player)
            continue
        win = ladder.settle_and_deal(player, dealt, hand, player_moves(game))
        rewards += client.reveal(player, [win.reward])
        games.append({"level": win.level, "score": win.score, "gas": win.receipt.gas_used})
        show(
            f"Level {win.level}: you win {win.score[0]}-{win.score[1]}. "
            f"One transaction replays it and pays {format_coin(win.coins)}."
        )
        if len(games) == _RUNGS:
            show("\nThe last of those games ended so:", view.last_move(game))
            show(view.position(game, stage.session.console.width))
            break
        dealt = ladder.resume_or_deal(player)
    if not games:
        raise GameError(f"No line won any of {_MOST_DEALS} deals. Run the demo again.")

    show("\nEach win also mints one of the opponent's designs:", cards_table(rewards))
    coins = format_amount(ladder.coins(player))
    return {"games": games, "cards": cards_json(rewards), "coins": coins}
