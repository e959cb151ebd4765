import io

import pytest
from rich.console import Console

from offchain.cli.views.cards import cards_table
from offchain.cli.views.territory import map_view
from offchain.rules.cards import Card
from tests.support.cards import give_card

CARD = Card(12345, "", 1001, "[b]Default Settings Forever", 10, (3, 2, 10, 2), "grass", 4)


@pytest.mark.parametrize("width", [30, 40, 55, 64, 70, 80])
def test_cards_in_a_narrow_terminal_keep_every_value_whole(width):
    console = Console(file=io.StringIO(), width=width, markup=False)
    console.print(cards_table([CARD]))
    shown = console.file.getvalue()
    for whole in ("12345", "1001", "3 2 A 2", "grass", "Element", "Power", *CARD.title.split()):
        assert whole in shown
    assert max(map(len, shown.splitlines())) <= width


def test_map_abbreviates_its_cells_to_fit_the_terminal(game, host):
    game.territory.place(host, give_card(game, host, element="grass", power=9).id, 7, 5)
    for width, cell in {76: "│ grass 9│", 75: "│ G 9 │", 52: "│ G 9 │", 40: "│G9│"}.items():
        console = Console(file=io.StringIO(), width=width)
        console.print(map_view(game.territory.state(), host.address, width))
        assert cell in console.file.getvalue()
