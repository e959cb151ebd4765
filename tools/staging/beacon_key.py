"""Signs rounds as drand's evmnet does, on a key that everybody knows."""

from functools import cache

from eth_utils.crypto import keccak
from py_ecc.fields import optimized_bn128_FQ as Coordinate
from py_ecc.optimized_bn128 import optimized_curve as curve

from offchain.config.settings import EVMNET, Beacon

TEST_SECRET = int.from_bytes(keccak(b"MemeBeasts test beacon")) % curve.curve_order

_P: int = Coordinate.field_modulus
_DOMAIN = b"BLS_SIG_BN254G1_XMD:KECCAK-256_SVDW_RO_NUL_"
_KECCAK_BLOCK_BYTES = 136


@cache
def beacon_of(secret: int = TEST_SECRET) -> Beacon:
    """A beacon on that key, with evmnet's schedule."""
    point = curve.normalize(curve.multiply(curve.G2, secret))
    key = "".join(f"{int(half):064x}" for axis in point for half in reversed(axis.coeffs))
    chain_hash = keccak(hexstr=key).hex()
    return EVMNET.model_copy(update={"public_key": key, "chain_hash": chain_hash})


@cache
def sign(round_number: int, secret: int = TEST_SECRET) -> str:
    """The round's signature as a relay would give it."""
    first, second = (
        (Coordinate(x), Coordinate(y), Coordinate(1))
        for x, y in map(_map_to_curve, _hash_to_field(keccak(round_number.to_bytes(8))))
    )
    point = curve.normalize(curve.multiply(curve.add(first, second), secret))
    return "".join(f"{int(axis):064x}" for axis in point)


def _hash_to_field(message: bytes) -> tuple[int, int]:
    """RFC 9380, 5.2 and 5.3.1. py_ecc's version takes only the hashes of hashlib."""
    domain = _DOMAIN + bytes([len(_DOMAIN)])
    seed = keccak(bytes(_KECCAK_BLOCK_BYTES) + message + (96).to_bytes(2) + b"\0" + domain)
    block, stream = bytes(32), b""
    for number in (1, 2, 3):
        mixed = bytes(a ^ b for a, b in zip(seed, block, strict=True))
        block = keccak(mixed + bytes([number]) + domain)
        stream += block
    return int.from_bytes(stream[:48]) % _P, int.from_bytes(stream[48:]) % _P


def _map_to_curve(u: int) -> tuple[int, int]:
    """RFC 9380, 6.6.1 (Shallue and van de Woestijne), for y^2 = x^3 + 3 with Z = 1."""
    plus, minus = 1 + 4 * u * u, 1 - 4 * u * u
    inverse = pow(plus * minus, -1, _P)
    offset = u * minus * inverse * _root(-12, parity=0)
    centre = -pow(2, -1, _P)
    last_resort = 1 - 16 * pow(3, -1, _P) * (plus * plus * inverse) ** 2
    candidates = (x % _P for x in (centre - offset, centre + offset, last_resort))
    x = next(x for x in candidates if pow(x**3 + 3, (_P - 1) // 2, _P) == 1)
    return x, _root(x**3 + 3, parity=u % 2)


def _root(square: int, parity: int) -> int:
    root = pow(square, (_P + 1) // 4, _P)
    return root if root % 2 == parity else _P - root
