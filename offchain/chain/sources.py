"""The solc standard JSON input of each contract, proved by compiling it."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from offchain.chain.artifacts import Artifact
from offchain.errors import GameError

_CONFIG = "ape-config.yaml"
_REMAPPINGS = re.compile(r'"remappings":\[[^\]]*\]')
_STALE = "The sources here do not compile to the {} that was deployed. Check out its version."


@dataclass(frozen=True)
class Source:
    artifact: Artifact
    compiler: str  # As explorers write it: v0.8.39+commit.ce47f2c8
    standard_json: dict[str, Any]

    @property
    def qualified_name(self) -> str:
        return f"{self.artifact.source}:{self.artifact.name}"


def find_checkout() -> Path | None:
    """An installed package holds bytecode, but no sources."""
    for folder in (Path(__file__).parents[2], Path.cwd()):
        if (folder / _CONFIG).exists() and (folder / "contracts").is_dir():
            return folder
    return None


def proved_sources(artifacts: Sequence[Artifact]) -> Iterator[Source]:
    """Each compiles to its artifact's bytecode exactly, the metadata hash included."""
    version, project = _project_input()
    if missing := [built.name for built in artifacts if built.source not in project["sources"]]:
        raise GameError(_STALE.format(missing[0]))
    described = _compile(version, project, artifacts, "metadata")
    for built in artifacts:
        metadata = described[built.source][built.name]["metadata"]
        settings = project["settings"] | {
            "remappings": _remappings_of(built, metadata, project["settings"]["remappings"]),
            "outputSelection": {"*": {"*": ["abi", "evm.bytecode", "evm.deployedBytecode"]}},
        }
        files = {name: project["sources"][name] for name in json.loads(metadata)["sources"]}
        standard_json = {"language": "Solidity", "sources": files, "settings": settings}
        output = _compile(version, standard_json, [built], "evm.bytecode.object")
        if output[built.source][built.name]["evm"]["bytecode"]["object"] != built.bytecode.hex():
            raise GameError(_STALE.format(built.name))
        yield Source(built, f"v{json.loads(metadata)['compiler']['version']}", standard_json)


@cache
def _project_input() -> tuple[str, dict[str, Any]]:
    root = find_checkout()
    if root is None:
        raise GameError("This needs the sources. Run it in a checkout, after `make setup`.")
    from ape import Project, compilers
    from ape.exceptions import ApeException
    from ape.logging import LogLevel, logger

    paths = [
        path
        for path in (root / "contracts").rglob("*.sol")
        if ".cache" not in path.parts[len(root.parts) :]
    ]
    try:
        with logger.at_level(LogLevel.ERROR):
            inputs = compilers.solidity.get_standard_input_json(paths, project=Project(root))
    except (ApeException, OSError) as error:
        raise GameError(f"Ape cannot gather the sources ({error}). Run `make setup`.") from None
    ((version, project),) = inputs.items()
    project["settings"].setdefault("remappings", [])
    return version.base_version, project


def _compile(
    version: str, standard_json: dict[str, Any], artifacts: Sequence[Artifact], output: str
) -> Any:
    from solcx import compile_standard
    from solcx.exceptions import SolcError

    selection = {built.source: {"*": [output]} for built in artifacts}
    settings = standard_json["settings"] | {"outputSelection": selection}
    try:
        compiled = compile_standard(standard_json | {"settings": settings}, solc_version=version)
    except SolcError:
        raise GameError("The sources here do not compile. See why with `make build`.") from None
    return compiled["contracts"]


def _remappings_of(built: Artifact, metadata: str, offered: list[str]) -> list[str]:
    """Ape gives solc the remappings of a whole batch of files, and the bytecode hashes them."""
    for size in range(len(offered), -1, -1):
        for chosen in combinations(offered, size):
            listed = json.dumps([f":{remapping}" for remapping in chosen], separators=(",", ":"))
            if _ipfs_digest(_REMAPPINGS.sub(f'"remappings":{listed}', metadata)) in built.bytecode:
                return list(chosen)
    return offered


def _ipfs_digest(text: str) -> bytes:
    """Of a file of one block, which holds 256 KiB: a UnixFS message inside a DAG-PB one."""
    data = text.encode()
    size = _varint(len(data))
    file = b"\x08\x02\x12" + size + data + b"\x18" + size
    return hashlib.sha256(b"\x0a" + _varint(len(file)) + file).digest()


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 128)
    return bytes([low | 128]) + _varint(rest) if rest else bytes([low])
