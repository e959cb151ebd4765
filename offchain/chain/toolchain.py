"""Finding anvil."""

import shutil
import sys
from pathlib import Path

from offchain.errors import GameError


def find_anvil() -> Path:
    beside_python = Path(sys.executable).parent / "anvil"
    if beside_python.exists():
        return beside_python
    if on_path := shutil.which("anvil"):
        return Path(on_path)
    raise GameError("anvil is not installed. Run `make setup` in the checkout.")
