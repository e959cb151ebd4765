// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {LadderGame} from "../ladder/LadderGame.sol";
import {Duel, DuelCard} from "../ladder/Duel.sol";

/// @title OpponentHarness
/// @notice Runs `Opponent` and `LadderGame` on any cards, many cases to a call.
contract OpponentHarness {
    /// @notice A game against an opponent.
    /// @param sides The opponent's five cards and then the player's, each as 0xTRBL.
    /// @param level The opponent's level.
    /// @param seed The deal's seed.
    /// @param moves The player's moves, each as 0xHC.
    struct Case {
        uint256[10] sides;
        uint256 level;
        uint256 seed;
        bytes moves;
    }

    /// @notice How a game went.
    /// @param score The player's score.
    /// @param moves All nine moves.
    /// @param gasUsed What the replay cost.
    struct Outcome {
        uint256 score;
        bytes9 moves;
        uint256 gasUsed;
    }

    /// @notice Replays games, whoever wins them.
    /// @param cases The games.
    /// @return outcomes One for each.
    function replay(Case[] calldata cases) external view returns (Outcome[] memory outcomes) {
        outcomes = new Outcome[](cases.length);
        for (uint256 i = 0; i < cases.length; ++i) outcomes[i] = _replay(cases[i]);
    }

    function _replay(Case calldata game) private view returns (Outcome memory) {
        DuelCard[10] memory cards;
        for (uint256 i = 0; i < 10; ++i) cards[i] = Duel.prepare(game.sides[i]);
        uint256 before = gasleft();
        (uint256 score, uint256 moves) = LadderGame.replay(
            cards,
            game.moves,
            game.level,
            game.seed
        );
        return Outcome(score, bytes9(uint72(moves)), before - gasleft());
    }
}
