from random import Random

import pytest
from eth_utils import keccak

from offchain.rules.keccak import keccak256


@pytest.mark.parametrize("length", [0, 1, 64, 96, 134, 135, 136, 137, 271, 272, 1000])
def test_keccak_equals_the_library_around_block_boundaries(length):
    data = Random(length).randbytes(length)
    assert keccak256(data) == keccak(data)
