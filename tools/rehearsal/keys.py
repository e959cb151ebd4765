"""Ape keyfile accounts, for commands that run with no terminal."""

import json
from pathlib import Path

from eth_account import Account
from eth_account.signers.local import LocalAccount

PASSPHRASE = "rehearsal passphrase 71"


def store_keyfile(ape_folder: Path, alias: str, key: LocalAccount) -> dict[str, str]:
    """Returns the environment in which Ape finds and unlocks it."""
    path = ape_folder / "accounts" / f"{alias}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(Account.encrypt(key.key, PASSPHRASE, "pbkdf2", iterations=2)))
    return {"APE_DATA_FOLDER": str(ape_folder), f"APE_ACCOUNTS_{alias}_PASSPHRASE": PASSPHRASE}
