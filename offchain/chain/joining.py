"""Joining a game from a record that somebody else wrote.

A record names the addresses that a player's transactions and permits go to. A false one could aim
them at any token that the player holds, so it is used only once the chain has borne it out.
"""

import hashlib
from pathlib import Path

from offchain.chain import audit
from offchain.chain.artifacts import all_artifacts
from offchain.chain.chain import Chain
from offchain.chain.record import Deployment, find_deployment, joined_path, read_record, record_path
from offchain.errors import GameError
from offchain.files import write_atomically


def deployment_to_join(chain: Chain, file: Path | str | None = None) -> Deployment:
    """The game of a shared record or, without one, the one that was deployed or joined here."""
    if file is None:
        return find_deployment(chain)
    deployment = read_record(Path(file).expanduser())
    require_chain_of(deployment, chain)
    require_genuine(deployment, chain)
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


def require_genuine(deployment: Deployment, chain: Chain) -> None:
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
    """Of this package's code too, since another version must check again."""
    parts = [deployment.model_dump_json(), *(built.fingerprint for built in all_artifacts())]
    return hashlib.sha256("".join(parts).encode()).hexdigest()
