"""Plays several players at random, and holds the chain to `offchain.rules` after every step."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from random import Random

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from offchain.rules import territory
from offchain.rules.elements import ELEMENTS, season_of
from offchain.rules.rounds import RoundTerms
from offchain.rules.territory import Cell, IllegalPlacementError, Map
from tests.support.cards import give_box, give_card
from tests.support.chain import examples, refused, rewinding
from tests.support.territory import table_with

picks = st.integers(0, 2**16)
# Small maps, so that cards meet.
terms = st.builds(
    RoundTerms,
    columns=st.integers(2, 4),
    rows=st.integers(2, 3),
    advantage=st.sampled_from([1.5, 1, 2.5, 5]),
    disadvantage=st.sampled_from([0.5, 0, 1]),
    season_bonus=st.sampled_from([2, 0, 9]),
)


class MapMachine(RuleBasedStateMachine):
    def __init__(self, table, players, seen):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(rewinding(table.game.chain))
        self.game, self.chain_map, self.seen = table.game, table.territory, seen
        self.players = {player.address: player for player in players}
        self.hopeless_attacks = self.game.deployment.settings.hopeless_attacks
        self.cards = {card.id: card for card in self.game.supply().cards}
        self.map = Map()
        self.counter = 0
        self.round = 1
        self.recorded = {}
        self.battles = []
        self.picks_made = count()

    def teardown(self):
        self.stack.close()

    @property
    def is_open(self):
        return self.round not in self.recorded

    @initialize(terms=terms, seed=picks)
    def start_on_a_busy_map(self, terms, seed):
        self.close()
        self.open_round(terms)
        for _ in range(6):
            self.place_on_an_empty_cell(seed, seed)
        self.attack([(seed, seed)] * 4)

    @precondition(lambda self: self.is_open)
    @rule(card=picks, cell=picks)
    def place_on_an_empty_cell(self, card, cell):
        terms = self.map.terms
        cells = {Cell(column, row) for column in range(terms.columns) for row in range(terms.rows)}
        hand = [card.id for card in self.map.hand(self.cards.values())]
        self.place(self.pick(hand, card), self.pick(cells - self.map.cards.keys() or cells, cell))

    @precondition(lambda self: self.is_open and self.map.cards)
    @rule(attacks=st.lists(st.tuples(picks, picks), min_size=1, max_size=4))
    def attack(self, attacks):
        for card, cell in attacks:
            target = self.pick(self.map.cards, cell)
            hand = self.map.hand(self.cards.values())
            enemies = [c.id for c in hand if c.owner != self.map.cards[target].owner]
            self.place(self.pick(enemies or self.cards, card), target)
            self.map_and_powers_equal_the_mirror()

    @rule(card=picks, column=st.integers(0, 4), row=st.integers(0, 3))
    def place_anything_anywhere(self, card, column, row):
        self.place(self.pick(self.cards, card), Cell(column, row))

    @rule(card=picks, to=picks)
    def transfer(self, card, to):
        card, owner = self.placed_or_any(card), self.pick(self.players, to)
        self.game.transfer(self.players[card.owner], owner, card.id)
        self.cards[card.id] = replace(card, owner=owner, transfers=card.transfers + 1)
        self.map = self.map.after_transfer(card.id, owner)
        self.seen["transfer after time"] += not self.is_open and bool(self.map.cell_of(card.id))

    @precondition(lambda self: len(self.cards) > 14)
    @rule(card=picks)
    def burn(self, card):
        card = self.placed_or_any(card)
        others = [give_card(self.game, card.owner).id for _ in range(2)]
        self.game.request_burn(self.players[card.owner], [card.id, *others])
        self.seen["burn on the map"] += bool(self.map.cell_of(card.id))
        del self.cards[card.id]
        self.map = self.map.after_burn(card.id)

    @rule()
    def change_season(self):
        self.game.seasons.advance()
        self.counter += 1

    @precondition(lambda self: self.is_open and len(self.battles) > 4)
    @rule(card=picks, to=picks)
    def call_time_and_transfer(self, card, to):
        self.close()
        self.transfer(card, to)

    @precondition(lambda self: not self.is_open)
    @rule(terms=st.none() | terms)
    def open_round(self, terms):
        self.chain_map.open_round(None, terms)
        self.map = Map(terms or self.map.terms)
        self.round += 1
        self.battles = []

    @invariant()
    def map_and_powers_equal_the_mirror(self):
        state = self.chain_map.state()
        assert state.map == self.map
        assert (state.round.number, state.phase == "open") == (self.round, self.is_open)
        assert state.season == season_of(self.counter)
        assert self.game.cards(self.cards) == list(self.cards.values())

    @invariant()
    def cells_standings_and_log_equal_the_mirror(self):
        held = {card.id: cell for cell, card in self.map.cards.items()}
        assert self.chain_map.cells_of(self.cards) == held
        expected = self.recorded.get(self.round, territory.standings(self.map))
        assert self.chain_map.leaderboard().standings == expected
        assert [move.battle for move in self.chain_map.log()] == self.battles

    def pick(self, items, number):
        """Hypothesis favours 0 and repeats itself, so the number only seeds the choice."""
        return Random(f"{number} {next(self.picks_made)}").choice(sorted(items))

    def close(self):
        self.chain_map.close_round()
        self.recorded[self.round] = territory.standings(self.map)

    def placed_or_any(self, number):
        placed = [card.id for card in self.map.cards.values()]
        return self.cards[self.pick([*placed, self.pick(self.cards, number)], number)]

    def place(self, card_id, cell):
        card, season = self.cards[card_id], season_of(self.counter)
        occupant = self.map.cards.get(cell)
        call = self.chain_map.place_call(card_id, *cell, occupant and occupant.id, season)
        try:
            if not self.is_open:
                raise IllegalPlacementError("RoundOver", "Time was called.")
            after = territory.place(
                self.map, card, cell, season, hopeless_attacks=self.hopeless_attacks
            )
        except IllegalPlacementError as illegal:
            with refused(illegal.name):
                self.game.send(self.players[card.owner], call)
            self.seen[illegal.name] += 1
            return

        (move,) = self.chain_map.moves_in(self.game.send(self.players[card.owner], call))
        assert (move.outcome, move.battle) == (after.result, after.battle)
        self.seen[move.outcome] += 1
        if after.battle:
            self.note_what_it_covers(after, cell)
            self.battles.append(after.battle)
            self.cards |= {card.id: after.card, occupant.id: after.defender}
        self.map = after.map

    def note_what_it_covers(self, after, cell):
        battle, fighters = after.battle, {after.card.owner, after.defender.owner}
        others = self.players.keys() - fighters
        last = Cell(self.map.terms.columns - 1, self.map.terms.rows - 1)
        walls = (cell.column in (0, last.column)) + (cell.row in (0, last.row))
        self.seen[("middle", "edge", "corner")[walls]] += 1
        self.seen["third party"] += any(self.map.support(other, cell) for other in others)
        self.seen["tie"] += battle.outcome.attack == battle.outcome.defence
        self.seen["half point"] += battle.outcome.attack % 1 != 0
        self.seen["power 1"] += 1 in (battle.attacker.power, battle.defender.power)


@pytest.mark.parametrize("hopeless_attacks", [True, False])
def test_random_play_keeps_the_chain_equal_to_the_mirror(
    new_game, alice, bob, carol, hopeless_attacks
):
    table, players = table_with(new_game, hopeless_attacks=hopeless_attacks), (alice, bob, carol)
    for seed, player in enumerate(players):
        give_box(table.game, player, seed)
        give_card(table.game, player, element=ELEMENTS[seed], power=1)
    seen = Counter()

    run_state_machine_as_test(
        lambda: MapMachine(table, players, seen), settings=examples(7, stateful_step_count=20)
    )

    covered = {"placed", "won", "lost", "corner", "edge", "third party", "half point", "power 1"}
    assert covered <= set(+seen)
