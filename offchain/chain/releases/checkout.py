"""The contracts of the checkout that the package runs from, which may differ from any release."""

import hashlib
import re
import subprocess
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

import yaml
from pydantic import BaseModel

from offchain.chain.evm.artifacts import Artifact
from offchain.chain.releases import shipped
from offchain.chain.releases.build import Build, Sources

CONFIG = "ape-config.yaml"
# Says which sources gave the artifacts. `make release` keeps this one true of the newest release.
SHIPPED_STAMP = shipped.FOLDER / "stamp.json"

_GIT_SECONDS = 10


class Stamp(BaseModel):
    """Hashes of what was compiled."""

    settings: str
    files: dict[str, str]

    @classmethod
    def of(cls, root: Path, names: Iterable[str]) -> "Stamp":
        settings = sources_in(root, ()).model_dump_json()
        paths = {name: root / name for name in sorted(names)}
        files = {name: _hash(path.read_bytes()) for name, path in paths.items() if path.exists()}
        return cls(settings=_hash(settings.encode()), files=files)

    @classmethod
    def read(cls, path: Path) -> "Stamp | None":
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return None

    def holds_in(self, root: Path) -> bool:
        return self == Stamp.of(root, self.files)


def own_checkout() -> Path | None:
    """None for an installed package."""
    root = Path(__file__).parents[3]
    return root if is_checkout(root) else None


def is_checkout(folder: Path) -> bool:
    return (folder / CONFIG).exists() and (folder / "contracts").is_dir()


def game_folder(root: Path) -> Path:
    """Where `make build` puts the game's contracts, with their `stamp`."""
    return root / ".build" / "game"


def sources_in(root: Path, names: Iterable[str]) -> Sources:
    config = yaml.safe_load((root / CONFIG).read_text())
    return Sources(
        solidity=config.get("solidity", {}),
        libraries={
            each["name"]: str(each.get("version")) for each in config.get("dependencies", ())
        },
        files={name: (root / name).read_bytes().decode() for name in sorted(names)},
    )


@cache
def compiled() -> Build | None:
    """The contracts as they are now, with no plan. None if they changed since `make build`."""
    root, newest = own_checkout(), shipped.newest()
    if root is None:
        return newest
    folder = game_folder(root)
    if (stamp := Stamp.read(folder / "stamp")) and stamp.holds_in(root):
        artifacts = map(Artifact.from_file, sorted(folder.glob("*.json")))
        return Build(artifacts, (), partial(sources_in, root, stamp.files))
    released = Stamp.read(SHIPPED_STAMP)
    return newest if released and released.holds_in(root) else None


def artifact(name: str) -> Artifact:
    """A contract that belongs to no deployed game, such as one whose code is lent to a call."""
    return (compiled() or shipped.newest()).artifact(name)


def all_artifacts() -> list[Artifact]:
    return list((compiled() or shipped.newest()).artifacts.values())


@cache
def commit() -> str | None:
    """The checkout's, ending in `-dirty` if it has changes that are not committed."""
    if (root := own_checkout()) is None:
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        said = subprocess.run(command, cwd=root, capture_output=True, timeout=_GIT_SECONDS).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    match = re.fullmatch(rb"[0-9a-f]{40}(-dirty)?", said.strip())
    return match[0].decode() if match else None


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
