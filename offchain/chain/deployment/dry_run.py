"""Runs a deployment's plan on a throwaway anvil, as its deployer and with no key.

That gives the work of each step. With the recorded nonces it also gives the same addresses, and so
the very code, immutables included, that the real contracts must have.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from offchain.chain.deployment.record import Deployment
from offchain.chain.dev.throwaway import throwaway_chain
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.contract import Call
from offchain.chain.evm.gas import StatePrices
from offchain.errors import GameError


@dataclass(frozen=True)
class Growth:
    """The state that a transaction adds."""

    contracts: int
    slots: int
    code_bytes: int


@dataclass(frozen=True)
class DryRun:
    chain: Chain
    deployment: Deployment  # With the addresses that the contracts got there.
    gas: dict[str, int]  # By step, as is the next.
    growth: dict[str, Growth] = field(default_factory=dict)

    def gas_at(self, step: str, prices: StatePrices) -> int:
        """What a step takes on a chain where new state has other prices than here."""
        grown = vars(self.growth[step])
        dearer_by = prices.of(**grown) - self.chain.gas.state_prices().of(**grown)
        return self.gas[step] + dearer_by


@contextmanager
def dry_run(deployment: Deployment, *, with_recorded_nonces: bool = False) -> Iterator[DryRun]:
    copy = deployment.model_copy(update={"contracts": {}})
    sender, gas, growth = copy.deployer, {}, {}
    with throwaway_chain("--chain-id", str(copy.chain_id), "--auto-impersonate") as chain:
        chain.rpc("anvil_setBalance", sender, hex(2**128))
        for step in copy.plan():
            if with_recorded_nonces:
                chain.rpc("anvil_setNonce", sender, hex(copy.steps[step.name].nonce))
            call = copy.call_of(step)
            request = {**call.as_request(sender), "gas": hex(chain.gas.block_limit)}
            growth[step.name] = _growth(chain, request)
            receipt = chain.wait_for_receipt(chain.rpc("eth_sendTransaction", request))
            if not receipt.succeeded:
                raise GameError(f"{step.name} fails in a dry run: {_cause(chain, sender, call)}")
            gas[step.name] = receipt.gas_used
            if receipt.created:
                copy.contracts[step.contract] = receipt.created
        yield DryRun(chain, copy, gas, growth)


def _growth(chain: Chain, request: dict[str, str]) -> Growth:
    tracer = {"tracer": "prestateTracer", "tracerConfig": {"diffMode": True}}
    change = chain.rpc("debug_traceCall", request, "latest", tracer)
    slots, codes = 0, []
    for address, after in change["post"].items():
        before = change["pre"].get(address, {})
        filled = {slot for slot, word in before.get("storage", {}).items() if int(word, 16)}
        slots += sum(
            bool(int(w, 16)) for s, w in after.get("storage", {}).items() if s not in filled
        )
        if after.get("code") and not before.get("code"):
            codes.append(len(after["code"]) // 2 - 1)
    return Growth(len(codes), slots, sum(codes))


def _cause(chain: Chain, sender: str, call: Call) -> str:
    try:
        chain.estimate(sender, call)
    except GameError as refusal:
        return str(refusal)
    return f"it takes more than the {chain.gas.block_limit:,} gas of a whole block."
