"""A connected chain: sending transactions to it, and waiting for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from eth_utils.crypto import keccak

from offchain.chain import abi
from offchain.chain.accounts import AccountChoice, Signer, find_account, sign_transaction
from offchain.chain.contract import Call, Log
from offchain.chain.refusals import refusal_in
from offchain.chain.rpc import Rpc, RpcError
from offchain.errors import GameError
from offchain.files import locked

LOCAL = "local"
MAX_TRANSACTION_GAS = 2**24  # EIP-7825

_DEV_CHAIN_IDS = (31337, 1337)
_DEV_CLIENTS = ("anvil", "hardhat")
_FEE_FIELDS = ("maxFeePerGas", "maxPriorityFeePerGas")
_NAMES = {
    1: "Ethereum mainnet",
    10: "OP mainnet",
    8453: "Base mainnet",
    84532: "Base Sepolia",
    11155111: "Sepolia",
    11155420: "OP Sepolia",
}


class TimedOutError(GameError):
    """The chain did not get there in time. Running the command again carries on."""


@dataclass(frozen=True)
class SignedTransaction:
    raw: bytes
    sender: str
    nonce: int

    @property
    def hash(self) -> str:
        return f"0x{keccak(self.raw).hex()}"


@dataclass(frozen=True)
class Receipt:
    transaction: str
    block: int
    succeeded: bool
    gas_used: int
    logs: list[Log]
    created: str | None


class Chain:
    def __init__(
        self, rpc: Rpc, home: Path, *, checkpoint: Callable[[], None] | None = None
    ) -> None:
        """`checkpoint` saves the state of the lasting local chain, and marks this as that chain."""
        self.rpc = rpc
        self.home = home
        self.chain_id = rpc.number("eth_chainId")
        self.timeout = 300.0  # Seconds to wait for a receipt or for entropy.
        self.with_ape = False  # Whether this is also Ape's active network.
        self._checkpoint = checkpoint

    @cached_property
    def is_dev(self) -> bool:
        """Whether test accounts and development RPCs may be used. Ape cannot tell from a URL."""
        if self.chain_id not in _DEV_CHAIN_IDS:
            return False
        try:
            return str(self.rpc("web3_clientVersion")).lower().startswith(_DEV_CLIENTS)
        except RpcError:
            return False

    @cached_property
    def key(self) -> str:
        """Names this chain in the home folder. Development chains share ids, but not origins."""
        if self._checkpoint:
            return LOCAL
        if not self.is_dev:
            return str(self.chain_id)
        return f"{self.chain_id}-{self.rpc('eth_getBlockByNumber', '0x0', False)['hash'][2:10]}"

    @property
    def name(self) -> str:
        known = _NAMES.get(self.chain_id)
        return f"{known} (chain {self.chain_id})" if known else f"chain {self.chain_id}"

    def account(self, choice: AccountChoice = None) -> Signer:
        return find_account(choice, on_dev_chain=self.is_dev, with_ape=self.with_ape)

    def block_number(self) -> int:
        return self.rpc.number("eth_blockNumber")

    def now(self) -> int:
        """The time that contracts see. An idle development chain's last block can be days old."""
        return int(self.rpc("eth_getBlockByNumber", self.next_block, False)["timestamp"], 16)

    def balance(self, address: str) -> int:
        return self.rpc.number("eth_getBalance", address, "latest")

    def code(self, address: str) -> bytes:
        return bytes.fromhex(self.rpc("eth_getCode", address, "latest")[2:])

    def nonce(self, address: str, block: str = "pending") -> int:
        return self.rpc.number("eth_getTransactionCount", address, block)

    def fees(self) -> tuple[int, int]:
        """The most to pay per gas, and the tip within it."""
        base = int(self.rpc("eth_getBlockByNumber", "latest", False).get("baseFeePerGas", "0"), 16)
        tip = self.rpc.number("eth_maxPriorityFeePerGas")
        return 2 * base + tip, tip

    def estimate(self, sender: str, call: Call) -> int:
        """The gas that a call needs. Raises `RefusedError` if it would revert."""
        try:
            return self.rpc.number("eth_estimateGas", call.as_request(sender), self.next_block)
        except RpcError as error:
            raise refusal_in(error, call.target) from None

    def send(self, account: AccountChoice, call: Call) -> Receipt:
        """Simulates first, so that a refusal costs nothing. The result is durable on return."""
        signer = self.account(account)
        with self.sending_as(signer.address):
            signed = self.sign(signer, call)
            self.broadcast(signed)
            receipt = self.wait_for_receipt(signed.hash)
        self.checkpoint()
        if not receipt.succeeded:
            self.estimate(signer.address, call)  # Somebody got there first: this says how.
            raise GameError(f"Transaction {signed.hash} was mined, but failed. Try again.")
        return receipt

    @contextmanager
    def sending_as(self, address: str) -> Iterator[None]:
        """Keeps other threads and processes from taking the same nonce."""
        with locked(self.home / "locks" / f"{self.key}-{address}.lock"):
            yield

    def sign(self, signer: Signer, call: Call, nonce: int | None = None) -> SignedTransaction:
        """At the going fees and, unless it is given, the account's next nonce."""
        sender = str(signer.address)
        gas = gas_limit_for(self.estimate(sender, call))
        nonce = self.nonce(sender) if nonce is None else nonce
        return self._sign(signer, call, nonce, gas, *self.fees())

    def sign_replacement(
        self, signer: Signer, call: Call, stuck: dict[str, Any]
    ) -> SignedTransaction:
        """Outbids a transaction of the node's pool. They share a nonce, so only one is mined."""
        nonce, gas = int(stuck["nonce"], 16), int(stuck["gas"], 16)
        # Nodes ask for a tenth more, on both fees.
        max_fee, tip = (
            max(going, int(stuck[field], 16) * 9 // 8 + 1)
            for going, field in zip(self.fees(), _FEE_FIELDS, strict=True)
        )
        return self._sign(signer, call, nonce, gas, max_fee, tip)

    def _sign(
        self, signer: Signer, call: Call, nonce: int, gas: int, max_fee: int, tip: int
    ) -> SignedTransaction:
        sender = str(signer.address)
        self.require_funds(sender, gas * max_fee)
        fields = {
            **({"to": call.to} if call.to else {}),
            "chainId": self.chain_id,
            "nonce": nonce,
            "data": call.data,
            "gas": gas,
            "maxFeePerGas": max_fee,
            "maxPriorityFeePerGas": tip,
        }
        fee = format_ether(gas * max_fee)
        summary = f"{_describe(call)} on {self.name}, for at most {fee} ETH of gas."
        return SignedTransaction(sign_transaction(signer, fields, summary), sender, nonce)

    def require_funds(self, address: str, wei: int) -> None:
        balance = self.balance(address)
        if balance < wei:
            how = " with `memebeasts balance --fund`" if self.is_dev else ""
            raise GameError(
                f"Insufficient funds: {address} has {format_ether(balance)} ETH, and gas may take "
                f"{format_ether(wei)} ETH. Fund it{how}, or choose another --account."
            )

    def broadcast(self, signed: SignedTransaction) -> None:
        """Safe to repeat."""
        try:
            self.rpc("eth_sendRawTransaction", f"0x{signed.raw.hex()}")
        except RpcError:
            if self.transaction(signed.hash) is None:
                raise

    def transaction(self, transaction: str) -> dict[str, Any] | None:
        """As the node gives it, whether mined or still in its pool."""
        found: dict[str, Any] | None = self.rpc("eth_getTransactionByHash", transaction)
        return found

    def receipt(self, transaction: str) -> Receipt | None:
        found = self.rpc("eth_getTransactionReceipt", transaction)
        if found is None:
            return None
        created = found.get("contractAddress")
        return Receipt(
            transaction=transaction,
            block=int(found["blockNumber"], 16),
            succeeded=int(found["status"], 16) == 1,
            gas_used=int(found["gasUsed"], 16),
            logs=found["logs"],
            created=abi.checksummed(created) if created else None,
        )

    def wait_for_receipt(self, transaction: str) -> Receipt:
        polls = self.poll(f"transaction {transaction} to be mined")
        receipt = next(receipt for _ in polls if (receipt := self.receipt(transaction)))
        self.wait_until_readable(receipt)
        return receipt

    def wait_until_readable(self, receipt: Receipt) -> None:
        """A rollup's receipt can come before its block, as can one from a pool of nodes."""
        if not self.is_dev:
            self.wait_for_block(receipt.block)

    def wait_for_block(self, number: int) -> None:
        self.wait_until(lambda: self.block_number() >= number, f"block {number}")

    def wait_for_sent(self, address: str) -> None:
        """Waits for transactions that an interrupted run left in the node's pool."""
        sent = self.nonce(address)
        self.wait_until(lambda: self.nonce(address, "latest") >= sent, "an earlier transaction")

    def wait_until(self, ready: Callable[[], bool], what: str) -> None:
        """Waits for something that takes new blocks, making them where nobody else would."""
        for _ in self.poll(what):
            if ready():
                return
            if self.mines_on_demand():
                self.rpc("evm_mine")

    def poll(self, what: str) -> Iterator[None]:
        """Yields at once, then ever less often, and raises when the time-out has passed."""
        deadline, pause = time.monotonic() + self.timeout, 0.002
        while True:
            yield
            if time.monotonic() > deadline:
                raise TimedOutError(
                    f"Waited {self.timeout:g} s for {what}. Nothing is lost: run the command again."
                )
            time.sleep(pause)
            pause = min(pause * 1.5, 0.2 if self.is_dev else 1.0)

    def mines_on_demand(self) -> bool:
        return self.is_dev and bool(self.rpc("hardhat_getAutomine"))

    def fund(self, address: str, wei: int = 100 * 10**18) -> None:
        """Sets a balance on a development chain."""
        if not self.is_dev:
            raise GameError("Accounts can only be funded from nothing on a development chain.")
        self.rpc("hardhat_setBalance", address, hex(wei))

    def checkpoint(self) -> None:
        """Makes the lasting local chain's state durable. Any other chain looks after its own."""
        if self._checkpoint:
            self._checkpoint()

    @property
    def next_block(self) -> str:
        return "pending" if self.is_dev else "latest"


def _describe(call: Call) -> str:
    if call.to is None:
        return f"Create {call.target.name}"
    names = {selector: name for (name, _), (selector, _) in call.target.functions.items()}
    return f"Call {call.target.name}.{names.get(call.data[:4], '?')} at {call.to}"


def gas_limit_for(gas: int) -> int:
    """The margin covers state that changes before the transaction is mined."""
    return min(gas * 6 // 5 + 25_000, MAX_TRANSACTION_GAS)


def format_ether(wei: int) -> str:
    return f"{(Decimal(wei) / 10**18).quantize(Decimal('1e-8')).normalize():f}"
