"""Release 1's fixtures, and builds that are no release."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from offchain.chain.deployment import working
from offchain.chain.releases import checkout
from offchain.chain.releases.build import Build
from tools import ROOT

RELEASE_1 = ROOT / "tests" / "fixtures" / "release1"


@contextmanager
def forked(*, without=(), **changes):
    """The checkout as a fork has it: `changes` maps a contract to a function of its artifact."""
    current, plan = checkout.compiled(), working.declared_plan()
    artifacts = [changes.get(name, lambda same: same)(a) for name, a in current.artifacts.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkout, "compiled", lambda: Build(artifacts, (), current.sources))
        steps = [step for step in plan if step.contract not in without]
        patch.setattr(working, "declared_plan", lambda: steps)
        yield


def renamed(built):
    """Other code, as if `MemeBeasts` had been edited to a name of the same length."""
    assert b"MemeBeasts" in built.bytecode
    return replace(built, bytecode=built.bytecode.replace(b"MemeBeasts", b"ForkBeasts"))
