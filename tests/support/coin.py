"""Getting BrofistCoin without playing for it."""

from offchain.chain.game.coin import parse_amount
from tools.staging.shortcuts import mint_coin


def give_coin(game, player, amount):
    """Really mints, with its event. `amount` is in whole coins, as a number or as typed."""
    mint_coin(game, game.address(player), parse_amount(str(amount)))
