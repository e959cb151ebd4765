"""The contracts as solc's standard JSON takes them, for the tools that compile without Ape."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

_IMPORT = re.compile(r'^import[^;"]*"([^"]+)"', re.MULTILINE)


def solidity_config(root: Path) -> dict[str, Any]:
    return dict(yaml.safe_load((root / "ape-config.yaml").read_text())["solidity"])


def production_sources(root: Path) -> list[str]:
    paths = (path.relative_to(root) for path in (root / "contracts").rglob("*.sol"))
    return sorted(path.as_posix() for path in paths if not {"testing", ".cache"} & set(path.parts))


def standard_input(root: Path, names: Iterable[str], **settings: Any) -> dict[str, Any]:
    """Those files and all that they import, each named by its path from the root."""
    sources: dict[str, dict[str, str]] = {}
    packages = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name in sources:
            continue
        sources[name] = {"content": (root / name).read_bytes().decode()}
        for imported in _IMPORT.findall(sources[name]["content"]):
            if imported.startswith("."):
                waiting.append(posixpath.normpath(f"{posixpath.dirname(name)}/{imported}"))
            else:
                packages.add(imported.split("/")[0])
                waiting.append(f"node_modules/{imported}")
    common = {
        "evmVersion": solidity_config(root)["evm_version"],
        "remappings": [f"{package}/=node_modules/{package}/" for package in sorted(packages)],
    }
    return {"language": "Solidity", "sources": sources, "settings": common | settings}
