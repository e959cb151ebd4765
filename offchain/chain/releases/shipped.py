"""The releases that this package carries: a folder `vN` for each, written by `make release`."""

from functools import cache, partial
from pathlib import Path

from pydantic import BaseModel

from offchain.chain.evm.artifacts import Artifact
from offchain.chain.releases.build import Build, Sources
from offchain.chain.releases.plan import PlannedStep

FOLDER = Path(__file__).parent


class Manifest(BaseModel):
    commit: str | None  # Set when the release is frozen, after which nothing in it may change.
    plan: list[PlannedStep]


def numbers() -> list[int]:
    return sorted(int(path.parent.name[1:]) for path in FOLDER.glob("v*/release.json"))


def folder_of(number: int) -> Path:
    return FOLDER / f"v{number}"


@cache
def release(number: int) -> Build:
    folder = folder_of(number)
    manifest = Manifest.model_validate_json((folder / "release.json").read_bytes())
    return Build(
        map(Artifact.from_file, sorted((folder / "compiled").glob("*.json"))),
        manifest.plan,
        partial(_sources_of, number),
        release=number,
        commit=manifest.commit,
    )


def _sources_of(number: int) -> Sources:
    return Sources.model_validate_json((folder_of(number) / "sources.json").read_bytes())


def newest() -> Build:
    return release(numbers()[-1])
