// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {DynamicBufferLib} from "solady/src/utils/DynamicBufferLib.sol";
import {LibBytes} from "solady/src/utils/LibBytes.sol";

/// @title Templates
/// @notice Tables and templates, which let drawings be kept as plain text.
/// @dev A table is rows parted by `|`. In a template, `$a` is slot 0, `$b` is slot 1 and so on.
library Templates {
    using DynamicBufferLib for DynamicBufferLib.DynamicBuffer;

    function row(string memory table, uint256 index) internal pure returns (string memory) {
        uint256 start = 0;
        for (; index != 0; --index) start = LibBytes.indexOfByte(bytes(table), "|", start) + 1;
        uint256 end = LibBytes.indexOfByte(bytes(table), "|", start);
        return string(LibBytes.slice(bytes(table), start, end));
    }

    /// @dev Values are not searched for slots, so they may hold any text.
    function fill(
        string memory template,
        string[26] memory values
    ) internal pure returns (string memory) {
        // A buffer starts empty.
        // slither-disable-next-line uninitialized-local
        DynamicBufferLib.DynamicBuffer memory filled;
        bytes memory text = bytes(template);
        uint256 start = 0;
        // `p` appends in place, and returns the buffer only so that calls can be chained.
        // slither-disable-start unused-return
        while (true) {
            uint256 mark = LibBytes.indexOfByte(text, "$", start);
            filled.p(LibBytes.slice(text, start, mark));
            if (mark == LibBytes.NOT_FOUND) break;
            filled.p(bytes(values[slot(text[mark + 1])]));
            start = mark + 2;
        }
        // slither-disable-end unused-return
        return filled.s();
    }

    function put(string[26] memory values, bytes1 letter, string memory value) internal pure {
        values[slot(letter)] = value;
    }

    function slot(bytes1 letter) private pure returns (uint256) {
        return uint8(letter) - uint8(bytes1("a"));
    }
}
