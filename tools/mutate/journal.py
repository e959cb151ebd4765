"""What a run has found so far, saved after every mutant so that it can resume."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from offchain.files import write_atomically

_VERSION = 1

Fate = Literal["killed", "timed out", "survived", "does not compile", "same code"]


@dataclass
class Verdict:
    fate: Fate
    code: str  # A digest of the unmutated contracts that hold it. Other code voids the verdict.
    killer: str = ""
    failure: str = ""
    passed: list[str] = field(default_factory=list)  # Digests of the test files that it survived.


@dataclass
class Journal:
    path: Path
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    # By a digest of a test file and the code, each test's `Result` on the unmutated build.
    controls: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> "Journal":
        data = json.loads(path.read_text()) if path.exists() else {}
        if data.get("version") != _VERSION:
            return cls(path)
        verdicts = {name: Verdict(**fields) for name, fields in data["verdicts"].items()}
        return cls(path, verdicts, data["controls"])

    def save(self) -> None:
        verdicts = {name: asdict(verdict) for name, verdict in self.verdicts.items()}
        data = {"version": _VERSION, "verdicts": verdicts, "controls": self.controls}
        write_atomically(self.path, json.dumps(data, indent=1).encode(), mode=0o644)
