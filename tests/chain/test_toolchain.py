import json
import sys

import pytest

from offchain.chain.dev import toolchain
from offchain.errors import GameError
from tools import ROOT


def test_pinned_anvil_is_the_one_in_the_lock_file():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    for build, digest in toolchain.ANVIL_DIGESTS.items():
        entry = packages[f"node_modules/@foundry-rs/anvil-{build}"]
        assert (entry["version"], entry["integrity"]) == (
            toolchain.ANVIL_VERSION,
            f"sha512-{digest}",
        )


def test_download_with_another_checksum_is_refused(tmp_path):
    (tmp_path / "anvil.tgz").write_bytes(b"something else")
    with pytest.raises(GameError, match="does not match its checksum"):
        toolchain.unpack_anvil(tmp_path / "anvil.tgz", toolchain.ANVIL_DIGESTS["linux-amd64"])


def test_machine_without_anvil_or_npm_is_told_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setattr(toolchain, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GameError, match="Install Node 20"):
        toolchain.find_anvil()
