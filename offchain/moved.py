"""Keeps the import paths of earlier releases working.

An old module is a view of the new ones that now hold its names. New code never imports one.
"""

import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

_RETIRED = "retired"  # What no longer has a use inside the package.

# Old module: its new ones, all under `offchain`.
MOVED = {
    "chain.abi": ["chain.evm.abi"],
    "chain.accounts": ["chain.evm.accounts"],
    "chain.anvil": ["chain.dev.anvil"],
    "chain.art": ["chain.game.art"],
    "chain.artifacts": ["chain.evm.artifacts", "chain.releases.checkout", _RETIRED],
    "chain.audit": ["chain.deployment.audit"],
    "chain.catalog_cells": ["config.catalog_cells"],
    "chain.catalog_file": ["config.catalog_file", "config.catalog_table"],
    "chain.catalog_plan": ["config.catalog_plan"],
    "chain.chain": ["chain.evm.chain", _RETIRED],
    "chain.checkup": ["chain.deployment.doctor"],
    "chain.coin": ["chain.game.coin"],
    "chain.contract": ["chain.evm.contract", _RETIRED],
    "chain.deal_reader": ["chain.game.order_reader"],
    "chain.deals": ["chain.game.orders"],
    "chain.deploy": ["chain.deployment.run"],
    "chain.drand": ["chain.game.drand"],
    "chain.dry_run": ["chain.deployment.dry_run"],
    "chain.entropy": ["chain.game.entropy", _RETIRED],
    "chain.explorer": ["chain.deployment.explorer"],
    "chain.forwarding": ["chain.game.forwarding"],
    "chain.handles": ["chain.evm.handles"],
    "chain.home": ["config.home"],
    "chain.joining": ["chain.deployment.joining"],
    "chain.ladder": ["chain.game.ladder"],
    "chain.local_node": ["chain.dev.local_node"],
    "chain.market": ["chain.game.market"],
    "chain.packing": ["chain.game.packing"],
    "chain.plan": ["chain.deployment.working", "chain.game.catalog", "chain.game.seasons"],
    "chain.preflight": ["chain.deployment.preflight", "chain.evm.gas"],
    "chain.record": ["chain.deployment.record"],
    "chain.referee": ["chain.game.referee"],
    "chain.refusals": ["chain.evm.refusals"],
    "chain.rpc": ["chain.evm.rpc"],
    "chain.seasons": ["chain.game.seasons"],
    "chain.settings": ["config.settings"],
    "chain.sources": ["chain.deployment.sources"],
    "chain.spares": ["chain.dev.triples"],
    "chain.steps": ["chain.deployment.steps"],
    "chain.territory": ["chain.game.territory"],
    "chain.toolchain": ["chain.dev.toolchain"],
}
# The same, for a module that is still there. Its `__getattr__` is `former_names`.
THINNED = {
    "cli.views.market": ["cli.views.market"],
    "services.index.indexer": ["services.index.indexer", "services.index.store"],
    "services.index.queries": ["services.index.queries"],
    "services.index.tables": ["services.index.tables"],
    "services.relay.sponsorship": [_RETIRED],
    "services.simulator.outcome": ["services.simulator.outcome"],
    "web.actions": [
        f"web.actions.{part}"
        for part in ("action", "cards", "coin", "ladder", "market", "territory")
    ],
    "web.feed": ["web.feed", "web.updates"],
}
# Old module: its old names, and their new ones.
RENAMED = {
    "chain.deal_reader": {"DealReader": "OrderReader", "Terms": "StoredOrder"},
    "chain.deals": {"Deal": "Order"},
    "chain.ladder": {"Standing": "Climb"},
    "chain.spares": {"FIRST_SPARE": "FIRST_DONOR"},
    "chain.territory": {"Move": "MapMove"},
    "cli.views.market": {"deal_json": "order_json", "deals_table": "orders_table"},
    "services.index.indexer": {"Happening": "IndexedEvent", "Progress": "IndexProgress"},
    "services.index.queries": {"DealFilter": "OrderFilter"},
    "services.index.tables": {"deals": "orders"},
    "services.simulator.outcome": {"Finding": "Claim", "Outcome": "Summary"},
    "web.actions": {"Context": "Actor"},
}


class _View(ModuleType):
    """Setting a name sets it where it now lives, so that patching an old path still works."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [found for found in dir(self) if not found.startswith("_")]
        return getattr(*self._home_of(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            deleted = self.__dict__.get("__deleted__", {}).pop(name, None)
            module, new_name = deleted or self._home_of(name)
            setattr(module, new_name, value)

    def __delattr__(self, name: str) -> None:
        # `unittest.mock` deletes a patched name before it puts the original back.
        home = self.__dict__.setdefault("__deleted__", {})[name] = self._home_of(name)
        delattr(*home)

    def __dir__(self) -> list[str]:
        old = self.__name__.removeprefix("offchain.")
        return sorted({*RENAMED.get(old, ()), *(n for new in _homes(old) for n in vars(new))})

    def _home_of(self, name: str) -> tuple[ModuleType, str]:
        old = self.__name__.removeprefix("offchain.")
        name = RENAMED.get(old, {}).get(name, name)
        for module in () if name.startswith("__") else _homes(old):
            if name in vars(module):
                return module, name
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def _homes(old: str) -> Iterator[ModuleType]:
    return (importlib.import_module(f"offchain.{new}") for new in (MOVED | THINNED)[old])


class _Finder:
    """A loader too. Importing their base classes would slow every command's start."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, old = fullname.partition(".")
        return (
            ModuleSpec(fullname, cast(Any, self))
            if package == "offchain" and old in MOVED
            else None
        )

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _View(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """A view has no code."""


def former_names(module: str) -> Callable[[str], Any]:
    return _View(module).__getattr__


def install() -> None:
    sys.meta_path.append(_Finder())
