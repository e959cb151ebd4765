"""Finding anvil, or fetching the pinned build for a package that was installed without one."""

import base64
import hashlib
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from offchain.errors import GameError
from offchain.files import locked, write_atomically

ANVIL_VERSION = "1.7.1"
# Foundry's own npm packages, with their SHA-512 as package-lock.json has it.
ANVIL_DIGESTS = {
    "darwin-amd64": "OgwzwY+FsGrsPyDv4mmbhOwARO8s37YHrm2qaNzgSH4VlKnXgJCrnoT7bpgOhLyBPtxXjBT8L2E3b79deesXRg==",  # noqa: E501
    "darwin-arm64": "JNeu3+A3f/npXLn8SR8EahVcqE7BpO9VQZMcPvSIy27/RNc1GsoEBvSLR99aSvt8sGKWAgNg/EzrtjAPq6mxcA==",  # noqa: E501
    "linux-amd64": "+XmShybEaxfCrr0OUUZwYEy2OnYZt5pHH9TzBtLv3+VrK0O/ANuNSVEahqNhKHlgX7GRJ59383ofNhxkRWIYTg==",  # noqa: E501
    "linux-arm64": "ykHJmFOGdBR8+9smOKBm9ZZDCCCkLQctiHOAddLvmYx9mPeBDMfq6jP51hKYsO5MG8ClPLSlWe+JpiXPjoXgBQ==",  # noqa: E501
}

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_FETCH_SECONDS = 600


def find_anvil() -> Path:
    """The pinned anvil. One on the PATH is the last resort, as its saved states may differ."""
    beside_python = Path(sys.executable).parent / "anvil"
    if beside_python.exists():
        return beside_python
    fetched = user_cache_path("memebeasts") / f"anvil-{ANVIL_VERSION}"
    try:
        with locked(fetched.with_name("anvil.lock")):
            if not fetched.exists():
                write_atomically(fetched, _fetch_anvil(), mode=0o755)
    except GameError:
        if on_path := shutil.which("anvil"):
            return Path(on_path)
        raise
    return fetched


def unpack_anvil(archive: Path, digest: str) -> bytes:
    if base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode() != digest:
        raise GameError(f"The download of anvil {ANVIL_VERSION} does not match its checksum.")
    with tarfile.open(archive) as package:
        binary = package.extractfile("package/bin/anvil")
        assert binary is not None  # The checksum vouches for the contents.
        return binary.read()


def _fetch_anvil() -> bytes:
    machine = platform.machine().lower()
    build = f"{sys.platform}-{_ARCHITECTURES.get(machine, machine)}"
    if build not in ANVIL_DIGESTS:
        raise GameError(f"There is no anvil build for {build}. Put your own on the PATH.")
    npm = shutil.which("npm")
    if npm is None:
        raise GameError("The local chain needs anvil. Install Node 20+ to fetch it, or Foundry.")

    print(f"Fetching anvil {ANVIL_VERSION}, once...", file=sys.stderr)
    package = f"@foundry-rs/anvil-{build}@{ANVIL_VERSION}"
    with tempfile.TemporaryDirectory() as folder:
        try:
            subprocess.run(
                [npm, "pack", "--ignore-scripts", package],
                cwd=folder,
                capture_output=True,
                check=True,
                timeout=_FETCH_SECONDS,
            )
        except subprocess.SubprocessError as error:
            raise GameError(f"Could not fetch anvil. See why with `npm pack {package}`.") from error
        return unpack_anvil(next(Path(folder).glob("*.tgz")), ANVIL_DIGESTS[build])
