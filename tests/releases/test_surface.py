"""A program written against release 1 keeps working, and a frozen release never changes."""

import hashlib
import importlib
import json
import re
import subprocess
import sys
from collections import Counter
from unittest.mock import patch

import pytest

from offchain import moved
from offchain.chain import connect
from offchain.chain.releases import checkout, shipped
from tests.support import surface
from tests.support.commands import Commands
from tests.support.releases import RELEASE_1
from tests.support.web import Api, served
from tools import ROOT

# Add a line when a release is frozen. Never change one.
FROZEN = {1: "407b583ddb50d03b84f5d1eaaf08b4427c6f48d4bc132f43b5c3f17e3d5d174b"}


def released(part):
    return set((RELEASE_1 / f"surface-{part}.txt").read_text().splitlines())


def test_frozen_releases_are_as_they_were():
    found = {}
    for number in (n for n in shipped.numbers() if shipped.release(n).commit):
        folder, digest = shipped.folder_of(number), hashlib.sha256()
        for path in sorted(folder.rglob("*.json")):
            digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
        found[number] = digest.hexdigest()
    assert found == FROZEN


def test_commands_and_flags_remain():
    assert released("commands") - surface.commands() == set()


def test_json_fields_remain(old_home):
    with connect():
        assert released("json") - surface.json_fields(Commands().json) == set()


def test_routes_and_python_names_remain(old_home):
    with connect() as client, served(client) as backend:
        assert released("routes") - surface.routes(Api(backend).get("openapi.json")) == set()
        assert sorted(line for line in released("python") if surface.lacks(line, client)) == []


@pytest.mark.parametrize("number", shipped.numbers())
def test_contracts_only_add_to_every_releases_abis(number):
    def entries(build):
        texts = (
            (a.name, json.dumps(e, sort_keys=True)) for a in build.artifacts.values() for e in a.abi
        )
        return {(name, re.sub(r'"internalType": "[^"]*", ', "", text)) for name, text in texts}

    assert entries(shipped.release(number)) - entries(checkout.compiled()) == set()


def test_old_path_gives_the_same_objects_and_can_be_patched():
    import offchain.chain.deals as old

    from offchain.chain.game import orders

    assert old.Deal is orders.Order
    with patch("offchain.chain.deals.pack_want", None):
        assert orders.pack_want is None
    assert callable(orders.pack_want)


def test_every_old_name_in_the_table_leads_somewhere():
    for old, names in moved.RENAMED.items():
        module = importlib.import_module(f"offchain.{old}")
        assert [name for name in names if not hasattr(module, name)] == []
    assert importlib.import_module("offchain.web.actions").OpenBox.__name__ == "OpenBox"


def test_package_itself_uses_no_old_path():
    program = (
        "import offchain, pkgutil, importlib, sys\n"
        "for m in pkgutil.walk_packages(offchain.__path__, 'offchain.'):\n"
        "    importlib.import_module(m.name)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {f"offchain.{old}" for old in moved.MOVED} & {*loaded} == set()


def test_no_two_classes_share_a_name():
    sources = (path.read_text() for path in (ROOT / "offchain").rglob("*.py"))
    names = Counter(
        name for text in sources for name in re.findall(r"^class ([A-Z]\w*)", text, re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
