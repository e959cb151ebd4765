// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Draw} from "../entropy/Draw.sol";
import {BoxLib} from "./Box.sol";
import {Catalog} from "./Catalog.sol";
import {Designs} from "./Design.sol";
import {Origin, Request, RequestLib} from "./Request.sol";
import {Roll} from "./Roll.sol";

/// @title Reveal
/// @notice Decides which cards a request mints. Mirrored by `offchain.rules.reveal`.
/// @dev Both functions return the cards' level, and their 12-bit rolls packed from the lowest bits.
library Reveal {
    function fresh(
        Request request,
        uint256 seed,
        Catalog catalog
    ) internal view returns (uint256 level, uint256 rolls) {
        if (request.origin() == Origin.Reward) {
            uint256 word = Draw.word(seed, 0);
            uint256 index;
            (level, index) = request.choice(Roll.designPoint(word, RequestLib.REWARD_CHOICES));
            return (level, Roll.fresh(word, index));
        }

        level = request.level();
        uint256 weights = catalog.weightsOf(level);
        uint256 total = Draw.total(weights, request.size());
        uint256 count = request.count();
        unchecked {
            for (uint256 i = 0; i < count; ++i) {
                uint256 word = Draw.word(seed, i);
                uint256 index = Draw.entryAt(weights, Roll.designPoint(word, total));
                rolls |= Roll.fresh(word, index) << (i * BoxLib.ROLL_BITS);
            }
        }
    }

    function faded(
        Request request,
        uint256 seed,
        Catalog catalog
    ) internal view returns (uint256 level, uint256 rolls) {
        uint256 index;
        (level, index) = _weakest(request, catalog);
        for (uint256 i = 0; i < request.count(); ++i) {
            rolls |= Roll.faded(Draw.word(seed, i), index) << (i * BoxLib.ROLL_BITS);
        }
    }

    /// @dev The first design of the pool with the lowest side sum.
    function _weakest(
        Request request,
        Catalog catalog
    ) private view returns (uint256 weakestLevel, uint256 weakestIndex) {
        bool isReward = request.origin() == Origin.Reward;
        uint256 size = isReward ? RequestLib.REWARD_CHOICES : request.size();
        uint256 lowest = type(uint256).max;
        for (uint256 i = 0; i < size; ++i) {
            (uint256 level, uint256 index) = isReward ? request.choice(i) : (request.level(), i);
            uint256 sum = Designs.sideSum(catalog.sidesOf(Designs.number(level, index)));
            if (sum < lowest) (lowest, weakestLevel, weakestIndex) = (sum, level, index);
        }
    }
}
