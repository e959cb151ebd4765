"""Joining a game from a record that somebody else wrote.

A record names the addresses that a player's transactions and permits go to. A false one could aim
them at any token that the player holds, so it is used only once the chain has borne it out.
"""

import hashlib
from pathlib import Path

from offchain.chain.deployment import audit
from offchain.chain.deployment.record import (
    Deployment,
    find_deployment,
    joined_path,
    read_record,
    record_path,
)
from offchain.chain.evm.chain import Chain
from offchain.errors import GameError
from offchain.files import write_atomically


class UnknownCodeError(GameError):
    """The game's contracts are of no release that this package carries, and are not trusted yet."""


def deployment_to_join(
    chain: Chain, file: Path | str | None = None, *, trust: bool = False
) -> Deployment:
    """The game of a shared record or, without one, the one that was deployed or joined here."""
    if file is None:
        deployment = find_deployment(chain)
        mark_trusted(deployment, chain)  # It was deployed or trusted from this home folder.
        return deployment
    deployment = read_record(Path(file).expanduser())
    require_chain_of(deployment, chain)
    require_genuine(deployment, chain, trust=trust)
    remember(deployment, chain)
    return deployment


def remember(deployment: Deployment, chain: Chain) -> None:
    """Lets later commands on this chain do without --deployment."""
    path = joined_path(chain)
    if deployment.save(path) and not record_path(chain).exists():
        chain.rpc.notify(f"This game is remembered for {chain.name}, so --deployment is optional.")


def require_chain_of(deployment: Deployment, chain: Chain) -> None:
    if deployment.chain_id != chain.chain_id:
        raise GameError(
            f"That record is of chain {deployment.chain_id}, and this is {chain.name}. "
            "Name its chain with --network."
        )


def require_genuine(deployment: Deployment, chain: Chain, *, trust: bool = False) -> None:
    """`trust` accepts code that is not a known release, for good."""
    if deployment.complete:
        require_trusted(deployment, chain, trust=trust)
    if deployment.complete and not deployment.has_its_build:
        _require_present(deployment, chain)
    else:
        _require_borne_out(deployment, chain)
    mark_trusted(deployment, chain)


def require_trusted(deployment: Deployment, chain: Chain, *, trust: bool) -> None:
    is_known = audit.check_release(deployment).status == "ok"
    if not (is_known or trust or any(path.exists() for path in _trust_paths(deployment, chain))):
        raise UnknownCodeError(
            f"That game is refused: {audit.describe_unknown(deployment)}. Such code can take "
            f"whatever you sign for it. If you trust its deployer, {deployment.deployer}, and "
            "whoever gave you the record, add --trust."
        )


def mark_trusted(deployment: Deployment, chain: Chain) -> None:
    """A frozen release needs no mark. Any other build may be a stranger after the next edit."""
    if not (deployment.is_released and deployment.build.commit):
        for path in _trust_paths(deployment, chain):
            if not path.exists():
                write_atomically(path, b"")


def _trust_paths(deployment: Deployment, chain: Chain) -> list[Path]:
    """Trust is in a deployer's build or, where there is none to check, in these very addresses."""
    subjects = []
    if deployment.has_its_build:
        subjects.append(f"{deployment.chain_id} {deployment.deployer} {deployment.build.digest}")
    if deployment.complete:
        subjects.append(
            deployment.model_dump_json(include={"chain_id", "contracts", "fingerprints"})
        )
    return [chain.home / "trusted" / hashlib.sha256(s.encode()).hexdigest() for s in subjects]


def _require_present(deployment: Deployment, chain: Chain) -> None:
    """With no build to hold it against, this is all that can be checked."""
    if "Cards" not in deployment.steps or not deployment.is_on(chain):
        raise GameError("That record is refused: its contracts are not on this chain.")
    if not _trust_paths(deployment, chain)[0].exists():
        chain.rpc.notify(
            f"The game's build is not beside its record, so its code is unchecked, and is used "
            f"with the ABIs of {deployment.build}. Ask its deployer for the .build.json file."
        )


def _require_borne_out(deployment: Deployment, chain: Chain) -> None:
    """Contracts cannot change, so a pass is remembered. On a development chain they can."""
    passed = chain.home / "joined" / _digest(deployment)
    if not chain.is_dev and passed.exists() and deployment.is_on(chain):
        return
    findings = [audit.check_record(deployment)]
    if findings[-1].status == "ok":
        findings.append(audit.check_origin(deployment, chain))
    if findings[-1].status == "warning":
        findings += audit.check_code_and_wiring(deployment, chain)
    for finding in findings:
        if finding.status == "failed":
            subject = f"{finding.subject}: " if finding.area in ("code", "wiring") else ""
            raise GameError(f"That record is refused: {subject}{finding.detail}.")
    write_atomically(passed, b"")


def _digest(deployment: Deployment) -> str:
    checked = deployment.model_dump_json() + deployment.build.digest
    return hashlib.sha256(checked.encode()).hexdigest()
