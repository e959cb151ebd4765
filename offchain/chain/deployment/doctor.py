"""What `doctor` looks at: the tools, the chain, and the game on it."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import yaml

from offchain.chain.deployment import audit
from offchain.chain.deployment.audit import Finding
from offchain.chain.deployment.preflight import require_block_hashes
from offchain.chain.deployment.record import Deployment
from offchain.chain.deployment.sources import find_checkout
from offchain.chain.dev.toolchain import ANVIL_VERSION, find_anvil
from offchain.chain.evm.chain import Chain
from offchain.config.settings import EVMNET
from offchain.errors import GameError

_APE_REQUIREMENT = re.compile(r"(eth-ape|ape-\w+)(?:==([\d.]+))?")
_VERSION_SECONDS = 30


def check_toolchain() -> Iterator[Finding]:
    yield Finding("toolchain", "python", "ok", sys.version.split()[0])
    for match in filter(None, map(_APE_REQUIREMENT.match, metadata.requires("memebeasts") or [])):
        yield _judge_tool(match[1], _installed(match[1]), match[2])
    try:
        yield _judge_tool("anvil", _version_of(find_anvil()), ANVIL_VERSION)
    except GameError as error:
        yield Finding("toolchain", "anvil", "failed", str(error))

    checkout = find_checkout()
    if checkout is None:
        yield Finding("toolchain", "solc", "ok", "not needed outside a checkout")
    else:
        config = yaml.safe_load((checkout / "ape-config.yaml").read_text())
        pinned = str(config.get("solidity", {}).get("version"))
        folder = Path(os.environ.get("SOLCX_BINARY_PATH") or Path.home() / ".solcx")
        yield _judge_tool("solc", _version_of(folder / f"solc-v{pinned}"), pinned)


def check_game(deployment: Deployment, chain: Chain) -> Iterator[Finding]:
    record = audit.check_record(deployment)
    yield record
    yield audit.check_release(deployment)
    if record.status == "failed":
        return
    yield audit.check_origin(deployment, chain)
    findings = audit.check_code_and_wiring(deployment, chain)
    yield from sorted(findings, key=lambda finding: finding.area)
    if all(finding.status == "ok" for finding in findings if finding.area == "code"):
        yield from audit.check_roles(deployment, chain)
    yield _check_entropy(deployment, chain)


def _check_entropy(deployment: Deployment, chain: Chain) -> Finding:
    settings = deployment.settings
    if settings.entropy == "drand":
        if settings.beacon == EVMNET:
            return Finding("entropy", "drand", "ok", "the evmnet beacon")
        detail = "not evmnet: whoever holds this beacon's key can foresee every card"
        return Finding("entropy", "drand", "warning", detail)
    try:
        require_block_hashes(chain)
    except GameError as error:
        return Finding("entropy", "blockhash", "failed", str(error))
    return Finding("entropy", "blockhash", "ok", "the chain keeps EIP-2935 history")


def _judge_tool(name: str, found: str | None, pinned: str | None) -> Finding:
    if found is None:
        return Finding("toolchain", name, "failed", "missing or broken: run `make setup`")
    if pinned not in (None, found):
        return Finding("toolchain", name, "warning", f"{found}, but the game is tested on {pinned}")
    return Finding("toolchain", name, "ok", found)


def _installed(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _version_of(program: Path) -> str | None:
    try:
        said = subprocess.run(
            [program, "--version"], capture_output=True, check=True, timeout=_VERSION_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return None
    match = re.search(r"\d+\.\d+\.\d+", said.stdout.decode(errors="replace"))
    return match[0] if match else None
