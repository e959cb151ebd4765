"""An hour of a full room on the map, to see what fatigue does to power."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from random import Random
from statistics import fmean

from offchain.rules import territory
from offchain.rules.cards import Card
from offchain.rules.elements import Element, season_of
from offchain.rules.territory import Cell, IllegalPlacementError, Map, Placement
from offchain.services.simulator.dice import Dice
from offchain.services.simulator.player import open_box
from offchain.services.simulator.scenario import Scenario

PLAYERS = 30
MINUTES = 60

_SECONDS_TO_PLACE = 30
_SECONDS_A_SEASON = 600
_CELLS_LOOKED_AT = 3
_RASH_SHARE = 0.25  # Of the turns with no win in sight, those that attack all the same.


@dataclass(frozen=True)
class Minute:
    minute: int
    cards: int
    mean_power: float
    mean_power_on_map: float | None  # None while the map is empty.
    spent_share: float  # Of cards at power 1.
    battles: int  # So far.


def simulate_map(scenario: Scenario) -> list[Minute]:
    """The room at the start and after each minute. Its players have only their boxes."""
    settings = scenario.settings
    room = _Room(scenario)
    turn_seconds = max(_SECONDS_TO_PLACE, settings.placing_cooldown)
    season_seconds = max(_SECONDS_A_SEASON, settings.season_cooldown)
    refill_turns = -(-settings.box_refill // turn_seconds)
    room.open_boxes()
    minutes = [room.after(0)]
    for second in range(MINUTES * 60):
        turn, wait = divmod(second, turn_seconds)
        if not wait and (second < settings.round_length or not settings.round_length):
            if turn and refill_turns and turn % refill_turns == 0:
                room.open_boxes()
            room.take_turns(season_of(second // season_seconds))
        if second % 60 == 59:
            minutes.append(room.after(len(minutes)))
    return minutes


class _Room:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._random = Random(f"{scenario.seed} map")
        self._dice = Dice(self._random)
        self._map = Map()
        terms = self._map.terms
        self._cells = [Cell(*place) for place in product(range(terms.columns), range(terms.rows))]
        self._owned: dict[str, dict[int, Card]] = {f"player {n}": {} for n in range(PLAYERS)}
        self._battles = 0

    def open_boxes(self) -> None:
        for player in self._owned:
            self._keep(open_box(self._scenario, self._dice, player))

    def take_turns(self, season: Element) -> None:
        for player in self._random.sample(list(self._owned), PLAYERS):
            if placement := self._choose(player, season):
                self._map = placement.map
                self._keep(card for card in (placement.card, placement.defender) if card)
                self._battles += placement.battle is not None

    def after(self, minute: int) -> Minute:
        powers = [card.power for cards in self._owned.values() for card in cards.values()]
        placed = [card.power for card in self._map.cards.values()]
        on_map = fmean(placed) if placed else None
        spent = powers.count(1) / len(powers)
        return Minute(minute, len(powers), fmean(powers), on_map, spent, self._battles)

    def _keep(self, cards: Iterable[Card]) -> None:
        for card in cards:
            self._owned[card.owner][card.id] = card

    def _choose(self, player: str, season: Element) -> Placement | None:
        """An empty cell, or else a win among a few cells, or else now and then a lost battle."""
        hand = sorted(self._map.hand(self._owned[player].values()), key=lambda card: card.power)
        if not hand:
            return None
        taken = self._map.cards
        if empty := [cell for cell in self._cells if cell not in taken]:
            return territory.place(self._map, hand[-1], self._random.choice(empty), season)

        enemies = [cell for cell in self._cells if taken[cell].owner != player]
        targets = self._random.sample(enemies, min(_CELLS_LOOKED_AT, len(enemies)))
        strongest = {card.element: card for card in hand}.values()
        losing = None
        for attack in self._attacks(product(strongest, targets), season):
            if attack.result == "won":
                return attack
            losing = losing or attack
        return losing if self._random.random() < _RASH_SHARE else None

    def _attacks(self, tries: Iterable[tuple[Card, Cell]], season: Element) -> Iterator[Placement]:
        hopeless = self._scenario.settings.hopeless_attacks
        for card, cell in tries:
            try:
                yield territory.place(self._map, card, cell, season, hopeless_attacks=hopeless)
            except IllegalPlacementError:
                continue
