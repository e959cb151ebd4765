// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Slots} from "./Card.sol";
import {Designs} from "./Design.sol";

/// @notice What paid for a request.
enum Origin {
    Box,
    Burn,
    Reward
}

/// @notice A mint that waits for its entropy, in one word.
/// @dev Bits, lowest first:
///
///      0-39   entropy ticket     85-87  cards to mint     94-95   `Slots.REQUEST`
///      40-84  pool               88-89  `Origin`          96-255  recipient
///
/// The pool of a box or a burn is a level (4 bits) under the number of designs that it then had.
/// The pool of a reward is five designs, each a level (4 bits) under an index (5 bits).
type Request is uint256;

using RequestLib for Request global;

/// @title RequestLib
/// @notice Builds and reads the packed `Request`.
library RequestLib {
    uint256 internal constant REWARD_CHOICES = 5;

    function pack(
        address to,
        Origin origin,
        uint256 count_,
        uint256 pool,
        uint40 ticket_
    ) internal pure returns (Request) {
        uint256 terms = (uint256(origin) << 88) | (count_ << 85) | (pool << 40) | ticket_;
        return Request.wrap(Slots.heldBy(Slots.REQUEST, to) | terms);
    }

    function levelPool(uint256 level_, uint256 size_) internal pure returns (uint256) {
        return (size_ << 4) | level_;
    }

    function rewardPool(uint256[5] calldata designs) internal pure returns (uint256 pool) {
        unchecked {
            for (uint256 i = 0; i < REWARD_CHOICES; ++i) {
                uint256 design = designs[i];
                pool |= ((Designs.indexOf(design) << 4) | Designs.levelOf(design)) << (9 * i);
            }
        }
    }

    function recipient(Request request) internal pure returns (address) {
        return Slots.holderOf(Request.unwrap(request));
    }

    function ticket(Request request) internal pure returns (uint40) {
        return uint40(Request.unwrap(request));
    }

    function count(Request request) internal pure returns (uint256) {
        return (Request.unwrap(request) >> 85) & 7;
    }

    function isFrom(Request request, Origin origin) internal pure returns (bool) {
        return (Request.unwrap(request) >> 88) & 3 == uint256(origin);
    }

    /// @dev The level of a box's or a burn's pool.
    function level(Request request) internal pure returns (uint256) {
        return (Request.unwrap(request) >> 40) & 15;
    }

    /// @dev The number of designs in a box's or a burn's pool.
    function size(Request request) internal pure returns (uint256) {
        return (Request.unwrap(request) >> 44) & 63;
    }

    /// @dev One of a reward's five designs.
    function choice(
        Request request,
        uint256 i
    ) internal pure returns (uint256 level_, uint256 index) {
        unchecked {
            uint256 entry = Request.unwrap(request) >> (40 + 9 * i);
            return (entry & 15, (entry >> 4) & 31);
        }
    }
}
