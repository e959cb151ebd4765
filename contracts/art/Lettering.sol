// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {LibString} from "solady/src/utils/LibString.sol";

/// @title Lettering
/// @notice Makes a curator's text safe to show, and fits it on a card.
library Lettering {
    /// @dev Widths are in hundredths of the font size.
    uint256 private constant LINE_WIDTH = 206 * 100;
    uint256 private constant LONGEST_SINGLE_LINE = 1150;

    /// @dev Puts `?` for each byte that is not UTF-8, and for each character that XML cannot hold
    /// or that would break or reorder a line. The result still needs escaping.
    function printable(string memory text) internal pure returns (string memory clean) {
        bytes memory raw = bytes(text);
        uint256 kept = 0;
        for (uint256 i = 0; i < raw.length;) {
            (uint256 point, uint256 size) = _decode(raw, i);
            if (!_isPrintable(point)) {
                clean = string.concat(clean, LibString.slice(text, kept, i), "?");
                kept = i + size;
            }
            i += size;
        }
        return string.concat(clean, LibString.slice(text, kept));
    }

    /// @dev SVG text for a printable title: one line, or two if it is long and has a space.
    function title(string memory text) internal pure returns (string memory) {
        uint256 space = _middleSpace(bytes(text));
        uint256 width = _width(text);
        if (width <= LONGEST_SINGLE_LINE || space == 0) {
            uint256 single = _size(width, 24);
            return _line(text, single, 294 + single / 3);
        }
        string memory upper = LibString.slice(text, 0, space + 1);
        string memory lower = LibString.slice(text, space + 1);
        uint256 size = _size(_width(upper), _size(_width(lower), 18));
        return string.concat(_line(upper, size, 291), _line(lower, size, 291 + size));
    }

    /// @dev The viewer's font is unknown, so `textLength` holds the line to the estimated width.
    function _line(
        string memory text,
        uint256 size,
        uint256 y
    ) private pure returns (string memory) {
        uint256 length = _width(text) * size;
        return
            string.concat(
                "<text x='125' y='",
                LibString.toString(y),
                "' font-size='",
                LibString.toString(size),
                "' textLength='",
                LibString.toString((length < LINE_WIDTH ? length : LINE_WIDTH) / 100),
                "' lengthAdjust='spacingAndGlyphs'>",
                LibString.escapeHTML(text),
                "</text>"
            );
    }

    function _size(uint256 width, uint256 largest) private pure returns (uint256) {
        uint256 size = LINE_WIDTH / (width + 1);
        return
            size > largest
                ? largest
                : size < 11
                    ? 11
                    : size;
    }

    function _width(string memory text) private pure returns (uint256 width) {
        bytes memory raw = bytes(text);
        for (uint256 i = 0; i < raw.length; ++i) {
            bytes1 c = raw[i];
            if (c >= 0x80)
                width +=
                    c >= 0xe0
                        ? 100
                        : c >= 0xc0
                            ? 62
                            : 0;
            else if (c == "m" || c == "w" || c == "M" || c == "W") width += 88;
            else if (c < "0" || c == "i" || c == "j" || c == "l" || c == "I") width += 31;
            else if (c == "f" || c == "r" || c == "t") width += 39;
            else width += c >= "A" && c <= "Z" ? 72 : 60;
        }
    }

    /// @dev The inner space nearest to the middle, or 0 if there is none.
    function _middleSpace(bytes memory raw) private pure returns (uint256 best) {
        uint256 longestLine = raw.length;
        for (uint256 i = 1; i + 1 < raw.length; ++i) {
            uint256 longer = i * 2 < raw.length ? raw.length - i - 1 : i;
            if (raw[i] == " " && longer < longestLine) (best, longestLine) = (i, longer);
        }
    }

    /// @dev The character at `start` and its size in bytes. A broken one reads as a one-byte NUL.
    function _decode(
        bytes memory raw,
        uint256 start
    ) private pure returns (uint256 point, uint256 size) {
        point = uint8(raw[start]);
        if (point < 0x80) return (point, 1);
        size =
            point >= 0xf0
                ? 4
                : point >= 0xe0
                    ? 3
                    : 2;
        if (point < 0xc2 || point > 0xf4 || start + size > raw.length) return (0, 1);

        point &= 0x7f >> size;
        for (uint256 i = start + 1; i < start + size; ++i) {
            if (raw[i] & 0xc0 != 0x80) return (0, 1);
            point = (point << 6) | (uint8(raw[i]) & 0x3f);
        }
        bool overlong = (size == 3 && point < 0x800) || (size == 4 && point < 0x10000);
        if (overlong || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) return (0, 1);
    }

    /// @dev Mirrors `offchain.text.is_printable`.
    function _isPrintable(uint256 point) private pure returns (bool) {
        if (point < 0xa0) return point >= 0x20 && point < 0x7f;
        bool reorders =
            (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
        return !reorders && point != 0xfffe && point != 0xffff;
    }
}
