"""Opening, burning, revealing and giving cards."""

from typing import Literal

from offchain.chain.evm.contract import Call
from offchain.errors import GameError
from offchain.web.actions.action import Action, Actor
from offchain.web.entropy import unlocking_call
from offchain.web.schemas import Address, Number


class OpenBox(Action):
    type: Literal["open_box"]

    def call(self, actor: Actor) -> Call:
        return actor.backend.client.open_box_call()


class Burn(Action):
    type: Literal["burn"]
    cards: tuple[Number, Number, Number]

    def call(self, actor: Actor) -> Call:
        return actor.backend.client.burn_call(self.cards)


class Reveal(Action):
    """For a wallet that pays its own gas. Where there is a relayer, its keeper reveals."""

    type: Literal["reveal"]
    request: Number

    def call(self, actor: Actor) -> Call:
        return actor.backend.client.reveal_call(self.request)

    def unlocking(self, actor: Actor) -> Call | None:
        waiting = actor.backend.client.waiting([self.request])
        return unlocking_call(actor.backend, waiting[0].ticket) if waiting else None


class SendCard(Action):
    type: Literal["send_card"]
    to: Address
    card: Number

    def call(self, actor: Actor) -> Call:
        if self.to == actor.player:
            raise GameError("That is your own address. Name the wallet to send the card to.")
        return actor.backend.client.transfer_call(actor.player, self.to, self.card)


ACTIONS = (
    OpenBox,
    Burn,
    Reveal,
    SendCard,
)
