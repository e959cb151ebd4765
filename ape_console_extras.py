"""Puts `connect` into `ape console`. The console's own chain is an empty one: use that instead."""

from offchain.chain import connect

__all__ = ["connect"]
