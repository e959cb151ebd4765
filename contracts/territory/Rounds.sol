// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {Ownable2Step} from "@openzeppelin/contracts/access/Ownable2Step.sol";

import {Standing} from "./Standings.sol";

// Deadlines are meant to follow the chain's clock. The equalities that Slither flags test round
// numbers, or a time for 0, which means none.
// slither-disable-start timestamp,incorrect-equality

/// @title Rounds
/// @notice When the map is in play and on what terms, and how each round ended. Its owner is the
/// host. Mirrored by `offchain.rules.rounds`.
abstract contract Rounds is Ownable2Step {
    /// @notice What the host sets for a round.
    /// @param columns The map's width, 2 to 12.
    /// @param rows Its height, 2 to 12.
    /// @param advantage Twice the multiplier of an attacker whose element wins, 2 to 10.
    /// @param disadvantage Twice the multiplier of one whose element loses, 0 to 2.
    /// @param seasonBonus What a card in season adds to its power, 0 to 9.
    struct Terms {
        uint8 columns;
        uint8 rows;
        uint8 advantage;
        uint8 disadvantage;
        uint8 seasonBonus;
    }

    /// @notice A round. Its `Terms` are spelled out, so that it all fits one slot.
    /// @param number Counts from 1.
    /// @param deadline When placing stops by itself, or 0 for never.
    /// @param closedAt When the standings were recorded, or 0 if they are not yet.
    struct Round {
        uint32 number;
        uint40 openedAt;
        uint40 deadline;
        uint40 closedAt;
        uint8 columns;
        uint8 rows;
        uint8 advantage;
        uint8 disadvantage;
        uint8 seasonBonus;
    }

    uint256 internal constant LONGEST_SIDE = 12;
    uint256 private constant SHORTEST_SIDE = 2;
    uint256 private constant EVEN = 2; // A multiplier of 1, doubled.
    uint256 private constant MOST_ADVANTAGE = 10;
    uint256 private constant MOST_BONUS = 9;
    /// @dev How long the host alone may open the next round.
    uint256 private constant HOSTS_TURN = 1 days;

    /// @notice Seconds from a round's opening to its deadline, or 0 for no deadline.
    uint256 public immutable roundLength;

    Round private _round;
    mapping(uint256 number => Round) private _earlier;
    mapping(uint256 number => Standing[]) private _recorded;

    /// @notice A round opened, on an empty map.
    /// @param round Its number.
    /// @param terms Its map size, multipliers and bonus.
    /// @param deadline When placing stops by itself, or 0 for never.
    event RoundOpened(uint256 indexed round, Terms terms, uint256 deadline);

    /// @notice A round closed.
    /// @param round Its number.
    /// @param standings Most cells first. All who are level with the first share the win.
    event RoundClosed(uint256 indexed round, Standing[] standings);

    /// @notice Only the host may do this, and `caller` is not the host.
    error NotHost(address caller);
    /// @notice Only the host may do this before `allowedAt`.
    error HostOnlyUntil(uint256 allowedAt);
    /// @notice Round `round` is over. Run `memebeasts round` to see what comes next.
    error RoundOver(uint256 round);
    /// @notice Round `round` is not closed yet. Run `memebeasts round close` first.
    error RoundNotClosed(uint256 round);
    /// @notice There is no round `round`: they run from 1 to `latest`.
    error UnknownRound(uint256 round, uint256 latest);
    /// @notice A map has 2 to 12 columns and rows, not `columns` by `rows`.
    error InvalidMapSize(uint256 columns, uint256 rows);
    /// @notice Doubled multipliers are 2 to 10 and 0 to 2, not `advantage` and `disadvantage`.
    error InvalidMultipliers(uint256 advantage, uint256 disadvantage);
    /// @notice The season bonus is 0 to 9, not `seasonBonus`.
    error InvalidSeasonBonus(uint256 seasonBonus);

    /// @notice Opens the first round, on the standard terms.
    /// @param host The host.
    /// @param roundLength_ Seconds from a round's opening to its deadline, or 0 for no deadline.
    constructor(address host, uint32 roundLength_) Ownable(host) {
        roundLength = roundLength_;
        _open(1, Terms({columns: 8, rows: 6, advantage: 3, disadvantage: 1, seasonBonus: 2}));
    }

    /// @notice Stops placing and records the standings. The host can call time at any moment, and
    /// anyone can close a round whose deadline has passed.
    /// @dev Cells count for whoever owns their cards now, even if the deadline was earlier: a card
    /// does not record when it changed hands.
    function closeRound() external {
        Round memory round = _round;
        if (round.closedAt != 0) revert RoundOver(round.number);
        _onlyHostUntil(round.deadline);

        _round.closedAt = uint40(block.timestamp);
        Standing[] memory table = _liveStandings();
        Standing[] storage recorded = _recorded[round.number];
        for (uint256 i = 0; i < table.length; ++i) recorded.push(table[i]);

        emit RoundClosed(round.number, table);
    }

    /// @notice Opens the next round on new terms. Only the host can.
    /// @param terms The map size, multipliers and bonus.
    function openRound(Terms calldata terms) external {
        _onlyHostUntil(0);
        _open(_retire().number + 1, terms);
    }

    /// @notice Opens the next round on the same terms. The host can at once, and anyone can a day
    /// after the last round has both closed and passed its deadline.
    function repeatRound() external {
        Round memory last = _retire();
        uint256 endedAt = last.closedAt > last.deadline ? last.closedAt : last.deadline;
        _onlyHostUntil(last.deadline == 0 ? 0 : endedAt + HOSTS_TURN);
        _open(
            last.number + 1,
            Terms(last.columns, last.rows, last.advantage, last.disadvantage, last.seasonBonus)
        );
    }

    /// @notice The latest round.
    /// @return The round, which may be over.
    function currentRound() public view returns (Round memory) {
        return _round;
    }

    /// @notice Any round so far.
    /// @param number The round's number.
    /// @return The round.
    function roundOf(uint256 number) public view returns (Round memory) {
        uint256 latest = _round.number;
        if (number == 0 || number > latest) revert UnknownRound(number, latest);
        return number == latest ? _round : _earlier[number];
    }

    /// @notice A round's leaderboard: as recorded if it is closed, and otherwise as it stands.
    /// @param number The round's number.
    /// @return Everyone who holds a cell, most cells first.
    function standingsOf(uint256 number) public view returns (Standing[] memory) {
        if (roundOf(number).closedAt == 0) return _liveStandings();
        return _recorded[number];
    }

    function _liveStandings() internal view virtual returns (Standing[] memory);

    function _roundInPlay() internal view returns (Round memory round) {
        round = _round;
        bool late = round.deadline != 0 && block.timestamp >= round.deadline;
        if (late || round.closedAt != 0) revert RoundOver(round.number);
    }

    function _retire() private returns (Round memory last) {
        last = _round;
        if (last.closedAt == 0) revert RoundNotClosed(last.number);
        _earlier[last.number] = last;
    }

    function _open(uint32 number, Terms memory terms) private {
        _check(terms);
        uint256 deadline = roundLength == 0 ? 0 : block.timestamp + roundLength;
        _round = Round({
            number: number,
            openedAt: uint40(block.timestamp),
            deadline: uint40(deadline),
            closedAt: 0,
            columns: terms.columns,
            rows: terms.rows,
            advantage: terms.advantage,
            disadvantage: terms.disadvantage,
            seasonBonus: terms.seasonBonus
        });
        emit RoundOpened(number, terms, deadline);
    }

    /// @dev 0 means for ever.
    function _onlyHostUntil(uint256 allowedAt) private view {
        if (_msgSender() == owner()) return;
        if (allowedAt == 0) revert NotHost(_msgSender());
        if (block.timestamp < allowedAt) revert HostOnlyUntil(allowedAt);
    }

    function _check(Terms memory terms) private pure {
        if (!_isSide(terms.columns) || !_isSide(terms.rows)) {
            revert InvalidMapSize(terms.columns, terms.rows);
        }
        if (terms.advantage < EVEN || terms.advantage > MOST_ADVANTAGE || terms.disadvantage > EVEN)
            revert InvalidMultipliers(terms.advantage, terms.disadvantage);
        if (terms.seasonBonus > MOST_BONUS) revert InvalidSeasonBonus(terms.seasonBonus);
    }

    function _isSide(uint256 length) private pure returns (bool) {
        return length >= SHORTEST_SIDE && length <= LONGEST_SIDE;
    }
}
// slither-disable-end timestamp,incorrect-equality
