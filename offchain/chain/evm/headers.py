"""A block's header, and what its bloom filter rules out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from eth_utils.crypto import keccak

_BLOOM_BITS = 2048


@dataclass(frozen=True)
class Header:
    number: int
    hash: str
    parent: str
    timestamp: int
    base_fee: int
    gas_limit: int
    bloom: int | None  # None if the node left it out.

    @classmethod
    def of(cls, block: dict[str, Any]) -> "Header":
        return cls(
            number=int(block["number"], 16),
            hash=block.get("hash", ""),
            parent=block.get("parentHash", ""),
            timestamp=int(block["timestamp"], 16),
            base_fee=int(block.get("baseFeePerGas") or "0", 16),
            gas_limit=int(block["gasLimit"], 16),
            bloom=int(block["logsBloom"], 16) if block.get("logsBloom") else None,
        )

    def may_hold_logs_of(self, addresses: Iterable[str]) -> bool:
        """False is certain. True is often wrong on a busy chain."""
        bloom = self.bloom
        return bloom is None or any(bloom & bits == bits for bits in map(_bloom_of, addresses))


def _bloom_of(address: str) -> int:
    digest = keccak(hexstr=address)
    places = {int.from_bytes(digest[at : at + 2]) % _BLOOM_BITS for at in (0, 2, 4)}
    return sum(1 << place for place in places)
