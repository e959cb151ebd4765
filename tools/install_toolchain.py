"""Puts anvil and solc, both from their makers' npm packages, where Ape looks for them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools import ROOT

NODE_MODULES = ROOT / "node_modules"


def install_anvil() -> None:
    binaries = sorted(NODE_MODULES.glob("@foundry-rs/anvil-*/bin/anvil"))
    if not binaries:
        sys.exit("npm installed no anvil for this platform. Use Linux, macOS or WSL.")
    _replace(Path(sys.executable).parent / "anvil", binaries[0])


def install_solc() -> None:
    package = NODE_MODULES / "solc"
    version = json.loads((package / "package.json").read_text())["version"]
    folder = Path(os.environ.get("SOLCX_BINARY_PATH") or Path.home() / ".solcx")
    executable = folder / f"solc-v{version}"
    if executable.exists() and not executable.read_bytes().startswith(b"#!"):
        return  # A native compiler gives the same output, sooner.

    reported = subprocess.check_output(
        ["node", "--print", "require('solc').version()"], cwd=ROOT, text=True
    )
    home = folder / f"js-v{version}"
    home.mkdir(parents=True, exist_ok=True)
    _replace(home / "soljson.js", package / "soljson.js")
    (home / "version.txt").write_text(f"Version: {reported}")
    _replace(executable, ROOT / "tools" / "solc-launcher.js")


def _replace(target: Path, source: Path) -> None:
    """Copies by renaming, which is safe while another process runs the old file."""
    partial = target.with_name(f".{target.name}.{os.getpid()}")
    shutil.copyfile(source, partial)
    partial.chmod(0o755)
    partial.replace(target)


if __name__ == "__main__":
    install_anvil()
    install_solc()
