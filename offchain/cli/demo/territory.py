from offchain.cli.demo import Stage
from offchain.cli.frame import Document
from offchain.cli.views import territory as views
from offchain.rules.territory import Cell

TITLE = "Take cells, fight for one, call time"

_TARGET = Cell(3, 2)
_RIVALS_CELLS = (_TARGET, Cell(4, 2), Cell(5, 2))
_PLAYERS_CELLS = (Cell(2, 2), Cell(3, 1))


def play(stage: Stage) -> Document:
    territory, show = stage.client.territory, stage.session.show
    territory.set_nickname(stage.player, "Challenger")
    territory.set_nickname(stage.rival, "Rival")

    # The rival leads with its weakest cards, and the player keeps its strongest for the attack.
    theirs = sorted(territory.hand(stage.rival), key=lambda card: card.power)
    attacker, *ours = sorted(territory.hand(stage.player), key=lambda card: -card.power)
    for account, hand, cells in (
        (stage.rival, theirs, _RIVALS_CELLS),
        (stage.player, ours, _PLAYERS_CELLS),
    ):
        for card, cell in zip(hand, cells, strict=False):
            territory.place(account, card.id, *cell)

    move = territory.place(stage.player, attacker.id, *_TARGET)
    state = territory.state()
    show("Both players place cards, and then the first attacks.\n")
    show(views.move_preview(move, state.nicknames), views.result_line(move), "")
    show(views.map_view(state, move.player))

    board = territory.close_round()
    show("\nThe host calls time.", views.leaderboard_view(board))
    return {"battle": views.move_json(move), **views.leaderboard_json(board)}
