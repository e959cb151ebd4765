"""Getting BrofistCoin without playing for it."""

from bench.gas.market import mint_coin
from offchain.chain.coin import parse_amount


def give_coin(game, player, amount):
    """Really mints, with its event. `amount` is in whole coins, as a number or as typed."""
    mint_coin(game, game.address(player), parse_amount(str(amount)))
