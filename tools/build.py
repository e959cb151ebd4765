"""Compiles the contracts into the data that the package and the tests load.

Ape does not recompile a contract when a file that it imports changes, so each artifact records a
hash of its source and of everything that it imports, and is rebuilt when that hash differs.
"""

import hashlib
import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from offchain.chain.sources import COMPILER_OVERRIDES
from offchain.files import locked, write_atomically
from tools import ROOT

_CONTRACT = re.compile(r"^contract\s+(\w+)", re.MULTILINE)
_LOCAL_IMPORT = re.compile(r'^(?:import|\})[^;"]*"(\.[^"]+)";', re.MULTILINE)


def package_folder(root: Path = ROOT) -> Path:
    return root / "offchain" / "chain" / "compiled"


def harness_folder(root: Path = ROOT) -> Path:
    return root / ".build" / "harnesses"


def build(root: Path = ROOT, *, everything: bool = False) -> list[Path]:
    """Brings the artifacts up to date, and returns those that changed or went."""
    with locked(root / ".build" / "build.lock"):
        sources = _artifact_sources(root)
        present = {*package_folder(root).glob("*.json"), *harness_folder(root).glob("*.json")}
        changed = sorted(present - sources.keys())
        for orphan in changed:
            orphan.unlink()

        stale = {
            target: source
            for target, source in sources.items()
            if everything or _recorded_hash(target) != _source_hash(source, root)
        }
        compiled = _compile(root, set(stale.values())) if stale else {}
        for target, source in stale.items():
            text = _artifact_text(compiled[target.stem], _source_hash(source, root))
            if not target.exists() or target.read_text() != text:
                write_atomically(target, text.encode(), mode=0o644)
                changed.append(target)
        return changed


def _artifact_sources(root: Path) -> dict[Path, Path]:
    sources = {}
    for source in sorted((root / "contracts").rglob("*.sol")):
        folders = source.relative_to(root).parts
        if ".cache" not in folders:
            folder = harness_folder(root) if "testing" in folders else package_folder(root)
            for name in _CONTRACT.findall(source.read_text()):
                sources[folder / f"{name}.json"] = source
    return sources


def _source_hash(source: Path, root: Path) -> str:
    seen: set[Path] = set()
    waiting = [source.resolve()]
    while waiting:
        path = waiting.pop()
        if path not in seen and path.exists():
            seen.add(path)
            imports = _LOCAL_IMPORT.findall(path.read_text())
            waiting += [(path.parent / name).resolve() for name in imports]
    digest = hashlib.sha256((root / "ape-config.yaml").read_bytes())
    for path in sorted(seen):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _recorded_hash(target: Path) -> str | None:
    try:
        return str(json.loads(target.read_text())["source_hash"])
    except (OSError, ValueError):
        return None


def _compile(root: Path, sources: set[Path]) -> dict[str, Any]:
    from ape import Project, compilers
    from ape.logging import LogLevel, logger

    print(f"Compiling {', '.join(sorted(path.name for path in sources))}", file=sys.stderr)
    # Ape's own cache may now hold importers of an old library. It rebuilds it when next needed.
    (root / ".build" / "__local__.json").unlink(missing_ok=True)
    with logger.at_level(LogLevel.WARNING):
        contracts = compilers.compile(
            sorted(sources), project=Project(root), settings={"solidity": COMPILER_OVERRIDES}
        )
        return {str(contract.name): contract for contract in contracts}


def _artifact_text(contract: Any, source_hash: str) -> str:
    notices = contract.userdoc.get("errors", {})
    artifact = {
        "name": contract.name,
        "source": contract.source_id,
        "source_hash": source_hash,
        "abi": [item.model_dump(mode="json", by_alias=True) for item in contract.abi],
        "notices": {signature: docs[0]["notice"] for signature, docs in notices.items()},
        "bytecode": contract.deployment_bytecode.bytecode,
        "runtime": contract.runtime_bytecode.bytecode,
    }
    return json.dumps(artifact, indent=1, sort_keys=True) + "\n"


@click.command()
@click.option("--check", is_flag=True, help="Compile everything; fail if package data changes.")
def main(check: bool) -> None:
    """Compile the contracts that changed."""
    from ape.exceptions import CompilerError

    try:
        changed = build(everything=check)
    except CompilerError as error:
        sys.exit(str(error))
    stale = [path.name for path in changed if path.parent == package_folder()]
    if check and stale:
        sys.exit(f"The compiled package data was stale. Commit the rebuilt {', '.join(stale)}.")


if __name__ == "__main__":
    main()
