"""Keccak-256, which the standard library lacks: its SHA-3 pads differently."""

_MASK = (1 << 64) - 1
_RATE = 136


def _round_constants() -> list[int]:
    constants, register = [], 1
    for _ in range(24):
        constant = 0
        for bit in range(7):
            constant |= (register & 1) << ((1 << bit) - 1)
            register = ((register << 1) ^ (0x71 if register & 0x80 else 0)) & 0xFF
        constants.append(constant)
    return constants


def _lane_moves() -> list[tuple[int, int, int]]:
    """For each lane: where it is, where the pi step takes it, and how far rho rotates it."""
    moves, x, y = [(0, 0, 0)], 1, 0
    for step in range(24):
        source = x + 5 * y
        x, y = y, (2 * x + 3 * y) % 5
        moves.append((source, x + 5 * y, (step + 1) * (step + 2) // 2 % 64))
    return moves


_ROUND_CONSTANTS = _round_constants()
_LANE_MOVES = _lane_moves()
_ROW_NEIGHBOURS = [(i, i - i % 5 + (i + 1) % 5, i - i % 5 + (i + 2) % 5) for i in range(25)]


def _permute(lanes: list[int]) -> list[int]:
    moved = [0] * 25
    for constant in _ROUND_CONSTANTS:
        parity = [
            lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20]
            for x in range(5)
        ]
        theta = [
            parity[x - 1] ^ ((parity[x - 4] << 1 | parity[x - 4] >> 63) & _MASK) for x in range(5)
        ]
        for source, target, turn in _LANE_MOVES:
            lane = lanes[source] ^ theta[source % 5]
            moved[target] = (lane << turn | lane >> (64 - turn)) & _MASK
        lanes = [moved[i] ^ (~moved[j] & moved[k]) for i, j, k in _ROW_NEIGHBOURS]
        lanes[0] ^= constant
    return lanes


def keccak256(data: bytes) -> bytes:
    padded = bytearray(data + b"\x01" + bytes(-(len(data) + 1) % _RATE))
    padded[-1] |= 0x80
    lanes = [0] * 25
    for start in range(0, len(padded), _RATE):
        for i in range(_RATE // 8):
            lanes[i] ^= int.from_bytes(padded[start + 8 * i : start + 8 * i + 8], "little")
        lanes = _permute(lanes)
    return b"".join(lane.to_bytes(8, "little") for lane in lanes[:4])


def hash_words(*words: int) -> int:
    """Solidity's `uint256(keccak256(abi.encode(...)))` of unsigned integers."""
    return int.from_bytes(keccak256(b"".join(word.to_bytes(32) for word in words)))
