from collections import Counter
from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule, run_state_machine_as_test

from offchain.chain.evm.accounts import dev_key
from offchain.rules.burn import triples
from offchain.rules.designs import Design, numbered
from offchain.rules.reveal import level_pool
from tests.support.card_machine import CardMachine
from tests.support.chain import examples, pass_time
from tests.support.reveals import mirrored
from tools.staging.stage import entropy_of, pin_entropy

# So few that three of a kind are common.
DESIGNS = [Design(f"Beast {n}", level, (1, 2, 3, 4)) for n, level in enumerate([1, *range(1, 11)])]
PLAYERS = [dev_key(n) for n in (1, 2, 3)]
players, picks = st.sampled_from(PLAYERS), st.integers(0, 999)


class Collecting(CardMachine):
    def __init__(self, game, done):
        super().__init__(game, PLAYERS)
        self.designs = list(DESIGNS)
        self.done = done

    def triples(self):
        hands = ([c for c in self.cards.values() if c.owner == owner] for owner in self.players)
        return [triple for hand in hands for triple in triples(hand)]

    @initialize(player=players, pick=picks)
    def start_with_cards(self, player, pick):
        self.open_box(player)
        self.reveal(pick)

    @rule(player=players)
    def open_box(self, player):
        pass_time(self.game.chain, 1)
        self.waiting[self.game.request_box(player)] = level_pool(numbered(self.designs), 1)

    @precondition(lambda self: self.waiting)
    @rule(pick=picks)
    def reveal(self, pick):
        request = list(self.waiting)[pick % len(self.waiting)]
        pin_entropy(self.game.chain, request.ticket, entropy_of(request.ticket))
        expected = mirrored(self.game, request, self.waiting.pop(request))
        self.game.send(None, self.game.contract("Cards").call("reveal", request.number))
        self.cards |= {card.id: card for card in expected}
        self.done[f"reveal {request.origin}"] += 1

    @precondition(lambda self: self.cards)
    @rule(pick=picks, to=players)
    def transfer(self, pick, to):
        card = list(self.cards.values())[pick % len(self.cards)]
        self.game.transfer(self.players[card.owner], to, card.id)
        self.cards[card.id] = replace(card, owner=to.address, transfers=card.transfers + 1)
        self.done["transfer"] += 1

    @precondition(lambda self: self.triples())
    @rule(pick=picks)
    def burn(self, pick):
        triple = self.triples()[pick % len(self.triples())]
        request = self.game.request_burn(self.players[triple[0].owner], [c.id for c in triple])
        self.waiting[request] = level_pool(numbered(self.designs), triple[0].level + 1)
        for card in triple:
            del self.cards[card.id]

    @rule(level=st.integers(1, 2), weight=st.integers(1, 255))
    def add_design(self, level, weight):
        self.designs.append(Design(f"Beast {len(self.designs)}", level, (4, 3, 2, 1), weight))
        self.game.add_designs(None, self.designs[-1:])
        self.done["add"] += 1


def test_any_run_of_actions_keeps_the_chain_equal_to_the_model(new_game):
    game, done = new_game(DESIGNS, box_refill=1), Counter()
    quick = examples(8, stateful_step_count=15)
    run_state_machine_as_test(lambda: Collecting(game, done), settings=quick)
    assert set(done) == {"reveal box", "reveal burn", "transfer", "add"}
