// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Board, Duel, DuelCard} from "./Duel.sol";

/// @title Opponent
/// @notice The ladder's ten opponents. `offchain.rules.opponent` is their readable specification.
/// @dev `cards` holds the opponent's five cards and then the player's, and bit `n` of `held` says
/// that card `n` is still in hand. A move is a byte: the card's number above the cell's.
///
/// A list is a word of 4-bit entries, first entry lowest, whose length follows from the number of
/// empty cells: with `left` of them, the player to move holds `left / 2 + 1` cards and the other
/// `(left + 1) / 2`. Lists spare the inner loops a test of every card and cell.
library Opponent {
    /// @dev One turn's position, as lists.
    struct Turn {
        Board board;
        uint256 left;
        uint256 cells;
        uint256 hand;
        uint256 otherHand;
    }

    uint256 private constant FACES = 9;
    uint256 private constant SEARCH_CELLS = 4;
    uint256 private constant DRAW = 5;
    uint256 private constant WIN = 6;

    uint256 private constant CAPTURE_WORTH = 3;
    uint256 private constant EXPOSURE_COST = 2;
    /// @dev Keeps every move's worth above zero.
    uint256 private constant BASE_WORTH = 32;

    uint256 private constant PRIME = 2 ** 128 - 159;
    uint256 private constant STRIDE = 0x9e3779b97f4a7c15f39cc0605cedc835;

    /// @dev The move of the player whose turn it is. The board must have an empty cell.
    function choose(
        DuelCard[10] memory cards,
        Board board,
        uint256 held,
        uint256 level,
        uint256 seed
    ) internal pure returns (uint256 move) {
        unchecked {
            uint256 empty = board.empty();
            Turn memory turn = Turn({
                board: board,
                left: Duel.count(empty),
                cells: _list(empty, 0),
                hand: _list(held & 31, 0),
                otherHand: 0
            });

            uint256 roll = _roll(board, held, seed);
            if (turn.left == 1 || (roll % FACES) + 1 >= level) return _nthMove(turn, roll / FACES);

            turn.otherHand = _list(held >> Duel.HAND_SIZE, Duel.HAND_SIZE);
            if (turn.left <= SEARCH_CELLS) {
                bool found;
                (found, move) = _calculate(cards, turn);
                if (found) return move;
            }
            return _attack(cards, turn);
        }
    }

    /// @dev The move that takes most and leaves least to be taken. The first one wins a tie.
    function _attack(
        DuelCard[10] memory cards,
        Turn memory turn
    ) private pure returns (uint256 move) {
        unchecked {
            DuelCard threat = _threat(cards, turn);
            (uint256 once, uint256 twice) = _exposed(turn, threat);
            Board board = turn.board;
            uint256 best = 0;
            for (uint256 c = 0; c < turn.left; ++c) {
                uint256 cell = _entry(turn.cells, c);
                // Filling a cell shelters the cards that could be taken from there alone.
                uint256 exposed = twice | (once ^ board.beaten(threat, cell));
                uint256 open = board.openSides(cell);
                for (uint256 h = 0; h <= turn.left >> 1; ++h) {
                    uint256 number = _entry(turn.hand, h);
                    DuelCard card = _card(cards, number);
                    uint256 taken = board.captures(card, cell);
                    uint256 atRisk = Duel.count((board.mine() | taken) & exposed);
                    if (Duel.weakSides(card, threat) & open != 0) ++atRisk;
                    uint256 worth =
                        BASE_WORTH + CAPTURE_WORTH * Duel.count(taken) - EXPOSURE_COST * atRisk;
                    if (worth > best) (best, move) = (worth, (number << 4) | cell);
                }
            }
        }
    }

    /// @dev The highest side that the other hand has in each direction.
    function _threat(
        DuelCard[10] memory cards,
        Turn memory turn
    ) private pure returns (DuelCard threat) {
        for (uint256 hand = turn.otherHand; hand != 0; hand >>= 4) {
            threat = Duel.highest(threat, _card(cards, hand & 15));
        }
    }

    /// @dev The cards that `threat` beats from at least one empty cell, and from at least two.
    function _exposed(
        Turn memory turn,
        DuelCard threat
    ) private pure returns (uint256 once, uint256 twice) {
        for (uint256 c = 0; c < turn.left; ++c) {
            uint256 beaten = turn.board.beaten(threat, _entry(turn.cells, c));
            twice |= once & beaten;
            once |= beaten;
        }
    }

    /// @dev The first move that forces a win, or else the first that forces a draw.
    function _calculate(
        DuelCard[10] memory cards,
        Turn memory turn
    ) private pure returns (bool found, uint256 move) {
        unchecked {
            uint256 left = turn.left;
            uint256 goal = DRAW;
            for (uint256 c = 0; c < left; ++c) {
                for (uint256 h = 0; h <= left >> 1; ++h) {
                    uint256 number = _entry(turn.hand, h);
                    uint256 cell = _entry(turn.cells, c);
                    Board next = turn.board.play(_card(cards, number), cell);
                    uint256 hands = turn.otherHand | (_without(turn.hand, h) << 16);
                    while (
                        !_forces(cards, next, _without(turn.cells, c), hands, left - 1, 11 - goal)
                    ) {
                        (found, move) = (true, (number << 4) | cell);
                        if (goal == WIN) return (found, move);
                        goal = WIN;
                    }
                }
            }
        }
    }

    /// @dev Whether the player to move can force a score of `goal`, which is so if some move keeps
    /// the other from `11 - goal`. `hands` is their list, with the other's 16 bits above it.
    function _forces(
        DuelCard[10] memory cards,
        Board board,
        uint256 cells,
        uint256 hands,
        uint256 left,
        uint256 goal
    ) private pure returns (bool) {
        unchecked {
            if (left == 1) {
                // The last move is the starter's, who then has only cards on the board.
                uint256 taken = board.captures(_card(cards, hands & 15), cells);
                return Duel.count(board.mine() | taken) + 1 >= goal;
            }
            // With two or three cells left, the player to move holds two cards.
            for (uint256 i = 0; i < 2 * left; ++i) {
                Board next = board.play(_card(cards, _entry(hands, i & 1)), _entry(cells, i >> 1));
                uint256 nextHands = (hands >> 16) | (_entry(hands, ~i & 1) << 16);
                if (
                    !_forces(cards, next, _without(cells, i >> 1), nextHands, left - 1, 11 - goal)
                ) {
                    return true;
                }
            }
            return false;
        }
    }

    /// @dev Two squarings modulo a prime scramble well enough for a die that everybody can see.
    function _roll(Board board, uint256 held, uint256 seed) private pure returns (uint256 roll) {
        unchecked {
            roll = addmod(
                seed,
                STRIDE * (board.mine() | (board.theirs() << 9) | (held << 18)),
                PRIME
            );
            roll = mulmod(roll, roll, PRIME);
            roll = mulmod(roll, roll, PRIME);
        }
    }

    function _nthMove(Turn memory turn, uint256 n) private pure returns (uint256) {
        unchecked {
            uint256 inHand = (turn.left >> 1) + 1;
            return
                (_entry(turn.hand, n % inHand) << 4) | _entry(turn.cells, (n / inHand) % turn.left);
        }
    }

    /// @dev The positions of a set's bits, each plus `offset`.
    function _list(uint256 set, uint256 offset) private pure returns (uint256 list) {
        assembly ("memory-safe") {
            for {
                let shift := 0
            } set {
                set := shr(1, set)
            } {
                let bit := and(set, 1)
                list := or(list, shl(shift, mul(bit, offset)))
                shift := add(shift, shl(2, bit))
                offset := add(offset, 1)
            }
        }
    }

    function _entry(uint256 list, uint256 n) private pure returns (uint256) {
        return (list >> (n << 2)) & 15;
    }

    function _without(uint256 list, uint256 n) private pure returns (uint256) {
        unchecked {
            uint256 below = (1 << (n << 2)) - 1;
            return (list & below) | ((list >> 4) & ~below);
        }
    }

    /// @dev Skips the bounds check: lists hold only numbers below 10.
    function _card(DuelCard[10] memory cards, uint256 n) private pure returns (DuelCard card) {
        assembly ("memory-safe") {
            card := mload(add(cards, shl(5, n)))
        }
    }
}
