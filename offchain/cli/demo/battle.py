from dataclasses import asdict

from rich.text import Text

from offchain.chain.game.referee import Fight, Referee, Verdict
from offchain.cli.demo import Stage
from offchain.cli.frame import Document
from offchain.cli.views.battle import explanation
from offchain.cli.views.cards import element_text
from offchain.errors import GameError
from offchain.rules.battle import Fighter, resolve

TITLE = "A new season and a battle, in Python and on chain"


def play(stage: Stage) -> Document:
    client, show = stage.client, stage.session.show
    before = client.seasons.current().element
    season = client.seasons.advance(stage.player).element
    show(
        Text.assemble(
            "The season turns from ", element_text(before), " to ", element_text(season), "."
        )
    )

    cards = [client.cards_of(player)[-1] for player in (stage.player, stage.rival)]
    attacker, defender = (Fighter(card.element, card.power) for card in cards)
    outcome = resolve(attacker, defender, season)
    show(f"{cards[0].title} attacks {cards[1].title}.\n")
    show(explanation(attacker, defender, season, outcome))

    (on_chain,) = Referee(client.chain.rpc).resolve([Fight(attacker, defender, season)])
    if on_chain != Verdict.of(outcome):
        raise GameError(f"Solidity and Python disagree on {attacker} against {defender}.")
    show(f"The contract agrees: attack {on_chain.attack:g}, defence {on_chain.defence:g}.")
    return {"season": season, **asdict(outcome)}
