"""One player's life: boxes, the climb, rewards and burns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from offchain.rules import burn, ladder, reveal, roll, solver
from offchain.rules.cards import Card
from offchain.rules.designs import Sides
from offchain.rules.duel import HAND_SIZE
from offchain.rules.ladder import COIN, LOAN_DESIGN, Progress
from offchain.rules.reveal import Pool
from offchain.services.simulator.dice import Blank, Dice
from offchain.services.simulator.matches import Matches
from offchain.services.simulator.scenario import Scenario
from offchain.services.simulator.tally import Tally


@dataclass(frozen=True)
class World:
    """What the players of one group share."""

    scenario: Scenario
    dice: Dice
    matches: Matches
    tally: Tally
    burning: bool


def card_from(scenario: Scenario, pool: Pool, blank: Blank, owner: str) -> Card:
    rolled = roll.fresh(blank.word, reveal.pick(pool, blank.word))
    return Card.of(blank.id, owner, rolled, scenario.catalog[rolled.design])


def open_box(scenario: Scenario, dice: Dice, address: str) -> list[Card]:
    blanks = dice.box(address, scenario.settings.box_size)
    return [card_from(scenario, scenario.level_pools[1], blank, address) for blank in blanks]


class Player:
    """Fields its five strongest cards, and burns any three alike among the rest.

    With several addresses it pools their cards and climbs on one after another, since first wins
    pay ten times as much. With no climb left, it keeps playing level 10.
    """

    def __init__(self, world: World, addresses: Sequence[str]) -> None:
        self._world = world
        self._addresses = addresses
        self._climbing = 0  # Which of the addresses plays.
        self._progress = Progress()
        self._time = 0
        self._loan = world.scenario.catalog[LOAN_DESIGN].sides
        self._hand: list[Card] = []
        self._spares: dict[int, list[Card]] = defaultdict(list)  # By design.

    @property
    def cards(self) -> list[Card]:
        return [*self._hand, *(card for alike in self._spares.values() for card in alike)]

    def live(self, *, stop_at_top: bool = False) -> None:
        scenario = self._world.scenario
        self._open_boxes()
        while self._time < scenario.matches and not (stop_at_top and self._progress.can_teleport):
            self._time += 1
            self._play_match()
            if scenario.refill_every and self._time % scenario.refill_every == 0:
                self._open_boxes()
        self._world.tally.hands[sum(map(sum, self._sides()))] += 1

    @property
    def _address(self) -> str:
        return self._addresses[self._climbing]

    def _sides(self) -> list[Sides]:
        return [card.sides for card in self._hand] + [self._loan] * (HAND_SIZE - len(self._hand))

    def _open_boxes(self) -> None:
        for address in self._addresses:
            self._receive(open_box(self._world.scenario, self._world.dice, address))

    def _play_match(self) -> None:
        scenario, dice, tally = self._world.scenario, self._world.dice, self._world.tally
        level = self._progress.level
        first_climb = self._climbing == 0 and not self._progress.can_teleport
        seed = dice.deal(self._address, level)
        deal = ladder.deal(scenario.catalog, level, seed, scenario.deal_pools[level])
        won, game = self._world.matches.decide(deal, self._sides())
        if first_climb:
            tally.deals[level] += 1
            tally.cleared[level] += won
        if not won:
            return

        blank = dice.reward(self._address, self._hand, game)
        self._receive([card_from(scenario, reveal.reward_pool(deal.designs), blank, self._address)])
        tally.coin[self._time] += self._progress.prize(level) // COIN
        self._progress = self._progress.after_win(level)
        if self._progress.can_teleport:
            tally.finishers[self._time] += first_climb
            if self._climbing + 1 < len(self._addresses):
                self._climbing += 1
                self._progress = Progress()

    def _receive(self, cards: Sequence[Card]) -> None:
        for card in cards:
            self._world.tally.mint(self._time, card)
        candidates = [*self._hand, *cards]
        self._hand = solver.suggest_hand(candidates, self._loan)
        fielded = {card.id for card in self._hand}
        for card in candidates:
            if card.id not in fielded:
                self._put_aside(card)

    def _put_aside(self, spare: Card) -> None:
        alike = self._spares[spare.design]
        alike.append(spare)
        if self._world.burning and len(alike) == burn.BURN_COUNT:
            for triple in burn.triples(alike):
                alike.clear()
                self._burn(triple)

    def _burn(self, triple: Sequence[Card]) -> None:
        scenario = self._world.scenario
        for card in triple:
            self._world.tally.burn(self._time, card)
        blank = self._world.dice.burn(self._address, triple)
        pool = scenario.level_pools[triple[0].level + 1]
        self._receive([card_from(scenario, pool, blank, self._address)])
