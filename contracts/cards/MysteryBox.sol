// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";

import {BoxLib} from "./Box.sol";
import {Cards} from "./Cards.sol";

/// @title MysteryBox
/// @notice A free box of level-1 cards for every address.
contract MysteryBox is ERC2771Context {
    uint256 private constant FEWEST_CARDS = 5;

    /// @notice The collection.
    Cards public immutable cards;
    /// @notice How many cards a box holds.
    uint256 public immutable boxSize;
    /// @notice Seconds until a player may open another box, or 0 for never.
    uint256 public immutable refillSeconds;

    /// @notice A box holds 5 to 7 cards, not `size`.
    error InvalidBoxSize(uint256 size);
    /// @notice `player` has already opened its one box. Win or trade for more cards.
    error BoxAlreadyOpened(address player);
    /// @notice You have already opened a box. The next is ready at `readyAt`.
    error BoxRefilling(uint256 readyAt);

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param cards_ The collection.
    /// @param boxSize_ How many cards a box holds.
    /// @param refillSeconds_ Seconds between a player's boxes, or 0 for one box only.
    constructor(
        address forwarder,
        Cards cards_,
        uint256 boxSize_,
        uint32 refillSeconds_
    ) ERC2771Context(forwarder) {
        if (boxSize_ < FEWEST_CARDS || boxSize_ > BoxLib.PLACES) revert InvalidBoxSize(boxSize_);
        cards = cards_;
        boxSize = boxSize_;
        refillSeconds = refillSeconds_;
    }

    /// @notice Requests the caller's box. `Cards.reveal` mints it.
    /// @return request The request's number.
    function open() external returns (uint256 request) {
        address player = _msgSender();
        uint256 last = cards.lastBoxAt(player);
        if (last != 0) {
            if (refillSeconds == 0) revert BoxAlreadyOpened(player);
            // A few seconds either way change nothing for a refill.
            // slither-disable-next-line timestamp
            if (block.timestamp < last + refillSeconds) revert BoxRefilling(last + refillSeconds);
        }
        return cards.requestBox(player, boxSize);
    }
}
