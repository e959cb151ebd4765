// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

/// @title Roll
/// @notice Turns a random word into a card's traits. Mirrored by `offchain.rules.roll`.
/// @dev Each trait reads its own 64 bits of the word, lowest first: design, element, power and
/// gilding. The result is the 12-bit roll that `Card` describes.
library Roll {
    uint256 private constant SHARE = 0xffffffffffffffff;
    uint256 private constant ELEMENTS = 3;
    uint256 private constant TOP_POWER = 9;
    uint256 private constant GILDED_ONE_IN = 1000;

    /// @dev The point below `total` that picks the design. No request is made on an empty pool.
    function designPoint(uint256 word, uint256 total) internal pure returns (uint256 point) {
        assembly ("memory-safe") {
            point := mod(and(word, SHARE), total)
        }
    }

    /// @dev In assembly because a box runs it seven times.
    function fresh(uint256 word, uint256 index) internal pure returns (uint256 roll) {
        assembly ("memory-safe") {
            let element := mod(and(shr(64, word), SHARE), ELEMENTS)
            let power := add(1, mod(and(shr(128, word), SHARE), TOP_POWER))
            let gilded := iszero(mod(shr(192, word), GILDED_ONE_IN))
            roll := or(or(shl(7, index), shl(6, gilded)), or(shl(4, element), power))
        }
    }

    /// @dev Power 1 and never gilded.
    function faded(uint256 word, uint256 index) internal pure returns (uint256) {
        uint256 element = ((word >> 64) & SHARE) % ELEMENTS;
        return (index << 7) | (element << 4) | 1;
    }
}
