// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Cards} from "../cards/Cards.sol";

/// @title Crowd
/// @notice Put at MysteryBox's address by a benchmark, to request many boxes in one transaction.
contract Crowd {
    /// @notice Requests a box of seven for each of a run of made-up players.
    /// @param cards The collection.
    /// @param first The first player's address, as a number.
    /// @param count How many players.
    function requestBoxes(Cards cards, uint160 first, uint160 count) external {
        for (uint160 player = first; player < first + count; ++player) {
            cards.requestBox(address(player), 7);
        }
    }
}
