"""From a `--network` choice to a connected chain, with Ape attached to it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from offchain.chain.anvil import temporary_anvil
from offchain.chain.chain import LOCAL, Chain
from offchain.chain.home import home
from offchain.chain.local_node import LocalNode
from offchain.chain.rpc import Rpc, redact
from offchain.errors import GameError

_URL_SCHEMES = ("http://", "https://")
_FIRST_ANSWER_SECONDS = 10


@contextmanager
def open_chain(network: str | None = None, *, with_ape: bool = True) -> Iterator[Chain]:
    """`network` is an Ape network choice, an RPC URL, or None for the lasting local chain.

    Ape takes seconds to load. Without `with_ape`, it is loaded only to resolve a network choice.
    """
    with ExitStack() as stack:
        node = LocalNode(home()) if network in (None, LOCAL) else None
        choice = stack.enter_context(node.running()).url if node else str(network)
        if url := _url_in(choice):
            # Ape would wait half an hour for a node that never answers.
            Rpc(url, timeout=_FIRST_ANSWER_SECONDS)("eth_chainId")
        with_ape = with_ape or choice != url
        rpc = Rpc(stack.enter_context(_ape_on(choice)) if with_ape else choice)
        chain = Chain(rpc, home(), checkpoint=node.checkpoint if node else None)
        chain.with_ape = with_ape
        yield chain


@contextmanager
def throwaway_chain(*anvil_flags: str) -> Iterator[Chain]:
    """A new anvil with a home folder of its own. Both are gone afterwards."""
    with temporary_anvil(*anvil_flags) as anvil, tempfile.TemporaryDirectory() as folder:
        yield Chain(Rpc(anvil.url), Path(folder))


def _url_in(network: str) -> str | None:
    """Ape also takes a URL in a choice's last place, as in `ethereum:sepolia:https://...`."""
    starts = [network.find(scheme) for scheme in _URL_SCHEMES if scheme in network]
    if not starts and "://" in network:
        raise GameError(f"{redact(network)} is not an http:// or https:// RPC URL.")
    return network[min(starts) :] if starts else None


@contextmanager
def _ape_on(network: str) -> Iterator[str]:
    """Makes the network Ape's active one, and yields its RPC URL."""
    from ape import networks
    from ape.exceptions import ApeException
    from ape.logging import LogLevel, logger

    url = _url_in(network)
    with ExitStack() as stack:
        try:
            # Ape logs to stdout, and its messages can hold the URL's token.
            with logger.at_level(LogLevel.ERROR):
                context = networks.parse_network_choice(network)
                provider = stack.enter_context(context)
        except (ApeException, OSError) as error:
            if url:
                raise GameError(f"Ape cannot use {redact(url)} as that network.") from None
            cause = type(error).__name__ if "://" in str(error) else " ".join(str(error).split())
            raise GameError(
                f"Cannot connect to {network!r} ({cause}). "
                "Give an RPC URL, or a choice from `ape networks list`."
            ) from None
        url = url or provider.http_uri
        if url is None:
            raise GameError(f"{network!r} has no RPC URL. Leave out --network for a local anvil.")
        yield url
