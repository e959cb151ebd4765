"""Which contracts hold a piece of code, and which functions lead to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from tools.mutate.operators import Mutant, Node, children, scope_name, scopes


class Reach:
    def __init__(self, trees: Mapping[str, Node]) -> None:
        self._users: dict[str, set[str]] = defaultdict(set)
        self._places: dict[int, tuple[str, str]] = {}  # Each scope's source and name.
        self._uses: dict[int, set[int]] = {}
        self._inlined: set[int] = set()  # The scopes of libraries, which are copied into users.
        contracts = {}
        for source, tree in trees.items():
            for scope in scopes(tree):
                self._places[scope["id"]] = (source, scope_name(scope))
                self._uses[scope["id"]] = set(_references(scope))
            for node in tree["nodes"]:
                if node.get("contractKind") == "library":
                    self._inlined |= {scope["id"] for scope in scopes(node)}
                elif node["nodeType"] == "ContractDefinition":
                    contracts[node["id"]] = (source, node)
                else:
                    self._inlined.add(node["id"])
        for user, used in self._uses.items():
            for each in used & self._places.keys():
                self._users[self._places[each][1]].add(self._places[user][1])
        self._contents = {
            (source, node["name"]): self._with_inlined(
                scope["id"]
                for base in node["linearizedBaseContracts"]
                for scope in scopes(contracts[base][1])
            )
            for source, node in contracts.values()
            if source.startswith("contracts/")
            if node["contractKind"] == "contract" and not node["abstract"]
        }

    def contracts(self, mutant: Mutant | None = None) -> list[tuple[str, str]]:
        """The source and name of each contract whose code the mutant changes; by default, all."""
        return [
            contract
            for contract, places in self._contents.items()
            if mutant is None or (mutant.source, mutant.scope) in places
        ]

    def callers(self, mutant: Mutant) -> set[str]:
        """Every function that may lead to it. Going by name follows overrides and interfaces."""
        found, waiting = set(), [mutant.scope]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._users[name]
        return found

    def _with_inlined(self, own: Iterable[int]) -> set[tuple[str, str]]:
        found, waiting = set(), list(own)
        while waiting:
            if (scope := waiting.pop()) not in found:
                found.add(scope)
                waiting += self._uses[scope] & self._inlined & self._places.keys()
        return {self._places[scope] for scope in found}


def _references(node: Node) -> Iterator[int]:
    if node.get("referencedDeclaration"):
        yield node["referencedDeclaration"]
    for reference in node.get("externalReferences", ()):
        yield reference["declaration"]
    for child in children(node):
        yield from _references(child)
