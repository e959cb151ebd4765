"""Runs a deployment's plan on a throwaway anvil, as its deployer and with no key.

That gives the gas of each step. With the recorded nonces it also gives the same addresses, and so
the very code, immutables included, that the real contracts must have.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from offchain.chain.chain import MAX_TRANSACTION_GAS, Chain
from offchain.chain.contract import Call
from offchain.chain.network import throwaway_chain
from offchain.chain.record import Deployment
from offchain.errors import GameError


@dataclass(frozen=True)
class DryRun:
    chain: Chain
    deployment: Deployment  # With the addresses that the contracts got there.
    gas: dict[str, int]  # By step.


@contextmanager
def dry_run(deployment: Deployment, *, with_recorded_nonces: bool = False) -> Iterator[DryRun]:
    copy = deployment.model_copy(update={"contracts": {}})
    sender, gas = copy.deployer, {}
    with throwaway_chain("--chain-id", str(copy.chain_id), "--auto-impersonate") as chain:
        chain.rpc("anvil_setBalance", sender, hex(2**128))
        for step in copy.plan():
            if with_recorded_nonces:
                chain.rpc("anvil_setNonce", sender, hex(copy.steps[step.name].nonce))
            call = copy.call_of(step)
            request = {**call.as_request(sender), "gas": hex(MAX_TRANSACTION_GAS)}
            receipt = chain.wait_for_receipt(chain.rpc("eth_sendTransaction", request))
            if not receipt.succeeded:
                raise GameError(f"{step.name} fails in a dry run: {_cause(chain, sender, call)}")
            gas[step.name] = receipt.gas_used
            if receipt.created:
                copy.contracts[step.contract] = receipt.created
        yield DryRun(chain, copy, gas)


def _cause(chain: Chain, sender: str, call: Call) -> str:
    try:
        chain.estimate(sender, call)
    except GameError as refusal:
        return str(refusal)
    return f"it takes more than the {MAX_TRANSACTION_GAS:,} gas that a transaction may."
