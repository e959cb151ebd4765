"""Where the user's local chain and deployment records live."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("MEMEBEASTS_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("memebeasts")
