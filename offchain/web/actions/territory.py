"""Placing, nicknames, and the seasons and rounds that anybody may turn."""

from typing import Literal

from offchain.chain.evm.contract import Call
from offchain.rules.elements import Element
from offchain.web.actions.action import Action, Actor
from offchain.web.schemas import Number, Small


class Place(Action):
    """The occupant and the season are what the player saw."""

    type: Literal["place"]
    card: Number
    column: Small
    row: Small
    occupant: Number | None
    season: Element

    def call(self, actor: Actor) -> Call:
        territory = actor.backend.client.territory
        return territory.place_call(self.card, self.column, self.row, self.occupant, self.season)


class SetNickname(Action):
    type: Literal["nickname"]
    nickname: str

    def call(self, actor: Actor) -> Call:
        return actor.backend.client.territory.nickname_call(self.nickname)


class KeepTime(Action):
    """Open to anybody only on an open counter, or after a round's deadline."""

    type: Literal["advance_season", "close_round", "repeat_round"]

    def call(self, actor: Actor) -> Call:
        client = actor.backend.client
        if self.type == "advance_season":
            return client.seasons.advance_call()
        if self.type == "close_round":
            return client.territory.close_round_call()
        return client.territory.open_round_call()


ACTIONS = (
    Place,
    SetNickname,
    KeepTime,
)
