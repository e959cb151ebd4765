"""What programs can depend on, as sets of lines. A later release may only add to each.

It imports only what release 1 has, so that `tests/fixtures/capture.py` can run it on that release.
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
import re

import click

import offchain
from offchain.cli.main import main

# Whose names are held, and not only their import paths.
NAMED = ("offchain.rules", "offchain.errors", "offchain.chain", "offchain.services.duel_file")
NAMED += ("offchain.services.midnight",)

# Run in this order on the fixtures' local chain, where card 11 is TEST::0's and 21 is TEST::1's.
COMMANDS = """
deploy | deploy --fresh --dry-run | doctor | cards | balance | catalog | catalog export | map
ladder | ladder play --auto | leaderboard | log | market | market history | name Zed | round
season | season advance | battle fire 3 grass 4 | mint --account TEST::3 | reveal | burn
place 13 5 5 | market sell 14 1 | market offer --give 15 --want-coin 1 | market cancel 4
market buy 2 | send TEST::1 16 --coin 1 | burn 41 42 43 --account TEST::2 | round close | round new
"""


def commands(group=main, path="memebeasts"):
    lines = {path}
    for parameter in group.params:
        kind = "flag" if getattr(parameter, "is_flag", False) else "value"
        if isinstance(parameter, click.Argument):
            place = [p for p in group.params if isinstance(p, click.Argument)].index(parameter)
            lines.add(f"{path} argument {place}")
        else:
            lines |= {f"{path} {name} {kind}" for name in parameter.opts + parameter.secondary_opts}
        lines |= {f"{path} {parameter.opts[0]}={c}" for c in getattr(parameter.type, "choices", ())}
    if isinstance(group, click.Group):
        context = click.Context(group)
        for name in group.list_commands(context):
            lines |= commands(group.get_command(context, name), f"{path} {name}")
    return lines


def json_fields(run):
    """`run(*words)` gives a command's JSON document."""
    lines = set()
    for command in re.split(r"\s*[|\n]\s*", COMMANDS.strip()):
        options = [] if command.startswith("battle") else ["--yes"]
        document = run(*command.split(), *options)
        while "--auto" in command and document["result"] != "win":  # A win has the most fields.
            document = run(*command.split(), *options)
        lines |= set(_keys(document, f"{command}:"))
    return lines


def routes(openapi):
    lines = set()
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            lines |= {route, *(f"{route} ?{p['name']}" for p in operation.get("parameters", ()))}
            bodies = {"takes": operation.get("requestBody", {}), **operation["responses"]}
            for name, body in bodies.items():
                for content in body.get("content", {}).values():
                    lines |= set(_fields(content.get("schema", {}), f"{route} {name} ", openapi))
    return lines


def python_names(client):
    lines = set()
    for found in pkgutil.walk_packages(offchain.__path__, "offchain."):
        module = importlib.import_module(found.name)
        lines.add(f"{found.name}:")
        if found.name.startswith(NAMED):
            source = inspect.getsource(module)
            for name, value in vars(module).items():
                is_own = re.search(rf"^(def |class )?{name}\b", source, re.MULTILINE)
                if is_own and not name.startswith("_"):
                    lines |= _members(f"{found.name}:{name}", value)
    parts = ("chain", "deployment", "ladder", "territory", "market", "seasons", "coin", "art")
    for path, value in [("", client), *((f"{part}.", getattr(client, part)) for part in parts)]:
        lines |= {f"client:{path}{name}" for name in vars(value) if not name.startswith("_")}
    return lines


def lacks(line, client):
    """Whether a line of `python_names` would now fail."""
    where, _, rest = line.partition(":")
    path, _, parameters = rest.partition("(")
    try:
        value = client if where == "client" else importlib.import_module(where)
        for name in filter(None, path.split(".")):
            value = None if name in _field_names(value) else getattr(value, name)
    except (ImportError, AttributeError):
        return True
    if not parameters:
        return False
    then, now = list(filter(None, parameters.rstrip(")").split(","))), _parameters(value)
    positional = [name for name in then if not name.startswith("*")]
    is_kept = all(name in now or f"{name}=" in now for name in then)
    is_in_order = [n.rstrip("=") for n in now[: len(positional)]] == [
        n.rstrip("=") for n in positional
    ]
    return not (is_kept and is_in_order and all(n in then or n.endswith("=") for n in now))


def _members(path, value):
    lines = {path}
    if inspect.isfunction(inspect.unwrap(value)):
        lines.add(f"{path}({','.join(_parameters(value))})")
    elif inspect.isclass(value) and value.__module__.startswith("offchain"):
        if "__init__" in vars(value):
            lines.add(f"{path}({','.join(_parameters(value))})")
        lines |= {f"{path}.{name}" for name in _field_names(value)}
        for name in vars(value).keys() - _field_names(value) - {"model_config"}:
            if not name.startswith("_"):
                lines |= _members(f"{path}.{name}", getattr(value, name))
    return lines


def _field_names(value):
    if not inspect.isclass(value):
        return set()
    if dataclasses.is_dataclass(value):
        return {field.name for field in dataclasses.fields(value)}
    return set(getattr(value, "model_fields", ()))


def _parameters(function):
    """`*` marks one that must be named, and `=` one that may be left out."""
    return [
        "*" * (p.kind == p.KEYWORD_ONLY)
        + p.name
        + "=" * (p.default is not p.empty or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
        for p in inspect.signature(function).parameters.values()
    ]


def _keys(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            name = "*" if re.fullmatch(r"0x\w+|\d+", key) else key
            yield f"{path} {name}"
            yield from _keys(item, f"{path} {name}")


def _fields(schema, path, openapi):
    if "$ref" in schema:
        schema = openapi["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    for value in (*schema.get("enum", ()), *([schema["const"]] if "const" in schema else ())):
        yield f"{path}={json.dumps(value)}"
    for name, member in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from _fields(member, f"{path}.{name}", openapi)
    for part in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if part:
            yield from _fields(part, path, openapi)
