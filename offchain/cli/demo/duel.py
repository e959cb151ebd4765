from offchain.chain.game.referee import Referee, Replay
from offchain.cli.demo import Stage
from offchain.cli.frame import Document
from offchain.cli.views import duel as view
from offchain.errors import GameError
from offchain.rules.duel import HAND_SIZE, Game

TITLE = "A duel, in Python and on chain"


def play(stage: Stage) -> Document:
    client, show = stage.client, stage.session.show
    hands = [client.cards_of(player)[:HAND_SIZE] for player in (stage.player, stage.rival)]
    game = Game.new([[card.sides for card in hand] for hand in hands], first=0)
    while not game.is_over:
        options = (game.play(*move) for move in game.legal_moves())
        game = max(options, key=lambda after: len(after.captures))
        show(view.last_move(game))

    (on_chain,) = Referee(client.chain.rpc).replay([game])
    if on_chain != Replay.of(game):
        raise GameError(f"Solidity and Python disagree on the duel {game.position}.")
    show(view.board(game), view.result(game))
    show(
        f"The contract agrees move for move, and scores it {on_chain.score[0]}-{on_chain.score[1]}."
    )
    return view.document(game)
