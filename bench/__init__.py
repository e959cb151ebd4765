"""Benchmarks. Each module here that has a click command named `main` is one.

A module that sets `BY_DEFAULT = False` runs only when it is named.
"""

import importlib
import pkgutil
from types import ModuleType


def modules_with(attribute: str, package: str) -> dict[str, ModuleType]:
    """The package's public modules that define the attribute, by name."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    names = sorted(info.name for info in found if not info.name.startswith("_"))
    modules = {name: importlib.import_module(f"{package}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, attribute)}
