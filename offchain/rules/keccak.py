"""Keccak-256, which the standard library lacks: its SHA-3 pads differently."""

from eth_hash.auto import keccak


def keccak256(data: bytes) -> bytes:
    return keccak(data)


def hash_words(*words: int) -> int:
    """Solidity's `uint256(keccak256(abi.encode(...)))` of unsigned integers."""
    return int.from_bytes(keccak256(b"".join(word.to_bytes(32) for word in words)))
