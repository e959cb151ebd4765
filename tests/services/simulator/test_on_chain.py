"""The simulator takes its randomness from a real chain, and keeps its own books."""

from collections import Counter
from dataclasses import replace
from itertools import count
from random import Random

from offchain.config.catalog_file import default_catalog
from offchain.rules import draw, ladder
from offchain.rules.designs import numbered
from offchain.services.simulator.dice import Blank, Dice
from offchain.services.simulator.matches import Matches
from offchain.services.simulator.player import Player, World
from offchain.services.simulator.scenario import LEVELS, Scenario
from offchain.services.simulator.tally import Tally
from tools.staging.stage import entropy_of, pin_entropy, reveal_with


class ChainDice(Dice):
    """Takes each action on chain. Words come from the entropy, never from the minted cards."""

    def __init__(self, game, accounts):
        self.game = game
        self.accounts = {account.address: account for account in accounts}
        self.entropies = map(entropy_of, count())
        self.owners = {}

    def box(self, address, size):
        return self.reveal(self.game.request_box(self.accounts[address]))

    def burn(self, address, cards):
        ids = self.gather(address, cards)
        return self.reveal(self.game.request_burn(self.accounts[address], ids))[0]

    def deal(self, address, level):
        self.dealt, entropy = self.game.ladder.deal(self.accounts[address]), next(self.entropies)
        pin_entropy(self.game.chain, self.dealt.ticket, entropy)
        contract = self.game.ladder.contract.address
        return ladder.seed_of(entropy, contract, address, self.dealt.ticket)

    def reward(self, address, hand, game):
        ids, moves = self.gather(address, hand), ladder.player_moves(game)
        win = self.game.ladder.settle(self.accounts[address], self.dealt, ids, moves)
        return self.reveal(win.reward)[0]

    def gather(self, address, cards):
        for card in cards:
            if self.owners[card.id] != address:
                self.game.transfer(self.accounts[self.owners[card.id]], address, card.id)
                self.owners[card.id] = address
        return [card.id for card in cards]

    def reveal(self, request):
        entropy = next(self.entropies)
        reveal_with(self.game, request, entropy)
        self.owners.update(dict.fromkeys(request.ids, request.recipient))
        seed = draw.seed_of(entropy, self.game.contract("Cards").address, request.number)
        return [Blank(card_id, draw.word(seed, n)) for n, card_id in enumerate(request.ids)]


def test_short_run_replayed_on_chain_ends_with_the_same_supply(game, host, alice, bob, carol):
    scenario = Scenario(numbered(default_catalog()), matches=12)
    dice, tally, cards = ChainDice(game, (host, alice, bob, carol)), Tally(), []
    for kind, accounts in (("casual", [host]), ("bots", [alice, bob, carol])):
        matches = Matches(kind, Random(1), real_games=True)
        world = World(scenario, dice, matches, tally, burning=True)
        player = Player(world, [account.address for account in accounts])
        player.live()
        cards += player.cards

    on_chain = game.supply()
    assert not on_chain.waiting
    levels = Counter(card.level for card in on_chain.cards)
    assert tally.supply(scenario.matches)[-1] == tuple(levels[level] for level in LEVELS)
    assert tally.minted - tally.burned == Counter(card.design for card in on_chain.cards)
    assert tally.gilded.total() == sum(card.gilded for card in on_chain.cards)
    assert tally.coin.total() * ladder.COIN == game.coin.supply()
    assert {replace(card, owner="") for card in cards} == {
        replace(card, owner="", transfers=0) for card in on_chain.cards
    }
    assert tally.burned, "the run must include burns"
    assert game.ladder.progress(bob).beaten, "the bot must reach its second address"
