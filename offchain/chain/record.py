"""The deployment record: which contracts make up a game, and how far their deployment got."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError, field_validator

from offchain.chain import abi
from offchain.chain.artifacts import all_artifacts, artifact
from offchain.chain.chain import Chain
from offchain.chain.contract import Call, Contract
from offchain.chain.plan import Step, plan
from offchain.chain.rpc import Rpc
from offchain.chain.settings import Settings
from offchain.errors import GameError
from offchain.files import parse_json, read_text, write_atomically
from offchain.rules.designs import EMBLEMS, PER_LEVEL, TOP_LEVEL, Design

VERSION = 1
MAX_FILE_BYTES = 1024 * 1024


class NotDeployedError(GameError):
    """There is no whole game on this chain."""


def _address(text: str) -> str:
    if not re.fullmatch(r"0x[0-9a-fA-F]{40}", text):
        raise ValueError("an address has 40 hexadecimal digits after 0x")
    return abi.checksummed(text)


_Address = Annotated[str, AfterValidator(_address)]
_Hash = Annotated[str, Field(pattern=r"^0x[0-9a-f]{64}$")]
_Count = Annotated[int, Field(ge=0, lt=2**63)]
# A contract's name is also that of its artifact's file.
_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,64}$")]


class StepRecord(BaseModel):
    """Stored before its transaction is sent. `block` is set once that has been mined."""

    transaction: _Hash
    nonce: _Count
    # Other transactions that were signed for this step and nonce. Any one of them may be mined.
    rivals: list[_Hash] = Field(default=[], max_length=1000)
    block: _Count | None = None
    gas_used: _Count | None = None


class Deployment(BaseModel):
    """It holds no key, no signature and no RPC URL, so it can be shared."""

    version: Literal[1] = 1
    chain_id: _Count
    deployer: _Address
    settings: Settings
    first_block: _Count
    complete: bool = False
    contracts: dict[_Name, _Address] = {}
    # The bytecode that each step creates or calls, by artifact.
    fingerprints: dict[_Name, str] = {}
    steps: dict[str, StepRecord] = {}
    designs: list[Design] = Field(max_length=TOP_LEVEL * PER_LEVEL)  # What it started with.

    @field_validator("designs")
    @classmethod
    def _have_known_emblems(cls, designs: list[Design]) -> list[Design]:
        if any(design.emblem not in EMBLEMS for design in designs):
            raise ValueError("one has an unknown emblem")
        return designs

    def plan(self) -> list[Step]:
        return plan(self.deployer, self.settings, self.designs)

    def call_of(self, step: Step) -> Call:
        """What a step sends, given the contracts so far."""
        target, arguments = artifact(step.contract), step.arguments(self.contracts)
        if step.function is None:
            return Call.creating(target, *arguments)
        offline = Contract(target, self.contracts[step.contract], Rpc(""))
        return offline.call(step.function, *arguments)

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

    def save(self, path: Path) -> bool:
        """False if the file held just this already."""
        content = f"{self.model_dump_json(indent=1)}\n".encode()
        if is_new := not path.exists() or path.read_bytes() != content:
            write_atomically(path, content, mode=0o644)
        return is_new


def record_path(chain: Chain) -> Path:
    return chain.home / "deployments" / f"{chain.key}.json"


def joined_path(chain: Chain) -> Path:
    """A copy of the last record that was given for this chain."""
    return chain.home / "joined" / f"{chain.key}.json"


def default_path(chain: Chain) -> Path:
    """A game that was deployed from here comes before one that was joined."""
    own, joined = record_path(chain), joined_path(chain)
    return joined if joined.exists() and not own.exists() else own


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
    path = default_path(chain)
    deployment = read_record(path) if path.exists() else None
    if deployment is None or not deployment.is_on(chain):
        raise NotDeployedError(
            "There is no deployment on this chain. Run `memebeasts deploy`, "
            "or join somebody's game with --deployment FILE."
        )
    if not deployment.complete:
        raise NotDeployedError("The deployment was interrupted. Run `memebeasts deploy` to finish.")
    return deployment
