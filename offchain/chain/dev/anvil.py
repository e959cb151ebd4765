"""Starting an anvil on a free loopback port."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from offchain.chain.dev.toolchain import find_anvil
from offchain.errors import GameError

_START_SECONDS = 120
_FLAGS = ("--host", "127.0.0.1", "--port", "0", "--no-cors")
# Without history, anvil neither copies its whole state for each block nor fills the disk with it.
_PRUNE = "--prune-history"


@dataclass(frozen=True)
class Anvil:
    process: subprocess.Popen[bytes]
    url: str

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


def start_anvil(log: Path, flags: Sequence[str] = (), *, detached_with: int | None = None) -> Anvil:
    """With `detached_with`, the node inherits that file descriptor and may outlive this process.

    Its process id is written there at once, for whoever has to clear up after a kill.
    """
    with log.open("wb") as output:
        process = subprocess.Popen(
            [find_anvil(), *_FLAGS, *flags, *([] if _PRUNE in flags else [_PRUNE])],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=detached_with is not None,
            pass_fds=() if detached_with is None else (detached_with,),
        )
    try:
        if detached_with is not None:
            os.write(detached_with, str(process.pid).encode())
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            if match := re.search(r"Listening on (\S+)\n", log.read_text(errors="replace")):
                return Anvil(process, f"http://{match[1]}")
            time.sleep(0.01)
        last_words = " ".join(log.read_text(errors="replace").split())[-300:]
        raise GameError(f"anvil did not start: {last_words or 'it said nothing'}")
    except BaseException:
        Anvil(process, "").stop()
        raise


@contextmanager
def temporary_anvil(*flags: str) -> Iterator[Anvil]:
    with tempfile.TemporaryDirectory(prefix="memebeasts-") as folder:
        anvil = start_anvil(Path(folder) / "anvil.log", flags)
        try:
            yield anvil
        finally:
            anvil.stop()
