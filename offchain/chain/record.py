"""The deployment record: which contracts make up a game, and how far their deployment got."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from offchain.chain.artifacts import all_artifacts
from offchain.chain.chain import Chain
from offchain.chain.settings import Settings
from offchain.errors import GameError
from offchain.files import parse_json, read_text, write_atomically
from offchain.rules.designs import Design

VERSION = 1
MAX_FILE_BYTES = 1024 * 1024


class NotDeployedError(GameError):
    """There is no whole game on this chain."""


class StepRecord(BaseModel):
    transaction: str
    nonce: int
    # The signed transaction, kept from before it is sent until it is mined.
    unconfirmed: str | None = None
    block: int | None = None
    gas_used: int | None = None


class Deployment(BaseModel):
    """It holds no key and no RPC URL, so it can be shared."""

    version: Literal[1] = 1
    chain_id: int
    deployer: str
    settings: Settings
    first_block: int
    complete: bool = False
    contracts: dict[str, str] = {}
    # The bytecode that each step creates or calls, by artifact.
    fingerprints: dict[str, str] = {}
    steps: dict[str, StepRecord] = {}
    designs: list[Design]  # The catalog that it started with.

    def changed_contracts(self) -> list[str]:
        """Those whose code in this package is no longer what was deployed."""
        current = {artifact.name: artifact.fingerprint for artifact in all_artifacts()}
        return [
            name for name, deployed in self.fingerprints.items() if current.get(name) != deployed
        ]

    def is_on(self, chain: Chain) -> bool:
        """False once a development chain has been reset under its record."""
        addresses = list(self.contracts.values())
        return self.chain_id == chain.chain_id and all(chain.code(a) for a in addresses[-1:])

    def save(self, path: Path) -> None:
        write_atomically(path, f"{self.model_dump_json(indent=1)}\n".encode(), mode=0o644)


def record_path(chain: Chain) -> Path:
    return chain.home / "deployments" / f"{chain.key}.json"


def read_record(path: Path) -> Deployment:
    try:
        data = parse_json(read_text(path, max_bytes=MAX_FILE_BYTES))
        version = data.get("version") if isinstance(data, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise GameError(f"{path} was written by a newer MemeBeasts. Upgrade to open it.")
        return Deployment.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(str(part) for part in fault['loc'])}: {fault['msg']}"
    except ValueError as error:
        cause = str(error)
    raise GameError(f"{path} is not a deployment record ({cause}).")


def find_deployment(chain: Chain) -> Deployment:
    path = record_path(chain)
    deployment = read_record(path) if path.exists() else None
    if deployment is None or not deployment.is_on(chain):
        raise NotDeployedError("There is no deployment on this chain. Run `memebeasts deploy`.")
    if not deployment.complete:
        raise NotDeployedError("The deployment was interrupted. Run `memebeasts deploy` to finish.")
    return deployment
