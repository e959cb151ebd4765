from tests.support.market import coin, market, wallet

__all__ = ["coin", "market", "wallet"]
