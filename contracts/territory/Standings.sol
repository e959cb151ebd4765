// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Card} from "../cards/Card.sol";

/// @notice One line of the leaderboard.
/// @param player The player.
/// @param cells How many cells they hold.
struct Standing {
    address player;
    uint96 cells;
}

/// @title Standings
/// @notice Ranks the owners of a map's cards. Mirrored by `offchain.rules.territory.standings`.
library Standings {
    /// @dev Most cells first. Players level on cells are listed by address, and share their rank.
    function tally(Card[] memory cells) internal pure returns (Standing[] memory table) {
        table = new Standing[](cells.length);
        uint256 players = 0;
        for (uint256 cell = 0; cell < cells.length; ++cell) {
            if (!cells[cell].exists()) continue;
            address owner = cells[cell].owner();
            uint256 line = 0;
            while (line < players && table[line].player != owner) ++line;
            if (line == players) table[players++].player = owner;
            ++table[line].cells;
            for (; line > 0 && _ahead(table[line], table[line - 1]); --line) {
                (table[line - 1], table[line]) = (table[line], table[line - 1]);
            }
        }
        // Shortens the array to the players found.
        assembly ("memory-safe") {
            mstore(table, players)
        }
    }

    function _ahead(Standing memory one, Standing memory other) private pure returns (bool) {
        return one.cells == other.cells ? one.player < other.player : one.cells > other.cells;
    }
}
