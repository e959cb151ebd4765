"""Runs the deployment plan, recording each step so that a killed run resumes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from offchain.chain.accounts import AccountChoice, Signer
from offchain.chain.artifacts import artifact
from offchain.chain.catalog_file import default_catalog
from offchain.chain.chain import Chain, Receipt, SignedTransaction
from offchain.chain.contract import Call, Contract
from offchain.chain.plan import Step, plan
from offchain.chain.record import Deployment, StepRecord, read_record, record_path
from offchain.chain.settings import PRESETS, Settings, default_preset
from offchain.errors import GameError
from offchain.files import locked
from offchain.rules.designs import Design

OnStep = Callable[[Step, int, int], None]  # The step, its number and how many there are.

_FRESH = "Use --fresh to deploy a new game; the old record is kept."


def deploy(
    chain: Chain,
    account: AccountChoice = None,
    *,
    settings: Settings | None = None,
    designs: Sequence[Design] | None = None,
    fresh: bool = False,
    on_step: OnStep = lambda step, number, total: None,
) -> Deployment:
    """Deploys the game, finishes an interrupted deployment, or returns the one that is there."""
    signer = chain.account(account)
    path = record_path(chain)
    if designs is not None and not any(design.level == 1 for design in designs):
        raise GameError("The catalog has no level-1 design, so no box could be opened. Add one.")

    with locked(chain.home / "locks" / f"{chain.key}-deploy.lock"):
        deployment = None if fresh else recorded_on(chain)
        if deployment is None:
            _set_aside(path)
            deployment = Deployment(
                chain_id=chain.chain_id,
                deployer=signer.address,
                settings=settings or PRESETS[default_preset(on_dev_chain=chain.is_dev)],
                first_block=chain.block_number(),
                designs=list(default_catalog() if designs is None else designs),
            )
        _require_same_game(deployment, settings, designs)
        if not deployment.complete:
            _require_resumable(deployment, signer)
            steps = plan(deployment.deployer, deployment.settings, deployment.designs)
            for number, step in enumerate(steps, start=1):
                on_step(step, number, len(steps))
                _take(step, chain, signer, deployment)
            deployment.complete = True
            deployment.save(path)
        return deployment


def recorded_on(chain: Chain) -> Deployment | None:
    """The recorded deployment, whole or not, if the chain still has it."""
    path = record_path(chain)
    deployment = read_record(path) if path.exists() else None
    return deployment if deployment and deployment.is_on(chain) else None


def _take(step: Step, chain: Chain, signer: Signer, deployment: Deployment) -> None:
    record = deployment.steps.get(step.name)
    if record and record.unconfirmed is None:
        return

    with chain.sending_as(signer.address):
        receipt = _finish_earlier_attempt(chain, signer, record) if record else None
        if record is None or receipt is None:
            call = _call_of(step, chain, deployment)
            signed = chain.sign(signer, call)
            record = deployment.steps[step.name] = StepRecord(
                transaction=signed.hash, nonce=signed.nonce, unconfirmed=signed.raw.hex()
            )
            deployment.fingerprints[step.contract] = call.target.fingerprint
            deployment.save(record_path(chain))
            chain.broadcast(signed)
            receipt = chain.wait_for_receipt(signed.hash)
    if not receipt.succeeded:
        raise GameError(f"{step.name} failed in transaction {receipt.transaction}. Run it again.")

    chain.checkpoint()  # First, so that the record is never ahead of the chain.
    record.unconfirmed, record.block, record.gas_used = None, receipt.block, receipt.gas_used
    if receipt.created:
        deployment.contracts[step.contract] = receipt.created
    deployment.save(record_path(chain))


def _finish_earlier_attempt(chain: Chain, signer: Signer, record: StepRecord) -> Receipt | None:
    """The receipt of the stored transaction, or None if it failed or can never be mined."""
    nonce_is_free = chain.nonce(signer.address, "latest") <= record.nonce
    receipt = chain.receipt(record.transaction)
    if receipt is None and nonce_is_free:
        raw = bytes.fromhex(record.unconfirmed or "")
        chain.broadcast(SignedTransaction(raw, signer.address, record.nonce))
        receipt = chain.wait_for_receipt(record.transaction)
    return receipt if receipt and receipt.succeeded else None


def _call_of(step: Step, chain: Chain, deployment: Deployment) -> Call:
    arguments = step.arguments(deployment.contracts)
    if step.function is None:
        return Call.creating(artifact(step.contract), *arguments)
    contract = Contract(artifact(step.contract), deployment.contracts[step.contract], chain.rpc)
    return contract.call(step.function, *arguments)


def _require_same_game(
    deployment: Deployment, settings: Settings | None, designs: Sequence[Design] | None
) -> None:
    if settings not in (None, deployment.settings):
        raise GameError(f"This chain's deployment has other settings. {_FRESH}")
    if designs is not None and list(designs) != deployment.designs:
        raise GameError(f"This chain's deployment began with another catalog. {_FRESH}")


def _require_resumable(deployment: Deployment, signer: Signer) -> None:
    if signer.address != deployment.deployer:
        raise GameError(f"Only {deployment.deployer} can finish the deployment. {_FRESH}")
    if changed := deployment.changed_contracts():
        raise GameError(f"{', '.join(changed)} changed since the deployment began. {_FRESH}")


def _set_aside(path: Path) -> None:
    """An old record is the only way back to its game, so it is renamed and never deleted."""
    if path.exists():
        number = 1
        while (kept := path.with_suffix(f".old-{number}.json")).exists():
            number += 1
        path.rename(kept)
