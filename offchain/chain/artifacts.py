"""The compiled contracts that ship with the package, so that using it takes no compiler."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from offchain.chain.abi import Entry, topic_of

FOLDER = Path(__file__).parent / "compiled"


@dataclass(frozen=True, eq=False)
class Artifact:
    name: str
    source: str
    abi: list[Entry]
    notices: dict[str, str]  # The NatSpec notice of each error, by signature.
    bytecode: bytes
    runtime: bytes

    @classmethod
    def from_file(cls, path: Path) -> "Artifact":
        data = json.loads(path.read_text())
        bytecode, runtime = (bytes.fromhex(data[key][2:]) for key in ("bytecode", "runtime"))
        return cls(data["name"], data["source"], data["abi"], data["notices"], bytecode, runtime)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.bytecode).hexdigest()

    @cached_property
    def functions(self) -> dict[tuple[str, int], tuple[bytes, Entry]]:
        """Selector and entry, by name and number of arguments."""
        return {
            (entry["name"], len(entry["inputs"])): (topic_of(entry)[:4], entry)
            for entry in self.entries("function")
        }

    @cached_property
    def events(self) -> dict[str, Entry]:
        """Entries by topic."""
        return {f"0x{topic_of(entry).hex()}": entry for entry in self.entries("event")}

    def entries(self, kind: str) -> list[Entry]:
        return [entry for entry in self.abi if entry["type"] == kind]


@cache
def artifact(name: str) -> Artifact:
    return Artifact.from_file(FOLDER / f"{name}.json")


def all_artifacts() -> list[Artifact]:
    return [artifact(path.stem) for path in sorted(FOLDER.glob("*.json"))]
