"""Takes each step of a deployment exactly once, whatever became of earlier runs.

The record only says where to look: a step counts as taken when the chain shows it.
"""

from pathlib import Path
from typing import Any

from eth_utils.address import to_checksum_address

from offchain.chain.accounts import Signer
from offchain.chain.artifacts import artifact
from offchain.chain.chain import Chain, Receipt, SignedTransaction, TimedOutError
from offchain.chain.contract import Call
from offchain.chain.plan import Step
from offchain.chain.record import Deployment, StepRecord
from offchain.chain.rpc import RpcError
from offchain.errors import GameError


def carries(transaction: dict[str, Any], sender: str, call: Call) -> bool:
    """Whether a transaction, as the node gives it, is this call from this sender."""
    found = (transaction["from"], transaction.get("to") or "", transaction["input"])
    wanted = (sender, call.to or "", f"0x{call.data.hex()}")
    return [text.lower() for text in found] == [text.lower() for text in wanted]


def created_address(sender: str, nonce: int) -> str:
    # Slow to import, and seldom needed.
    from web3.types import Nonce
    from web3.utils.address import get_create_address

    return str(get_create_address(to_checksum_address(sender), Nonce(nonce)))


class StepTaker:
    def __init__(self, chain: Chain, signer: Signer, deployment: Deployment, path: Path) -> None:
        self.chain = chain
        self.signer = signer
        self.deployment = deployment
        self._path = path
        self._lowest_free_nonce = 0  # A lagging node may offer one that is used.

    def take(self, step: Step) -> None:
        call = self.deployment.call_of(step)
        try:
            receipt = self._finish_earlier_attempt(step, call) or self._attempt(step, call)
        except TimedOutError as error:
            raise TimedOutError(f"{step.name}: {error} It then offers a higher fee.") from None
        if not receipt.succeeded:
            raise GameError(f"{step.name} failed in {receipt.transaction}. Run the command again.")

        earlier = self.deployment.steps[step.name]
        self._lowest_free_nonce = max(self._lowest_free_nonce, earlier.nonce + 1)
        taken = StepRecord(
            transaction=receipt.transaction,
            nonce=earlier.nonce,
            block=receipt.block,
            gas_used=receipt.gas_used,
        )
        self.deployment.steps[step.name] = taken
        if receipt.created:
            self.deployment.contracts[step.contract] = receipt.created
        if taken != earlier:
            self.chain.wait_until_readable(receipt)
            self.chain.checkpoint()  # First, so that the record is never ahead of the chain.
            self.deployment.save(self._path)

    def confirm(self, confirmations: int) -> None:
        """Completes the record once every step is that many blocks deep, its own included."""
        records = self.deployment.steps.values()
        aged = 0
        while confirmations > 1 and (last := max(r.block or 0 for r in records)) > aged:
            for depth in range(1, confirmations):
                self.chain.wait_for_block(last + depth)
            aged = last
            for name, record in self.deployment.steps.items():
                receipt = self.chain.receipt(record.transaction)
                if receipt is None or not receipt.succeeded:
                    raise GameError(f"A reorganisation undid {name}. Run the command again.")
                record.block = receipt.block
        self.deployment.first_block = min(
            self.deployment.first_block, *(record.block or 0 for record in records)
        )
        self.deployment.complete = True
        self.deployment.save(self._path)

    def _attempt(self, step: Step, call: Call) -> Receipt:
        nonce = max(self.chain.nonce(self.signer.address), self._lowest_free_nonce)
        return self._send(step, self.chain.sign(self.signer, call, nonce), rivals=[])

    def _finish_earlier_attempt(self, step: Step, call: Call) -> Receipt | None:
        """None if there was none, or if its nonce went to anything but this call's success."""
        record = self.deployment.steps.get(step.name)
        if record is None:
            return None
        # The nonce first: a transaction mined between the two reads must not look lost.
        is_used = self.chain.nonce(self.signer.address, "latest") > record.nonce
        receipt = self._receipt_of(record)
        if receipt is None:
            receipt = self._late_receipt(record, call) if is_used else self._retry(step, call)
        if receipt is None or not receipt.succeeded:
            return None
        mined = self.chain.transaction(receipt.transaction)
        if mined is None:
            raise GameError(f"The node has lost sight of {step.name}. Run the command again.")
        return receipt if carries(mined, self.signer.address, call) else None

    def _retry(self, step: Step, call: Call) -> Receipt | None:
        """Signs the step again under its old nonce, so that at most one attempt is mined."""
        record, address = self.deployment.steps[step.name], self.signer.address
        attempts = [record.transaction, *record.rivals]
        pooled = filter(None, map(self.chain.transaction, attempts))
        stuck = next((found for found in pooled if carries(found, address, call)), None)
        if stuck:
            return self._send(step, self.chain.sign_replacement(self.signer, call, stuck), attempts)

        next_nonce = max(self.chain.nonce(address), self._lowest_free_nonce)
        if next_nonce == record.nonce:
            return self._send(step, self.chain.sign(self.signer, call, record.nonce), attempts)
        if next_nonce < record.nonce:
            raise GameError(
                f"{step.name} has nonce {record.nonce}, but {address} is only at {next_nonce}. "
                f"Try another RPC, or move {self._path} away to start again."
            )
        self.chain.wait_for_sent(address)  # Something else holds the nonce, and is left alone.
        return self._receipt_of(record) or self._late_receipt(record, call)

    def _late_receipt(self, record: StepRecord, call: Call) -> Receipt | None:
        """The nonce is used, yet the node shows no receipt. A contract's code settles the doubt.

        A call needs no such care: the plan's calls all refuse to run twice.
        """
        if call.to is None:
            code = self.chain.code(created_address(self.signer.address, record.nonce))
            if len(code) == len(call.target.runtime):
                return self._await(record)
        return None

    def _send(self, step: Step, signed: SignedTransaction, rivals: list[str]) -> Receipt:
        rivals = [rival for rival in rivals if rival != signed.hash]
        record = StepRecord(transaction=signed.hash, nonce=signed.nonce, rivals=rivals)
        self.deployment.steps[step.name] = record
        self.deployment.fingerprints[step.contract] = artifact(step.contract).fingerprint
        self.deployment.save(self._path)
        try:
            self.chain.broadcast(signed)
        except RpcError:
            if self._receipt_of(record) is None:  # Else a rival was mined meanwhile.
                raise
        return self._await(record)

    def _await(self, record: StepRecord) -> Receipt:
        polls = self.chain.poll(f"transaction {record.transaction} to be mined")
        return next(receipt for _ in polls if (receipt := self._receipt_of(record)))

    def _receipt_of(self, record: StepRecord) -> Receipt | None:
        receipts = map(self.chain.receipt, (record.transaction, *record.rivals))
        return next(filter(None, receipts), None)
