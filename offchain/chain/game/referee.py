"""Judges duels and battles in Solidity, on any chain, with nothing deployed and nothing spent."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from offchain.chain.evm.contract import Contract
from offchain.chain.evm.rpc import Rpc, RpcError
from offchain.chain.releases.checkout import artifact
from offchain.errors import GameError
from offchain.rules.battle import STANDARD_TERMS, BattleTerms, Fighter, Outcome
from offchain.rules.designs import pack_sides
from offchain.rules.duel import CELLS, EMPTY, Game, InvalidDuelError
from offchain.rules.elements import ELEMENTS, Element

_BORROWED_ADDRESS = "0x" + "77" * 20
_PER_CALL = 100  # Far below the gas that public nodes allow a call.


@dataclass(frozen=True, slots=True)
class Replay:
    owners: tuple[str, ...]  # After each move.
    score: tuple[int, int]

    @classmethod
    def of(cls, game: Game) -> "Replay":
        """What the Python rules make of a finished game."""
        return cls(tuple(step.owners for step in game.history()), game.score)


@dataclass(frozen=True, slots=True)
class Fight:
    attacker: Fighter
    defender: Fighter
    season: Element
    terms: BattleTerms = STANDARD_TERMS


@dataclass(frozen=True, slots=True)
class Verdict:
    attack: float
    defence: float
    attacker_wins: bool
    attacker_power: int  # After fatigue, as is the next.
    defender_power: int

    @classmethod
    def of(cls, outcome: Outcome) -> "Verdict":
        """The part of a Python outcome that the contracts also work out."""
        return cls(
            outcome.attack,
            outcome.defence,
            outcome.attacker_wins,
            outcome.attacker_power,
            outcome.defender_power,
        )


class Referee:
    """Each call lends the node the contract's code through a state override."""

    def __init__(self, rpc: Rpc) -> None:
        self.contract = Contract(artifact("Referee"), _BORROWED_ADDRESS, rpc, deployed=False)

    def replay(self, games: Iterable[Game]) -> list[Replay]:
        """Plays finished games again from their hands and moves alone."""
        replies = self._ask("replayDuels", [_record(game) for game in games])
        return [
            Replay(tuple(_owners(*cells) for cells in reply["cells"]), tuple(reply["score"]))
            for reply in replies
        ]

    def resolve(self, fights: Iterable[Fight]) -> list[Verdict]:
        return [
            Verdict(
                attack=reply["outcome"]["attack"] / 2,
                defence=reply["outcome"]["defence"] / 2,
                attacker_wins=reply["outcome"]["attackerWins"],
                attacker_power=reply["attackerPower"],
                defender_power=reply["defenderPower"],
            )
            for reply in self._ask("resolveBattles", [_fight(fight) for fight in fights])
        ]

    def _ask(self, function: str, cases: Sequence[Any]) -> Iterator[dict[str, Any]]:
        for start in range(0, len(cases), _PER_CALL):
            try:
                yield from self.contract.read(function, cases[start : start + _PER_CALL])
            except RpcError as error:
                raise GameError(
                    f"The node refused an eth_call with a state override ({error.reason}). "
                    "Choose another --network."
                ) from error


def _record(game: Game) -> tuple[list[int], int, bytes]:
    if len(game.moves) != CELLS:
        raise InvalidDuelError("Only a duel with all nine of its moves can be replayed on chain.")
    cards = [pack_sides(card) for hand in game.hands for card in hand]
    return cards, game.first, bytes(index << 4 | cell for index, cell in game.moves)


def _owners(green: int, yellow: int) -> str:
    return "".join(
        "0" if green >> cell & 1 else "1" if yellow >> cell & 1 else EMPTY for cell in range(CELLS)
    )


def _fight(fight: Fight) -> tuple[object, ...]:
    attacker, defender = (
        (ELEMENTS.index(fighter.element), fighter.power, fighter.support)
        for fighter in (fight.attacker, fight.defender)
    )
    terms = fight.terms
    doubled = (int(2 * terms.advantage), int(2 * terms.disadvantage), terms.season_bonus)
    return attacker, defender, ELEMENTS.index(fight.season), doubled
