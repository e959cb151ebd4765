"""Quick, unoptimized builds from one warm solc."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tools.mutate.operators import Mutant, Node
from tools.solidity import standard_input

Code = dict[str, str]  # The `bytecode` and `runtime` of an artifact.

_NO_METADATA = {"metadata": {"appendCBOR": False}}  # Equal code is then equal bytes.
# Cheapest first. A contract takes the first that leaves its stack deep enough.
_PIPELINES: list[dict[str, Any]] = [
    {},
    {
        "viaIR": True,
        "optimizer": {
            "details": {
                "yul": True,
                "yulDetails": {"stackAllocation": True, "optimizerSteps": "u:"},
            }
        },
    },
    {"viaIR": True, "optimizer": {"enabled": True, "runs": 200}},
]


class CompileError(Exception):
    pass


class Compiler:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._pipelines: dict[str, int] = {}
        self._solc = subprocess.Popen(
            ["node", str(Path(__file__).with_name("solc-server.js"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def close(self) -> None:
        self._solc.kill()
        self._solc.communicate()

    def trees(self, sources: Iterable[str]) -> dict[str, Node]:
        """Of those files and of all that they import."""
        request = standard_input(self._root, sources, outputSelection={"*": {"": ["ast"]}})
        return {name: each["ast"] for name, each in self._ask(request)["sources"].items()}

    def build(self, source: str, name: str, mutant: Mutant | None = None) -> Code:
        """The unmutated build must come first: its mutants then use the same pipeline."""
        if mutant:
            return self._build(source, name, mutant)
        for number in range(len(_PIPELINES)):
            self._pipelines[name] = number
            try:
                return self._build(source, name, None)
            except CompileError as error:
                failure = error
        raise failure

    def _build(self, source: str, name: str, mutant: Mutant | None) -> Code:
        wanted = {source: {name: ["evm.bytecode.object", "evm.deployedBytecode.object"]}}
        settings = _PIPELINES[self._pipelines[name]] | _NO_METADATA
        request = standard_input(self._root, [source], outputSelection=wanted, **settings)
        if mutant:
            file = request["sources"][mutant.source]
            file["content"] = mutant.applied_to(file["content"])
        evm = self._ask(request)["contracts"][source][name]["evm"]
        return {
            "bytecode": f"0x{evm['bytecode']['object']}",
            "runtime": f"0x{evm['deployedBytecode']['object']}",
        }

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._solc.stdin
        assert self._solc.stdout
        print(json.dumps(request), file=self._solc.stdin, flush=True)
        reply: dict[str, Any] = json.loads(self._solc.stdout.readline())
        for error in reply.get("errors", ()):
            if error["severity"] == "error":
                raise CompileError(error["message"].splitlines()[0])
        return reply
