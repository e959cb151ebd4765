// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Board, Duel, DuelCard} from "./Duel.sol";
import {Opponent} from "./Opponent.sol";

/// @title LadderGame
/// @notice Replays one ladder game from the player's moves alone.
/// Mirrored by `offchain.rules.ladder.Deal`.
library LadderGame {
    /// @dev The bits of the seed below this one draw the opponent's cards.
    uint256 private constant FIRST_MOVER_BIT = 200;

    /// @notice This deal takes `expected` moves of yours, not `given`.
    error WrongMoveCount(uint256 given, uint256 expected);
    /// @notice Your move `move` names cell `cell`, but cells are 0 to 8.
    error CellOutOfRange(uint256 move, uint256 cell);
    /// @notice Your move `move` names cell `cell`, which is taken by then.
    error CellOccupied(uint256 move, uint256 cell);
    /// @notice Your move `move` names place `index` of your hand, which holds no card by then.
    error CardNotInHand(uint256 move, uint256 index);

    /// @dev Who moves first: 0 for the player and 1 for the opponent.
    function firstMover(uint256 seed) internal pure returns (uint256) {
        return (seed >> FIRST_MOVER_BIT) & 1;
    }

    /// @dev `cards` holds the opponent's five and then the player's. Each move is one byte, a hand
    /// index above a cell. Returns the player's score, and all nine moves with the first highest.
    function replay(
        DuelCard[10] memory cards,
        bytes calldata moves,
        uint256 level,
        uint256 seed
    ) internal pure returns (uint256 score, uint256 record) {
        unchecked {
            uint256 first = firstMover(seed);
            if (moves.length != Duel.HAND_SIZE - first) {
                revert WrongMoveCount(moves.length, Duel.HAND_SIZE - first);
            }

            // Zero is the empty board.
            // slither-disable-next-line uninitialized-local
            Board board;
            uint256 held = 0x3ff;
            for (uint256 ply = 0; ply < Duel.CELLS; ++ply) {
                uint256 move;
                uint256 number;
                if (ply & 1 == first) {
                    move = uint8(moves[ply >> 1]);
                    _check(board, held, move, (ply >> 1) + 1);
                    number = Duel.HAND_SIZE + (move >> 4);
                } else {
                    move = Opponent.choose(cards, board, held, level, seed);
                    number = move >> 4;
                }
                held ^= 1 << number;
                board = board.play(cards[number], move & 15);
                record = (record << 8) | move;
            }
            score = first == 0 ? board.starterScore() : 2 * Duel.HAND_SIZE - board.starterScore();
        }
    }

    function _check(Board board, uint256 held, uint256 move, uint256 ordinal) private pure {
        (uint256 index, uint256 cell) = (move >> 4, move & 15);
        if (cell >= Duel.CELLS) revert CellOutOfRange(ordinal, cell);
        if ((board.empty() >> cell) & 1 == 0) revert CellOccupied(ordinal, cell);
        if (((held >> Duel.HAND_SIZE) >> index) & 1 == 0) revert CardNotInHand(ordinal, index);
    }
}
