// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {Ownable2Step} from "@openzeppelin/contracts/access/Ownable2Step.sol";

import {Draw} from "../entropy/Draw.sol";
import {Design, Designs} from "./Design.sol";

/// @title Catalog
/// @notice The append-only list of designs. Its owner is the curator, who can add designs, never
/// change or remove one, and can give the role up with `renounceOwnership`.
contract Catalog is Ownable2Step {
    /// @dev What only the art reads.
    struct Look {
        uint24 colour;
        uint8 emblem;
        string title;
        string flavour;
    }

    uint256 private constant MAX_TITLE_BYTES = 40;
    uint256 private constant MAX_FLAVOUR_BYTES = 120;
    uint256 private constant EMBLEMS = 16;
    uint256 private constant MAX_SIDE = 10;
    /// @dev Enough for 32 designs of weight 255.
    uint256 private constant TOTAL_BITS = 13;
    uint256 private constant TOTAL_MASK = 0x1fff;
    uint256 private constant BITS_PER_DRAW = 40;

    /// @dev Byte `i` from the left is the weight of the level's design `i`, or 0 past its last one.
    mapping(uint256 level => uint256) private _weights;
    /// @dev Byte `level` from the right is the number of designs in that level.
    uint256 private _sizes;
    mapping(uint256 level => uint16[32]) private _sides;
    mapping(uint256 design => Look) private _looks;
    mapping(bytes32 titleHash => bool) private _titleTaken;
    /// @dev Each level's total weight, level 1 in the lowest bits.
    uint256 private _totals;

    /// @notice A design was added.
    /// @param number The design's number.
    /// @param design The design.
    event DesignAdded(uint256 indexed number, Design design);

    /// @notice A level is 1 to 10, not `level`.
    error InvalidLevel(uint256 level);
    /// @notice A side is 1 to 10, not `side`.
    error InvalidSide(uint256 side);
    /// @notice A weight is 1 to 255, not 0.
    error ZeroWeight();
    /// @notice There is no emblem number `emblem`.
    error InvalidEmblem(uint256 emblem);
    /// @notice The text `text` is empty, is too long or holds a control character.
    error InvalidText(string text);
    /// @notice The catalog already has a design titled `title`.
    error TitleTaken(string title);
    /// @notice Level `level` is full: it holds 32 designs.
    error LevelFull(uint256 level);
    /// @notice The catalog has no design `number`.
    error UnknownDesign(uint256 number);

    /// @notice Starts an empty catalog.
    /// @param curator Who may add designs.
    constructor(address curator) Ownable(curator) {}

    /// @notice Adds designs, each at the end of its level.
    /// @param designs The designs to add.
    function add(Design[] calldata designs) external onlyOwner {
        for (uint256 i = 0; i < designs.length; ++i) _add(designs[i]);
    }

    /// @notice The number of designs in a level.
    /// @param level The level.
    /// @return The count, which is 0 for a level that does not exist.
    function sizeOf(uint256 level) public view returns (uint256) {
        return level > Designs.TOP_LEVEL ? 0 : uint8(_sizes >> (level << 3));
    }

    /// @notice A level's weights, packed as `Draw` reads them.
    /// @param level The level.
    /// @return The weights, one byte each from the left.
    function weightsOf(uint256 level) external view returns (uint256) {
        return _weights[level];
    }

    /// @notice A design's sides.
    /// @param number The design's number.
    /// @return sides The sides, packed as 0xTRBL.
    function sidesOf(uint256 number) public view returns (uint256 sides) {
        uint256 index = Designs.indexOf(number);
        if (index < Designs.PER_LEVEL) sides = _sides[Designs.levelOf(number)][index];
        if (sides == 0) revert UnknownDesign(number);
    }

    /// @notice The sides of up to 16 designs, packed to spare a duel the cost of arrays.
    /// @param numbers The designs' numbers, 16 bits each from the lowest.
    /// @return sides What `sidesOf` gives for each, in the same places.
    function sidesOfMany(uint256 numbers) external view returns (uint256 sides) {
        unchecked {
            for (uint256 shift = 0; numbers >> shift != 0; shift += 16) {
                sides |= sidesOf(uint16(numbers >> shift)) << shift;
            }
        }
    }

    /// @notice Names today's designs of levels 1 to `level`. Designs added later stay out of it,
    /// since their weights lie past these totals.
    /// @param level The highest level in the pool, 10 at most.
    /// @return Each level's total weight in 13 bits, level 1 lowest. Zero if there is no design.
    function poolUpTo(uint256 level) external view returns (uint256) {
        return _totals & ((1 << (TOTAL_BITS * level)) - 1);
    }

    /// @notice Five independent weighted draws. Mirrored by `offchain.rules.ladder.deal`.
    /// @param pool What `poolUpTo` returned, which is not zero.
    /// @param seed Each draw reads 40 bits of it, lowest first.
    /// @return numbers The designs' numbers.
    function drawFive(
        uint256 pool,
        uint256 seed
    ) external view returns (uint256[5] memory numbers) {
        unchecked {
            uint256 total = 0;
            for (uint256 rest = pool; rest != 0; rest >>= TOTAL_BITS) total += rest & TOTAL_MASK;
            for (uint256 i = 0; i < 5; ++i) {
                uint256 point = uint40(seed >> (BITS_PER_DRAW * i)) % total;
                uint256 level = 1;
                for (uint256 rest = pool; point >= rest & TOTAL_MASK; rest >>= TOTAL_BITS) {
                    point -= rest & TOTAL_MASK;
                    ++level;
                }
                numbers[i] = Designs.number(level, Draw.entryAt(_weights[level], point));
            }
        }
    }

    /// @notice Everything about one design.
    /// @param number The design's number.
    /// @return The design as it was added.
    function designOf(uint256 number) public view returns (Design memory) {
        uint256 sides = sidesOf(number);
        uint256 level = Designs.levelOf(number);
        Look storage look = _looks[number];
        return
            Design({
                title: look.title,
                level: uint8(level),
                weight: uint8(bytes32(_weights[level])[Designs.indexOf(number)]),
                sides: [
                    uint8(sides >> 12),
                    uint8((sides >> 8) & 15),
                    uint8((sides >> 4) & 15),
                    uint8(sides & 15)
                ],
                colour: look.colour,
                emblem: look.emblem,
                flavour: look.flavour
            });
    }

    /// @notice Every design of a level.
    /// @param level The level.
    /// @return designs The designs in the order of their numbers.
    function designsOf(uint256 level) external view returns (Design[] memory designs) {
        designs = new Design[](sizeOf(level));
        for (uint256 i = 0; i < designs.length; ++i) {
            designs[i] = designOf(Designs.number(level, i));
        }
    }

    function _add(Design calldata design) private {
        uint256 level = design.level;
        if (level == 0 || level > Designs.TOP_LEVEL) revert InvalidLevel(level);
        if (design.weight == 0) revert ZeroWeight();
        if (design.emblem >= EMBLEMS) revert InvalidEmblem(design.emblem);
        _checkText(design.title, 1, MAX_TITLE_BYTES);
        _checkText(design.flavour, 0, MAX_FLAVOUR_BYTES);
        bytes32 titleHash = keccak256(bytes(design.title));
        if (_titleTaken[titleHash]) revert TitleTaken(design.title);
        uint256 index = sizeOf(level);
        if (index == Designs.PER_LEVEL) revert LevelFull(level);

        uint256 number = Designs.number(level, index);
        _titleTaken[titleHash] = true;
        // Each design takes the next place, so the counts must be stored as it is added.
        // slither-disable-next-line costly-loop
        _sizes += 1 << (8 * level);
        // The slot is warm after the first design, and adding is rare.
        // slither-disable-next-line costly-loop
        _totals += uint256(design.weight) << (TOTAL_BITS * (level - 1));
        _weights[level] |= uint256(design.weight) << (248 - 8 * index);
        _sides[level][index] = _packSides(design.sides);
        _looks[number] = Look(design.colour, design.emblem, design.title, design.flavour);

        emit DesignAdded(number, design);
    }

    function _packSides(uint8[4] calldata sides) private pure returns (uint16 packed) {
        for (uint256 i = 0; i < 4; ++i) {
            if (sides[i] == 0 || sides[i] > MAX_SIDE) revert InvalidSide(sides[i]);
            packed = (packed << 4) | sides[i];
        }
    }

    /// @dev Control characters are refused because XML cannot carry them, even escaped.
    function _checkText(string calldata text, uint256 shortest, uint256 longest) private pure {
        bytes calldata raw = bytes(text);
        if (raw.length < shortest || raw.length > longest) revert InvalidText(text);
        for (uint256 i = 0; i < raw.length; ++i) {
            if (raw[i] < 0x20 || raw[i] == 0x7f) revert InvalidText(text);
        }
    }
}
