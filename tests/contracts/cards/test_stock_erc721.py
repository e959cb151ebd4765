"""Every call goes to Cards and to OpenZeppelin's stock ERC721, which must answer alike."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from offchain.chain.evm.abi import ZERO_ADDRESS
from offchain.chain.evm.accounts import dev_key
from offchain.chain.evm.refusals import refusal_in
from offchain.chain.evm.rpc import RpcError
from offchain.rules.designs import Design
from tests.support.chain import examples, rewinding
from tools.staging.stage import entropy_of, reveal_with

# One design a level, so that any three cards of a level burn.
DESIGNS = [Design(f"Beast {level}", level, (1, 2, 3, 4)) for level in (1, 2)]
PLAYERS = {key.address: key for key in map(dev_key, (1, 2, 3))}
ALICE, BOB, CAROL = PLAYERS
ORDERS = (b"", b"answer wrongly", b"revert", b"send back", b"approve")
# Beside, between and far from the ids of the first box, which are 11 to 17.
NEVER_MINTED = (0, 1, 10, 18, 19, 2**40 + 11, 2**256 - 1)

picks, players = st.integers(0, 999), st.sampled_from([*PLAYERS])


class Twins:
    """The two tokens, kept in step."""

    def __init__(self, game, stock, receiver):
        self.game, self.rpc, self.receiver = game, game.chain.rpc, receiver
        self.tokens = self.cards, self.stock = game.contract("Cards"), stock
        self.no_receiver = game.contract("Catalog").address
        self.seen = Counter()

    def read(self, function, *arguments, sender=None):
        """The bytes that both return, or the name of the error that both revert with."""
        ours, theirs = (self._answer(t.call(function, *arguments), sender) for t in self.tokens)
        assert ours == theirs, (function, arguments, sender)
        return ours[0]

    def send(self, sender, function, *arguments):
        outcome = self.read(function, *arguments, sender=sender)
        if outcome == "0x":
            ours, theirs = (self._logs(sender, t.call(function, *arguments)) for t in self.tokens)
            assert ours == theirs, (function, arguments, sender)
        self.seen[function if outcome == "0x" else outcome] += 1

    def owner_of(self, card_id):
        answer = self.read("ownerOf", card_id)
        return next((player for player in PLAYERS if answer[-40:] == player[2:].lower()), None)

    def open_box(self, player):
        return self._mint(self.game.request_box(PLAYERS[player]))

    def burn(self, player, ids):
        receipt = self.game.send(PLAYERS[player], self.game.contract("BurnThree").call("burn", ids))
        self._follow(receipt, self.stock.call("burn", ids))
        return self._mint(self.game.requests_in(receipt)[0])

    def compare(self, ids, holders=()):
        for card_id, function in product(ids, ("ownerOf", "getApproved")):
            self.read(function, card_id)
        for holder in holders:
            self.read("balanceOf", holder)

    def _mint(self, request):
        self.compare(request.ids[:1])  # It has no owner until the reveal.
        receipt = reveal_with(self.game, request, entropy_of(request.number))
        self._follow(receipt, self.stock.call("mint", request.recipient, list(request.ids)))
        return list(request.ids)

    def _follow(self, receipt, call):
        ours = [log for log in receipt.logs if log["topics"][0] in self.stock.artifact.events]
        assert [(log["topics"], log["data"]) for log in ours] == self._logs(ALICE, call)

    def _answer(self, call, sender):
        try:
            return self.rpc("eth_call", call.as_request(sender), "latest"), None
        except RpcError as error:
            return refusal_in(error, self.receiver.artifact).name, error.data

    def _logs(self, sender, call):
        sent = self.rpc("eth_sendTransaction", call.as_request(sender) | {"gas": hex(10**6)})
        receipt = self.game.chain.wait_for_receipt(sent)
        assert receipt.succeeded
        return [(log["topics"], log["data"]) for log in receipt.logs]


@pytest.fixture
def twins(new_game, harness):
    return Twins(new_game(DESIGNS), harness("StockCards"), harness("ScriptedReceiver"))


class Differential(RuleBasedStateMachine):
    def __init__(self, twins):
        super().__init__()
        self.twins, self.ids, self.burned = twins, [], []
        self.parties = [*PLAYERS, twins.receiver.address, twins.no_receiver, ZERO_ADDRESS]
        self.touched = []
        self._rewinding = rewinding(twins.game.chain)
        self._rewinding.__enter__()

    def teardown(self):
        self._rewinding.__exit__(None, None, None)

    def card(self, pick):
        """Mostly one of a few, so that actions meet on one card."""
        missing = [*NEVER_MINTED, *self.burned]
        ids = missing if pick % 7 == 6 else self.ids[:2] + self.ids[-2:]
        self.touched.append(ids[pick // 7 % len(ids)])
        return self.touched[-1]

    @initialize()
    def open_boxes(self):
        self.ids = self.twins.open_box(ALICE) + self.twins.open_box(BOB)

    @rule(pick=picks, caller=st.none() | players, spender=st.integers(0, 5))
    def approve(self, pick, caller, spender):
        card = self.card(pick)
        caller = caller or self.twins.owner_of(card) or ALICE
        self.twins.send(caller, "approve", self.parties[spender], card)

    @rule(owner=players, operator=st.integers(0, 5), approved=st.booleans())
    def set_operator(self, owner, operator, approved):
        self.twins.send(owner, "setApprovalForAll", self.parties[operator], approved)
        self.twins.read("isApprovedForAll", owner, self.parties[operator])

    @rule(
        pick=picks,
        caller=st.none() | players,
        source=st.none() | st.none() | players | st.just(ZERO_ADDRESS),
        to=st.integers(0, 5),
        how=st.sampled_from(["transferFrom", "safeTransferFrom", *ORDERS]),
    )
    def transfer(self, pick, caller, source, to, how):
        """With no caller or no source given, it is the owner."""
        card = self.card(pick)
        owner = self.twins.owner_of(card) or ALICE
        function, *data = ("safeTransferFrom", how) if how in ORDERS else (how,)
        self.twins.send(caller or owner, function, source or owner, self.parties[to], card, *data)

    @rule(pick=picks, spender=st.integers(0, 2), caller=st.none() | players, to=st.integers(0, 2))
    def approve_and_transfer(self, pick, spender, caller, to):
        """Chance alone would seldom move a card while its approval stands."""
        self.approve(pick, None, spender)
        self.transfer(pick, caller or self.parties[spender], None, to, "transferFrom")

    @precondition(lambda self: len(self.burned) < 6)
    @rule(player=players)
    def burn(self, player):
        ids = [n for n in self.ids if n % 10 and self.twins.owner_of(n) == player][:3]
        if len(ids) == 3:
            self.ids = [n for n in self.ids if n not in ids] + self.twins.burn(player, ids)
            self.burned += ids
            self.touched += ids

    @rule()
    def compare_every_card(self):
        self.touched += self.ids

    @invariant()
    def owners_approvals_and_balances_agree(self):
        self.twins.compare(self.touched, self.parties[:4])
        self.touched = []


def test_any_run_of_calls_gives_the_results_events_and_errors_of_the_stock_token(twins):
    quick = examples(6, stateful_step_count=25)
    run_state_machine_as_test(lambda: Differential(twins), settings=quick)
    assert twins.seen.total() > 50


def test_each_corner_of_the_standard_is_as_in_the_stock_token(twins):
    """What a short random run may miss, on a card in its box and on one in a slot of its own."""
    box = twins.open_box(ALICE)
    twins.send(ALICE, "transferFrom", ALICE, ALICE, box[0])
    for card in box[:2]:
        twins.send(ALICE, "approve", BOB, card)
    (single,) = twins.burn(ALICE, box[:3])
    receiver = twins.receiver.address

    for card in (box[3], single):
        for caller, *call in [
            (BOB, "transferFrom", ALICE, BOB, card),
            (BOB, "approve", BOB, card),
            (ALICE, "transferFrom", BOB, CAROL, card),
            (ALICE, "transferFrom", ALICE, ZERO_ADDRESS, card),
            (ALICE, "safeTransferFrom", ALICE, twins.no_receiver, card),
            (ALICE, "approve", BOB, card),
            (BOB, "approve", CAROL, card),  # Being approved is not being an operator.
            (BOB, "transferFrom", ALICE, ALICE, card),  # Spends the approval.
            (BOB, "transferFrom", ALICE, BOB, card),
            (ALICE, "setApprovalForAll", ZERO_ADDRESS, True),
            (ALICE, "setApprovalForAll", CAROL, True),
            (CAROL, "approve", BOB, card),
            (CAROL, "safeTransferFrom", ALICE, CAROL, card),
            (CAROL, "transferFrom", CAROL, ALICE, card),  # No approval comes back with it.
            (ALICE, "setApprovalForAll", CAROL, False),
            (CAROL, "transferFrom", ALICE, CAROL, card),
            *((ALICE, "safeTransferFrom", ALICE, receiver, card, order) for order in ORDERS[1:]),
            (ALICE, "transferFrom", receiver, ALICE, card),
        ]:
            twins.send(caller, *call)
            twins.compare([card], [ALICE, receiver])
    for card in (*NEVER_MINTED, *box[:2], single + 1):
        twins.send(BOB, "transferFrom", ALICE, BOB, card)
        twins.send(BOB, "transferFrom", ZERO_ADDRESS, BOB, card)
        twins.send(ALICE, "approve", BOB, card)
        assert twins.read("tokenURI", card) == "ERC721NonexistentToken"
        twins.compare([card])

    assert twins.read("balanceOf", ZERO_ADDRESS) == "ERC721InvalidOwner"
    for interface in ("01ffc9a7", "80ac58cd", "5b5e139f", "780e9d63", "ffffffff"):
        twins.read("supportsInterface", bytes.fromhex(interface))
    errors = "NonexistentToken IncorrectOwner InsufficientApproval InvalidReceiver InvalidApprover"
    expected = {f"ERC721{name}" for name in (*errors.split(), "InvalidOperator")} | {"Unwanted"}
    assert expected <= set(twins.seen)
