// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";
import {Context} from "@openzeppelin/contracts/utils/Context.sol";

import {Card} from "../cards/Card.sol";
import {Cards} from "../cards/Cards.sol";
import {Battle} from "./Battle.sol";
import {Nicknames} from "./Nicknames.sol";
import {Rounds} from "./Rounds.sol";
import {SeasonCounter} from "./SeasonCounter.sol";
import {Standing, Standings} from "./Standings.sol";

// The clock only runs the cool-down, and nothing here is random. Slither flags all that is worked
// out from a round, since its struct also holds times.
// slither-disable-start timestamp,incorrect-equality,weak-prng

/// @title Territory
/// @notice The shared map. Mirrored by `offchain.rules.territory`.
/// @dev A cell stores a token id and nothing else. Owners and powers are read from Cards each time,
/// so a transfer hands a cell over and a burn empties it without Cards telling anyone. Cells are
/// numbered row by row from 0.
contract Territory is Rounds, Nicknames, ERC2771Context {
    /// @notice One fighter's part in a battle.
    /// @param card Its token id.
    /// @param element 0 fire, 1 water or 2 grass.
    /// @param power Its power before fatigue.
    /// @param bonus Its season bonus.
    /// @param support The summed power of its owner's cards next to the cell.
    /// @param total Its attack or defence, doubled.
    struct Side {
        uint256 card;
        uint256 element;
        uint256 power;
        uint256 bonus;
        uint256 support;
        uint256 total;
    }

    /// @notice Every term of both totals.
    /// @param season The element in season.
    /// @param multiplier The attacker's multiplier, doubled.
    struct Report {
        Side attacker;
        Side defender;
        uint256 season;
        uint256 multiplier;
        bool attackerWins;
    }

    /// @dev A placement that is about to be judged.
    struct Move {
        Round round;
        uint256 cell;
        uint256 season;
        Card card;
        Card occupant;
    }

    /// @notice The collection.
    Cards public immutable cards;
    /// @notice Where the season comes from.
    SeasonCounter public immutable seasonCounter;
    /// @notice The least number of seconds between two placements by one player.
    uint256 public immutable placingCooldown;
    /// @notice Whether a card of power 1 may start a battle that it loses.
    bool public immutable hopelessAttacks;

    /// @notice When a player's cool-down ends, or 0 if they never had one.
    mapping(address player => uint256 time) public readyAt;

    /// @dev Keyed by round, so that a new round has nothing to clear. Six cells share a slot.
    mapping(uint256 round => uint40[LONGEST_SIDE * LONGEST_SIDE] ids) private _maps;
    /// @dev By token id, 1 + the cell that the card last took. It is there still only if the map
    /// agrees, so a defeat or a new round needs no write here. The cards of a box mostly share a slot.
    uint8[2 ** 40] private _lastCell;

    /// @notice A card took an empty cell.
    /// @param round The round's number.
    /// @param player The card's owner.
    /// @param column The cell's column.
    /// @param row The cell's row.
    /// @param card The token id.
    event Placed(
        uint256 indexed round,
        address indexed player,
        uint256 column,
        uint256 row,
        uint256 card
    );

    /// @notice A battle was fought. If the attacker won, its card now holds the cell.
    /// @param round The round's number.
    /// @param attacker The attacking player.
    /// @param defender The defending player.
    /// @param column The cell's column.
    /// @param row The cell's row.
    /// @param report Every term of both totals.
    event Fought(
        uint256 indexed round,
        address indexed attacker,
        address indexed defender,
        uint256 column,
        uint256 row,
        Report report
    );

    /// @notice Column `column`, row `row` is off the map, which is `columns` by `rows`, counted from 0.
    error OffMap(uint256 column, uint256 row, uint256 columns, uint256 rows);
    /// @notice Card `id` does not exist: it was burned, or never minted.
    error UnknownCard(uint256 id);
    /// @notice Card `id` is not yours: its owner is `owner`.
    error NotCardOwner(uint256 id, address owner);
    /// @notice Card `id` is on the map already, and placed cards do not move. Pick one from your hand.
    error AlreadyPlaced(uint256 id);
    /// @notice Your own card `id` holds that cell, and you cannot attack it. Pick another cell.
    error OwnCell(uint256 id);
    /// @notice Card `id` has power 1 and would lose, so it may not attack. Pick another card or cell.
    error HopelessAttack(uint256 id);
    /// @notice The cell's occupant has changed since you looked. Look again before you place.
    error StaleOccupant(uint256 seen, uint256 occupant);
    /// @notice The season has changed since you looked. Look again before you place.
    error StaleSeason(uint256 seen, uint256 season);
    /// @notice You placed a card too recently. You can place again at `readyAt`.
    error PlacingCoolingDown(uint256 readyAt);

    /// @notice Fixes the settings for good, and opens the first round.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param cards_ The collection.
    /// @param seasonCounter_ Where the season comes from.
    /// @param host Who calls time and sets each round's terms.
    /// @param placingCooldown_ Seconds between one player's placements.
    /// @param hopelessAttacks_ Whether a card of power 1 may start a battle that it loses.
    /// @param roundLength_ Seconds from a round's opening to its deadline, or 0 for no deadline.
    constructor(
        address forwarder,
        Cards cards_,
        SeasonCounter seasonCounter_,
        address host,
        uint32 placingCooldown_,
        bool hopelessAttacks_,
        uint32 roundLength_
    ) Rounds(host, roundLength_) ERC2771Context(forwarder) {
        cards = cards_;
        seasonCounter = seasonCounter_;
        placingCooldown = placingCooldown_;
        hopelessAttacks = hopelessAttacks_;
    }

    /// @notice Places a card from the caller's hand: it takes an empty cell, or fights for an
    /// enemy's. Only the owner can place: an approval is not enough.
    /// @param id The token id.
    /// @param column The cell's column, from 0.
    /// @param row The cell's row, from 0.
    /// @param occupant The token id that the caller saw on the cell, or 0 if it was empty.
    /// @param season The element that the caller saw in season.
    function place(
        uint256 id,
        uint256 column,
        uint256 row,
        uint256 occupant,
        uint256 season
    ) external {
        address player = _msgSender();
        Move memory move = _move(player, id, column, row);
        if (move.occupant.id() != occupant) revert StaleOccupant(occupant, move.occupant.id());
        if (move.season != season) revert StaleSeason(season, move.season);
        _coolDown(player);

        if (occupant == 0) {
            _take(move);
            emit Placed(move.round.number, player, column, row, id);
        } else {
            Report memory report = _battle(move);
            if (report.attackerWins) _take(move);
            emit Fought(move.round.number, player, move.occupant.owner(), column, row, report);
            cards.tire(id, occupant);
        }
    }

    /// @notice What a placement would do. It is refused as `place` would be, cool-down aside.
    /// @param player Who would place.
    /// @param id The token id.
    /// @param column The cell's column, from 0.
    /// @param row The cell's row, from 0.
    /// @return round The round's number.
    /// @return occupant The packed card on the cell, or zero if it is empty.
    /// @return report The battle. For an empty cell, only its `season` is set.
    function preview(
        address player,
        uint256 id,
        uint256 column,
        uint256 row
    ) external view returns (uint256 round, Card occupant, Report memory report) {
        Move memory move = _move(player, id, column, row);
        if (move.occupant.exists()) report = _battle(move);
        else report.season = move.season;
        return (move.round.number, move.occupant, report);
    }

    /// @notice The whole map in one call. After a round closes, its map stays until the next opens.
    /// @return round The latest round.
    /// @return time The block's time, to hold against the deadline.
    /// @return season The element in season.
    /// @return cells Row by row, the packed card on each cell, or zero.
    /// @return nicknames For each cell, its owner's nickname.
    function wholeMap()
        external
        view
        returns (
            Round memory round,
            uint256 time,
            uint256 season,
            Card[] memory cells,
            string[] memory nicknames
        )
    {
        round = currentRound();
        cells = _cells(round);
        address[] memory owners = new address[](cells.length);
        for (uint256 i = 0; i < cells.length; ++i) owners[i] = cells[i].owner();
        return (round, block.timestamp, seasonCounter.element(), cells, nicknamesOf(owners));
    }

    /// @notice Which cell each of several cards holds.
    /// @param ids The token ids.
    /// @return columns The map's width.
    /// @return cells For each card, `row * columns + column`, or -1 if it is not on the map.
    function cellsOf(
        uint256[] calldata ids
    ) external view returns (uint256 columns, int256[] memory cells) {
        Round memory round = currentRound();
        cells = new int256[](ids.length);
        for (uint256 i = 0; i < ids.length; ++i) {
            // A read of Cards that never reverts, as often as the caller asks.
            // slither-disable-next-line calls-loop
            bool placed = cards.cardOf(ids[i]).exists() && _isPlaced(round, ids[i]);
            cells[i] = placed ? int256(uint256(_lastCell[ids[i]])) - 1 : -1;
        }
        return (round.columns, cells);
    }

    function _liveStandings() internal view override returns (Standing[] memory) {
        return Standings.tally(_cells(currentRound()));
    }

    function _msgSender() internal view override(Context, ERC2771Context) returns (address) {
        return ERC2771Context._msgSender();
    }

    // Two bases define it, so Solidity demands the override.
    // slither-disable-next-line dead-code
    function _msgData() internal view override(Context, ERC2771Context) returns (bytes calldata) {
        return ERC2771Context._msgData();
    }

    function _contextSuffixLength()
        internal
        view
        override(Context, ERC2771Context)
        returns (uint256)
    {
        return ERC2771Context._contextSuffixLength();
    }

    function _coolDown(address player) private {
        if (placingCooldown == 0) return;
        if (block.timestamp < readyAt[player]) revert PlacingCoolingDown(readyAt[player]);
        readyAt[player] = block.timestamp + placingCooldown;
    }

    function _take(Move memory move) private {
        uint256 id = move.card.id();
        _maps[move.round.number][move.cell] = uint40(id);
        _lastCell[id] = uint8(move.cell + 1);
    }

    function _move(
        address player,
        uint256 id,
        uint256 column,
        uint256 row
    ) private view returns (Move memory) {
        Round memory round = _roundInPlay();
        if (column >= round.columns || row >= round.rows) {
            revert OffMap(column, row, round.columns, round.rows);
        }
        Card card = cards.cardOf(id);
        if (!card.exists()) revert UnknownCard(id);
        if (card.owner() != player) revert NotCardOwner(id, card.owner());
        if (_isPlaced(round, id)) revert AlreadyPlaced(id);

        uint256 cell = row * round.columns + column;
        return Move(round, cell, seasonCounter.element(), card, _cardOn(round, cell));
    }

    function _battle(Move memory move) private view returns (Report memory) {
        if (move.occupant.owner() == move.card.owner()) revert OwnCell(move.occupant.id());

        Card[4] memory around = _neighbours(move.round, move.cell);
        Battle.Fighter memory attacker = _fighter(move.card, around);
        Battle.Fighter memory defender = _fighter(move.occupant, around);
        Battle.Terms memory terms = Battle.Terms(
            move.round.advantage,
            move.round.disadvantage,
            move.round.seasonBonus
        );
        Battle.Outcome memory outcome = Battle.resolve(attacker, defender, move.season, terms);
        if (!hopelessAttacks && attacker.power == 1 && !outcome.attackerWins) {
            revert HopelessAttack(move.card.id());
        }

        uint256 attackerBonus = Battle.bonus(attacker.element, move.season, terms);
        uint256 defenderBonus = Battle.bonus(defender.element, move.season, terms);
        return
            Report({
                attacker: _side(move.card, attackerBonus, attacker.support, outcome.attack),
                defender: _side(move.occupant, defenderBonus, defender.support, outcome.defence),
                season: move.season,
                multiplier: Battle.multiplier(attacker.element, defender.element, terms),
                attackerWins: outcome.attackerWins
            });
    }

    /// @dev Past an edge there is no card: the map does not wrap.
    function _neighbours(
        Round memory round,
        uint256 cell
    ) private view returns (Card[4] memory around) {
        uint256 columns = round.columns;
        // Each sum and difference stays on the map.
        unchecked {
            if (cell >= columns) around[0] = _cardOn(round, cell - columns);
            if ((cell + 1) % columns != 0) around[1] = _cardOn(round, cell + 1);
            if (cell + columns < columns * round.rows) around[2] = _cardOn(round, cell + columns);
            if (cell % columns != 0) around[3] = _cardOn(round, cell - 1);
        }
    }

    function _cardOn(Round memory round, uint256 cell) private view returns (Card) {
        uint256 id = _maps[round.number][cell];
        // A read of Cards that never reverts, for 144 cells at most.
        // slither-disable-next-line calls-loop
        return id == 0 ? Card.wrap(0) : cards.cardOf(id);
    }

    function _cells(Round memory round) private view returns (Card[] memory cells) {
        cells = new Card[](uint256(round.columns) * round.rows);
        for (uint256 cell = 0; cell < cells.length; ++cell) cells[cell] = _cardOn(round, cell);
    }

    function _isPlaced(Round memory round, uint256 id) private view returns (bool) {
        uint256 last = _lastCell[id];
        return last != 0 && _maps[round.number][last - 1] == id;
    }

    function _fighter(
        Card card,
        Card[4] memory around
    ) private pure returns (Battle.Fighter memory) {
        uint256 support = 0;
        for (uint256 i = 0; i < around.length; ++i) {
            if (around[i].owner() == card.owner()) support += around[i].power();
        }
        return Battle.Fighter(card.element(), card.power(), support);
    }

    function _side(
        Card card,
        uint256 bonus,
        uint256 support,
        uint256 total
    ) private pure returns (Side memory) {
        return Side(card.id(), card.element(), card.power(), bonus, support, total);
    }
}
// slither-disable-end timestamp,incorrect-equality,weak-prng
