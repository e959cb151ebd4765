"""Weighted draws. Mirrors `Draw`."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from offchain.rules.keccak import hash_words


def entry_at(weights: Sequence[int], point: int) -> int:
    """The entry that a point falls in when the weights are laid end to end."""
    return bisect_right(list(accumulate(weights)), point)


def word(seed: int, n: int) -> int:
    """The nth independent random word of a seed."""
    return hash_words(seed, n)


def seed_of(entropy: int, requester: str, request: int) -> int:
    """A seed that belongs to one request of the contract at the address `requester`."""
    return hash_words(entropy, int(requester, 16), request)
