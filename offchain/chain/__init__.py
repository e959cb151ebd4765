"""A typed client for the game's contracts, over Ape.

Importing this package is cheap: Ape, which takes seconds to load, comes in when you connect.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from offchain.chain.client import Client


@contextmanager
def connect(network: str | None = None) -> Iterator["Client"]:
    """Joins the game that `memebeasts deploy` recorded, and makes its chain Ape's active one.

    `network` is an Ape network choice or an RPC URL. The default is the local chain.
    """
    from offchain.chain.client import Client
    from offchain.chain.network import open_chain

    with open_chain(network) as chain:
        yield Client.join(chain)
