// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

/// @title Roll
/// @notice Turns a random word into a card's traits. Mirrored by `offchain.rules.roll`.
/// @dev Each trait reads its own 64 bits of the word, lowest first: design, element, power and
/// gilding. The result is the 12-bit roll that `Card` describes.
library Roll {
    uint256 private constant ELEMENTS = 3;
    uint256 private constant TOP_POWER = 9;
    uint256 private constant GILDED_ONE_IN = 1000;

    /// @dev The point below `total` that picks the design.
    function designPoint(uint256 word, uint256 total) internal pure returns (uint256) {
        return uint64(word) % total;
    }

    function fresh(uint256 word, uint256 index) internal pure returns (uint256) {
        unchecked {
            uint256 power = 1 + (uint256(uint64(word >> 128)) % TOP_POWER);
            uint256 gilded = (word >> 192) % GILDED_ONE_IN == 0 ? 1 << 6 : 0;
            return (index << 7) | gilded | _element(word) | power;
        }
    }

    /// @dev Power 1 and never gilded.
    function faded(uint256 word, uint256 index) internal pure returns (uint256) {
        return (index << 7) | _element(word) | 1;
    }

    function _element(uint256 word) private pure returns (uint256) {
        return (uint256(uint64(word >> 64)) % ELEMENTS) << 4;
    }
}
