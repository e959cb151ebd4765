"""Fixtures and actors for the market's tests."""

import pytest

from tests.support.cards import give_card, new_player


@pytest.fixture
def market(game):
    return game.market


@pytest.fixture
def coin(game):
    return game.coin


@pytest.fixture
def wallet(game, harness):
    return Wallet(game, harness("TraderWallet"))


class Wallet:
    """A contract wallet, which has approved the market for its cards and its coin."""

    def __init__(self, game, contract):
        self._game, self._contract, self.address = game, contract, contract.address
        market = game.contract("Market").address
        self.send(game.contract("Cards").call("setApprovalForAll", market, True))
        self.send(game.contract("BrofistCoin").call("approve", market, 2**256 - 1))

    def send(self, call):
        return self._game.send(None, self._contract.call("execute", call.to, call.data))

    def refuse_cards(self, refusing=True):
        self._game.send(None, self._contract.call("refuseCards", refusing))

    def on_next_card(self, call):
        self._game.send(None, self._contract.call("onNextCard", call.to, call.data))


def tire(game, owner, card_id):
    """Costs a card one power in a real battle, on the map's first cell."""
    territory, enemy = game.territory, new_player(game, 0)
    territory.place(enemy, give_card(game, enemy, power=9).id, 0, 0)
    territory.place(owner, card_id, 0, 0)


def owners(game, ids):
    return [card.owner for card in game.cards(ids)]
