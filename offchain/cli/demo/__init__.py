"""The scenes of `memebeasts demo`. Each module has a `TITLE` and `play(stage)`."""

from dataclasses import dataclass

from offchain.chain.client import Client
from offchain.cli.session import Session


@dataclass(frozen=True)
class Stage:
    session: Session
    client: Client
    player: str = "TEST::1"
    rival: str = "TEST::2"
