"""The solc standard JSON input of each contract, proved by compiling it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from offchain.chain.artifacts import Artifact
from offchain.errors import GameError

# Without the metadata hash, bytecode depends on the code alone: not on comments, and not on the
# remappings that Ape picks for whichever files it compiles together.
COMPILER_OVERRIDES = {"metadata": {"bytecodeHash": "none"}}

_CONFIG = "ape-config.yaml"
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
    """Each compiles to its artifact's bytecode exactly."""
    version, project = _project_input()
    if missing := [built.name for built in artifacts if built.source not in project["sources"]]:
        raise GameError(_STALE.format(missing[0]))
    described = _compile(version, project, artifacts, "metadata")
    for built in artifacts:
        metadata = described[built.source][built.name]["metadata"]
        settings = project["settings"] | {
            **COMPILER_OVERRIDES,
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
