"""Helps along the entropy that a player is waiting for."""

from offchain.web.backend import Backend


def hasten(backend: Backend, ticket: int) -> None:
    """Without a keeper, nobody else would mine the ticket's block on a development chain."""
    client = backend.client
    if backend.keeper:
        backend.keeper.want([ticket])
    elif client.deployment.settings.entropy == "blockhash" and client.chain.mines_on_demand():
        client.entropy.wait_for([ticket])
