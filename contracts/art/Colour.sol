// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {LibString} from "solady/src/utils/LibString.sol";

/// @title Colour
/// @notice Arithmetic on colours written as 0xRRGGBB.
library Colour {
    uint256 internal constant INK = 0x2a1a3a;
    uint256 internal constant CREAM = 0xfff8e7;

    /// @dev `share` is how much of `other` goes in, out of 256.
    function mix(uint256 colour, uint256 other, uint256 share) internal pure returns (uint256) {
        unchecked {
            uint256 redBlue = (colour & 0xff00ff) * (256 - share) + (other & 0xff00ff) * share;
            uint256 green = (colour & 0xff00) * (256 - share) + (other & 0xff00) * share;
            return ((redBlue & 0xff00ff00) | (green & 0xff0000)) >> 8;
        }
    }

    /// @dev From 0 to 255, as the eye sees it.
    function brightness(uint256 colour) internal pure returns (uint256) {
        unchecked {
            return ((colour >> 16) * 77 + ((colour >> 8) & 255) * 150 + (colour & 255) * 29) >> 8;
        }
    }

    /// @dev As if left in the sun: nearly grey, and a little yellow.
    function bleached(uint256 colour) internal pure returns (uint256) {
        return mix(mix(colour, brightness(colour) * 0x010101, 160), 0xe6dcc8, 84);
    }

    function css(uint256 colour, bool faded) internal pure returns (string memory) {
        return
            string.concat("#", LibString.toHexStringNoPrefix(faded ? bleached(colour) : colour, 3));
    }
}
