from dataclasses import asdict

import click

from offchain.cli.frame import Document, offline
from offchain.cli.session import Session
from offchain.rules.battle import STANDARD_TERMS, BattleTerms, Fighter, resolve
from offchain.rules.elements import ELEMENTS, Element
from offchain.rules.roll import TOP_POWER

_ELEMENT = click.Choice(ELEMENTS, case_sensitive=False)
_SUPPORT = click.IntRange(0, 4 * TOP_POWER)
_MULTIPLIER = click.FloatRange(0, 100)


@click.command("battle", context_settings={"show_default": True})
@click.argument("attacker_element", type=_ELEMENT, metavar="ATTACKER")
@click.argument("attacker_power", type=int, metavar="POWER")
@click.argument("defender_element", type=_ELEMENT, metavar="DEFENDER")
@click.argument("defender_power", type=int, metavar="POWER")
@click.option("--season", type=_ELEMENT, default=ELEMENTS[0], help="The element in season.")
@click.option(
    "--attacker-support",
    type=_SUPPORT,
    default=0,
    help="The summed power of the attacker's cards next to the cell.",
)
@click.option("--defender-support", type=_SUPPORT, default=0, help="The same for the defender.")
@click.option(
    "--advantage",
    type=_MULTIPLIER,
    default=STANDARD_TERMS.advantage,
    help="The multiplier when the attacker's element wins.",
)
@click.option(
    "--disadvantage",
    type=_MULTIPLIER,
    default=STANDARD_TERMS.disadvantage,
    help="The multiplier when it loses.",
)
@click.option(
    "--season-bonus",
    type=click.IntRange(0, 255),
    default=STANDARD_TERMS.season_bonus,
    help="What a card in season adds to its power.",
)
@offline
def command(
    session: Session,
    attacker_element: Element,
    attacker_power: int,
    defender_element: Element,
    defender_power: int,
    season: Element,
    attacker_support: int,
    defender_support: int,
    advantage: float,
    disadvantage: float,
    season_bonus: int,
) -> Document:
    """Explain a battle term by term.

    ATTACKER and DEFENDER are fire, water or grass, each with a POWER of 1 to 9. No chain is needed.

    Example: memebeasts battle fire 3 grass 4 --season water
    """
    from offchain.cli.views.battle import explanation

    attacker = Fighter(attacker_element, attacker_power, attacker_support)
    defender = Fighter(defender_element, defender_power, defender_support)
    outcome = resolve(
        attacker, defender, season, BattleTerms(advantage, disadvantage, season_bonus)
    )
    session.show(explanation(attacker, defender, season, outcome))
    fighters = {"attacker": asdict(attacker), "defender": asdict(defender)}
    return {**fighters, "season": season, **asdict(outcome)}
