"""Finds every small fault that can be written into a source, from solc's syntax tree."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Node = dict[str, Any]

_OPERATORS = {
    "<": ("<=", ">="),
    "<=": ("<", ">"),
    ">": (">=", "<="),
    ">=": (">", "<"),
    "==": ("!=",),
    "!=": ("==",),
    "&&": ("||",),
    "||": ("&&",),
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("*",),
    "%": ("/",),
    "<<": (">>",),
    ">>": ("<<",),
    "&": ("|",),
    "|": ("&",),
    "^": ("&",),
    **dict.fromkeys(("+=", "-=", "|=", "^="), ("=",)),
}
_OPCODES = {
    "add": "sub",
    "sub": "add",
    "mul": "add",
    "div": "mul",
    "and": "or",
    "or": "and",
    "xor": "and",
    "shl": "shr",
    "shr": "shl",
    "gt": "lt",
    "lt": "gt",
}
_STATEMENTS = ("ExpressionStatement", "EmitStatement", "RevertStatement", "Break", "Continue")
_SCOPES = ("FunctionDefinition", "ModifierDefinition", "VariableDeclaration")


@dataclass(frozen=True)
class Mutant:
    name: str  # Holds no line number, so it outlives edits elsewhere in the file.
    source: str
    line: int
    scope: str  # The function or constant that it lies in.
    errors: frozenset[str]  # Those that its statement reverts with.
    start: int  # In bytes, as is the next.
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        raw = text.encode()
        return (raw[: self.start] + self.replacement.encode() + raw[self.end :]).decode()

    def lot(self, seed: int) -> bytes:
        """Sorting by this shuffles, and a new mutant does not disturb the order of the rest."""
        return hashlib.sha256(f"{seed} {self.name}".encode()).digest()


def mutants_of(source: str, text: str, tree: Node) -> Iterator[Mutant]:
    raw, seen = text.encode(), Counter[str]()
    for scope in scopes(tree):
        for node, guard in _with_guards(scope, None):
            for shown, start, end, replacement in _faults(node, raw):
                first, last = _span(shown)
                before = raw[first:last].decode()
                after = (raw[first:start] + replacement.encode() + raw[end:last]).decode()
                name = f"{source} {scope_name(scope)}: {_short(before)} => {_short(after)}"
                seen[name] += 1
                yield Mutant(
                    name=name.removeprefix("contracts/") + f" #{seen[name]}" * (seen[name] > 1),
                    source=source,
                    line=raw.count(b"\n", 0, start) + 1,
                    scope=scope_name(scope),
                    errors=frozenset(re.findall(r"revert (\w+)", _text(guard or node, raw))),
                    start=start,
                    end=end,
                    replacement=replacement,
                )


def scopes(tree: Node) -> Iterator[Node]:
    """The functions, modifiers, constants and state variables of a file or of one contract."""
    for node in tree["nodes"]:
        if node["nodeType"] == "ContractDefinition":
            yield from scopes(node)
        elif node["nodeType"] in _SCOPES:
            yield node


def scope_name(scope: Node) -> str:
    return str(scope["name"] or scope["kind"])


def children(node: Node) -> Iterator[Node]:
    for value in node.values():
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, dict) and "nodeType" in child:
                yield child


def _with_guards(node: Node, guard: Node | None) -> Iterator[tuple[Node, Node | None]]:
    """Each node, with the innermost `if` around it. Types are left alone: they make the ABI."""
    guard = node if node["nodeType"] == "IfStatement" else guard
    yield node, guard
    for child in sorted(children(node), key=_span):
        if not child["nodeType"].endswith("TypeName"):
            yield from _with_guards(child, guard)


def _faults(node: Node, raw: bytes) -> Iterator[tuple[Node, int, int, str]]:
    """The node to show, and the bytes to replace with what."""
    kind, (start, end) = node["nodeType"], _span(node)
    if kind in ("BinaryOperation", "Assignment"):
        left = node.get("leftExpression") or node["leftHandSide"]
        at = raw.index(node["operator"].encode(), _span(left)[1])
        for other in _OPERATORS.get(node["operator"], ()):
            yield node, at, at + len(node["operator"]), other
    elif kind == "UnaryOperation" and node["operator"] in ("!", "~"):
        yield node, start, start + 1, ""
    elif kind in _STATEMENTS:
        yield node, start, raw.index(b";", end - 1) + 1, "{}"
    elif kind == "ModifierInvocation" and node.get("kind") == "modifierInvocation":
        yield node, start, end, ""
    elif kind == "FunctionCall" and _text(node, raw) == "_msgSender()":
        yield node, start, end, "msg.sender"
    elif kind == "YulFunctionCall" and (other := _OPCODES.get(node["functionName"]["name"], "")):
        yield node, *_span(node["functionName"]), other
    for child in sorted(children(node), key=_span):
        if child["nodeType"] in ("Literal", "YulLiteral") and (other := _nudged(child, raw)):
            yield node, *_span(child), other


def _nudged(literal: Node, raw: bytes) -> str:
    text = _text(literal, raw).split()[0]
    if literal["kind"] == "bool":
        return "false" if text == "true" else "true"
    if literal["kind"] != "number":
        return ""
    unit = f" {literal['subdenomination']}" if literal.get("subdenomination") else ""
    if text.startswith("0x"):
        return hex(int(text, 16) ^ 1)
    digits, e, exponent = text.partition("e")
    return f"{int(digits) + 1}{e}{exponent}{unit}"


def _span(node: Node) -> tuple[int, int]:
    start, length, _ = map(int, node["src"].split(":"))
    return start, start + length


def _text(node: Node, raw: bytes) -> str:
    return raw[slice(*_span(node))].decode()


def _short(code: str) -> str:
    return " ".join(code.split())[:100] or "(nothing)"
