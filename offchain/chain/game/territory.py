"""The territory map: placing, the battle log, the leaderboard, nicknames and rounds."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from offchain.chain.evm.accounts import AccountChoice
from offchain.chain.evm.contract import Call, Event
from offchain.chain.evm.node import Receipt
from offchain.chain.game.cards import Cards
from offchain.chain.game.context import Context
from offchain.chain.game.feature import Feature, Kept, sponsored
from offchain.chain.game.seen import call_as_seen
from offchain.chain.releases.plan import create
from offchain.errors import GameError
from offchain.rules import territory
from offchain.rules.battle import Fighter, Outcome, tired
from offchain.rules.cards import Card
from offchain.rules.elements import ELEMENTS, Element
from offchain.rules.rounds import Phase, Round, RoundTerms
from offchain.rules.territory import Battle, Cell, Map, Result, Standing
from offchain.text import is_printable, is_visible

MAX_NICKNAME_BYTES = 32

_READ_PAGE = 500


@dataclass(frozen=True)
class MapState:
    """The map and all around it, as of one block."""

    round: Round
    phase: Phase
    season: Element
    map: Map
    nicknames: dict[str, str]  # Of the cells' owners who have one.
    season_counter: int = 0


@dataclass(frozen=True)
class MapMove:
    """A placement, previewed or made. An empty cell has no defender and no battle."""

    round: int
    player: str
    card: int
    cell: Cell
    defender: str | None = None
    defender_card: int | None = None
    battle: Battle | None = None
    block: int | None = None  # None in a preview, as is the next.
    transaction: str | None = None

    @property
    def outcome(self) -> Result:
        return territory.result_of(self.battle)


@dataclass(frozen=True)
class Preview:
    move: MapMove
    season: Element
    call: Call  # Makes the move, unless the round, occupant or season has changed by then.


@dataclass(frozen=True)
class Leaderboard:
    round: Round
    phase: Phase
    standings: list[Standing]
    nicknames: dict[str, str]

    @property
    def winners(self) -> list[str]:
        """Nobody, until the round is closed."""
        final = self.standings if self.phase == "closed" else []
        return [line.player for line in final if line.rank == 1]


class Territory:
    """Nicknames come back as their players wrote them: show them as text, beside the address."""

    def __init__(self, client: Context) -> None:
        self._game = client
        self._cards = client.api(Cards)
        self.contract = client.contract("Territory")

    def state(self, also_named: Sequence[str] = ()) -> MapState:
        """With the nicknames of `also_named` too, for the same one request."""
        reads = [
            self.contract.view("wholeMap"),
            self._game.contract("SeasonCounter").view("counter"),
        ]
        reads += [self.contract.view("nicknamesOf", list(also_named))] if also_named else []
        chain = self._game.chain
        whole_map, counter, *others = chain.multicall.read(reads, chain.next_block)
        fields, now, season, words, names = whole_map
        current = round_from(fields)
        cards: dict[Cell, Card] = {}
        named = zip(also_named, others[0] if others else (), strict=True)
        nicknames = {player: name for player, name in named if name}
        for index, (word, name) in enumerate(zip(words, names, strict=True)):
            if word:
                card = cards[_cell(index, current.terms.columns)] = self._cards.unpack(word)
                if name:
                    nicknames[card.owner] = name
        whole = Map(current.terms, cards)
        return MapState(current, current.phase(now), ELEMENTS[season], whole, nicknames, counter)

    def cells_of(self, ids: Iterable[int]) -> dict[int, Cell]:
        """The cell of each of the cards that is on the map."""
        found: dict[int, Cell] = {}
        pages = _pages(ids)
        replies = self._game.chain.multicall.read([self.contract.view("cellsOf", p) for p in pages])
        for page, (columns, cells) in zip(pages, replies, strict=True):
            held = zip(page, cells, strict=True)
            found |= {card_id: _cell(index, columns) for card_id, index in held if index >= 0}
        return found

    def hand(self, holder: AccountChoice = None) -> list[Card]:
        """A player's cards that are not on the map."""
        return self.state().map.hand(self._cards.cards_of(holder))

    def ready_at(self, holder: AccountChoice = None) -> int:
        """When a player's placing cool-down ends, or 0 if they never had one."""
        return int(self.contract.read("readyAt", self._game.address(holder)))

    def ready_times(self, players: Sequence[str]) -> dict[str, int]:
        """`ready_at` of each address, in one request. With no cool-down, nothing is asked."""
        if not (players and self._game.settings.placing_cooldown):
            return dict.fromkeys(players, 0)
        reads = [self.contract.view("readyAt", player) for player in players]
        return dict(zip(players, self._game.chain.multicall.read(reads), strict=True))

    def preview(self, holder: AccountChoice, card_id: int, column: int, row: int) -> Preview:
        """What a placement would do, or the refusal that it would meet, cool-down aside."""
        player = self._game.address(holder)
        number, occupant, report = self._read_now("preview", player, card_id, column, row)
        move = MapMove(number, player, card_id, Cell(column, row))
        if occupant:
            enemy = self._cards.unpack(occupant)
            move = MapMove(
                number, player, card_id, move.cell, enemy.owner, enemy.id, battle_from(report)
            )
        season = ELEMENTS[report["season"]]
        call = self.place_call(card_id, column, row, move.defender_card, season, number)
        return Preview(move, season, call)

    def place_call(
        self,
        card_id: int,
        column: int,
        row: int,
        occupant: int | None,
        season: Element,
        round_number: int | None = None,
    ) -> Call:
        """`occupant`, `season` and `round_number` are what the player saw.

        With no `round_number`, the move is for the present round.
        """
        if round_number is None and self._game.build.can("Territory.placeAsSeen"):
            round_number = self.round().number
        seen = (occupant or 0, ELEMENTS.index(season))
        call = self._in_round(round_number, "place", card_id, column, row, *seen)
        return replace(call, meaning=f"place {card_id} {column} {row}")

    def place(self, account: AccountChoice, card_id: int, column: int, row: int) -> MapMove:
        """Places on whatever the cell holds now."""
        call = self.preview(account, card_id, column, row).call
        return self.moves_in(self._game.send(account, call))[0]

    def moves_in(self, receipt: Receipt) -> list[MapMove]:
        events = self.contract.events(receipt.logs)
        return [move_from(event) for event in events if event.name in ("Placed", "Fought")]

    def log(self, round_number: int | None = None) -> list[MapMove]:
        """The battles of a round, by default the latest, oldest first."""
        number = self.round(round_number).number
        return [move_from(e) for e in self.contract.history("Fought") if e["round"] == number]

    def leaderboard(self, round_number: int | None = None) -> Leaderboard:
        """As recorded if the round is closed, and otherwise as it stands."""
        chosen = self.round(round_number)
        lines = self.contract.read("standingsOf", chosen.number)
        table = territory.ranked((line["player"], line["cells"]) for line in lines)
        nicknames = self.nicknames(line.player for line in table)
        return Leaderboard(chosen, chosen.phase(self._game.chain.now()), table, nicknames)

    def nicknames(self, addresses: Iterable[str]) -> dict[str, str]:
        """Of those of the players who have one."""
        found: dict[str, str] = {}
        for page in _pages(dict.fromkeys(addresses)):
            names = zip(page, self.contract.read("nicknamesOf", page), strict=True)
            found |= {player: name for player, name in names if name}
        return found

    def nickname_call(self, nickname: str) -> Call:
        """An empty nickname clears it."""
        return self.contract.call("setNickname", clean_nickname(nickname))

    def set_nickname(self, account: AccountChoice, nickname: str) -> str:
        """Returns the nickname as it was stored."""
        self._game.send(account, self.nickname_call(nickname))
        return clean_nickname(nickname)

    def host(self) -> str:
        return str(self.contract.read("owner"))

    def round(self, number: int | None = None) -> Round:
        """By default, the latest."""
        if number is None:
            return round_from(self.contract.read("currentRound"))
        return round_from(self.contract.read("roundOf", number))

    def close_round_call(self, seen: int | None = None) -> Call:
        """With `seen`, it closes no round but that one."""
        return self._in_round(seen, "closeRound")

    def close_round(self, account: AccountChoice = None, seen: int | None = None) -> Leaderboard:
        receipt = self._game.send(account, self.close_round_call(seen))
        return self.leaderboard(self.contract.events(receipt.logs, "RoundClosed")[0]["round"])

    def open_round_call(self, terms: RoundTerms | None = None, seen: int | None = None) -> Call:
        """With no terms it repeats the last round's, which is not only for the host to do.

        With `seen`, it follows no round but that one.
        """
        if terms is None:
            return self._in_round(seen, "repeatRound")
        doubled = (int(2 * terms.advantage), int(2 * terms.disadvantage))
        fields = (terms.columns, terms.rows, *doubled, terms.season_bonus)
        return self._in_round(seen, "openRound", fields)

    def open_round(
        self,
        account: AccountChoice = None,
        terms: RoundTerms | None = None,
        seen: int | None = None,
    ) -> Round:
        receipt = self._game.send(account, self.open_round_call(terms, seen))
        return self.round(self.contract.events(receipt.logs, "RoundOpened")[0]["round"])

    def _in_round(self, seen: int | None, function: str, *arguments: Any) -> Call:
        return call_as_seen(
            self.contract,
            function,
            *arguments,
            seen=seen,
            of="round",
            current=lambda: self.round().number,
        )

    def _read_now(self, function: str, *arguments: Any) -> Any:
        """For reads that depend on the time. An idle development chain's last block is old."""
        return self.contract.read(function, *arguments, block=self._game.chain.next_block)


def clean_nickname(text: str) -> str:
    """Composed and with single spaces, or refused."""
    nickname = " ".join(unicodedata.normalize("NFC", text).split())
    if not all(map(is_printable, nickname)):
        raise GameError("A nickname cannot hold control characters. Type it as plain text.")
    if nickname and not any(map(is_visible, nickname)):
        raise GameError("That nickname is invisible. Type one that can be seen.")
    if (size := len(nickname.encode())) > MAX_NICKNAME_BYTES:
        raise GameError(
            f"A nickname takes {MAX_NICKNAME_BYTES} bytes at most, and this one takes {size}. "
            "Shorten it."
        )
    return nickname


def move_from(event: Event) -> MapMove:
    """From a `Placed` or a `Fought` event."""
    cell = Cell(event["column"], event["row"])
    where: dict[str, Any] = {"block": event.block, "transaction": event.transaction}
    if event.name == "Placed":
        return MapMove(event["round"], event["player"], event["card"], cell, **where)
    report = event["report"]
    attack = (event["attacker"], report["attacker"]["card"], cell)
    defence = (event["defender"], report["defender"]["card"], battle_from(report))
    return MapMove(event["round"], *attack, *defence, **where)


def battle_from(report: dict[str, Any]) -> Battle:
    attacker, defender = report["attacker"], report["defender"]
    outcome = Outcome(
        attack=attacker["total"] / 2,
        defence=defender["total"] / 2,
        attacker_wins=report["attackerWins"],
        attacker_power=tired(attacker["power"]),
        defender_power=tired(defender["power"]),
        multiplier=report["multiplier"] / 2,
        attacker_bonus=attacker["bonus"],
        defender_bonus=defender["bonus"],
    )
    return Battle(_fighter(attacker), _fighter(defender), ELEMENTS[report["season"]], outcome)


def terms_from(fields: dict[str, int]) -> RoundTerms:
    """From a `Terms` or a `Round` struct."""
    multipliers = (fields["advantage"] / 2, fields["disadvantage"] / 2)
    return RoundTerms(fields["columns"], fields["rows"], *multipliers, fields["seasonBonus"])


def round_from(fields: dict[str, int]) -> Round:
    times = (fields["openedAt"], fields["deadline"] or None, fields["closedAt"] or None)
    return Round(fields["number"], terms_from(fields), *times)


def _fighter(side: dict[str, int]) -> Fighter:
    return Fighter(ELEMENTS[side["element"]], side["power"], side["support"])


def _cell(index: int, columns: int) -> Cell:
    return Cell(index % columns, index // columns)


def _pages(items: Iterable[Any]) -> list[list[Any]]:
    listed = list(items)
    return [listed[start : start + _READ_PAGE] for start in range(0, len(listed), _READ_PAGE)]


FEATURE = Feature(
    "territory",
    Territory,
    steps=(
        create(
            "Territory",
            *("@Forwarder", "@Cards", "@SeasonCounter", "$deployer"),
            *("$placing_cooldown", "$hopeless_attacks", "$round_length"),
        ),
    ),
    sponsored=(
        *sponsored("Territory", "place", "placeAsSeen", "setNickname"),
        *sponsored("Territory", "closeRound", "repeatRound", also_the_hosts=True),
        *sponsored("Territory", "closeRoundAsSeen", "repeatRoundAsSeen", also_the_hosts=True),
    ),
    has_history=True,
    kept={
        "Fought": Kept("battles", "attacker", "defender"),
        "NicknameSet": Kept("nicknames", "player", "player"),
    },
    topic="map",
    routes=("offchain.web.routes.territory", "offchain.web.routes.host"),
    actions="offchain.web.actions.territory",
)
