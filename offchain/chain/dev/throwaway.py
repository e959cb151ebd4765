"""A chain that lasts for one block of code."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from offchain.chain.dev.anvil import temporary_anvil
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.rpc import Rpc


@contextmanager
def throwaway_chain(*anvil_flags: str) -> Iterator[Chain]:
    """A new anvil with a home folder of its own. Both are gone afterwards."""
    with temporary_anvil(*anvil_flags) as anvil, tempfile.TemporaryDirectory() as folder:
        yield Chain(Rpc(anvil.url), Path(folder))
