"""Helps along the entropy that a player is waiting for."""

import time

from offchain.chain.evm.contract import Call
from offchain.chain.game.entropy import Status
from offchain.errors import GameError
from offchain.web.backend import Backend

_BEACON_TRIES, _BEACON_PAUSE_SECONDS = 6, 0.3


def hasten(backend: Backend, ticket: int) -> None:
    """Without a keeper, nobody else would mine the ticket's block on a development chain."""
    client = backend.client
    if backend.keeper:
        backend.keeper.want([ticket])
    elif client.deployment.settings.entropy == "blockhash" and client.chain.mines_on_demand():
        client.entropy.wait_for([ticket])


def unlocking_call(backend: Backend, ticket: int) -> Call | None:
    """What a wallet must send before a ticket can be read: a beacon's signature, or nothing."""
    hasten(backend, ticket)
    entropy = backend.client.entropy
    if backend.client.deployment.settings.entropy != "drand":
        return None
    for _ in range(_BEACON_TRIES):
        if entropy.read(ticket)[0] != Status.PENDING:
            return None
        if calls := entropy.unlocking_calls([ticket]):
            return calls[0]
        time.sleep(_BEACON_PAUSE_SECONDS)
    raise GameError("The beacon's dice roll has not arrived yet. Nothing is lost: try again soon.")
