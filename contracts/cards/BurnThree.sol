// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";

import {Card} from "./Card.sol";
import {Cards} from "./Cards.sol";
import {Designs} from "./Design.sol";

/// @title BurnThree
/// @notice Destroys three cards of one design for one card drawn from the next level.
/// Mirrored by `offchain.rules.burn`.
contract BurnThree is ERC2771Context {
    /// @notice The collection.
    Cards public immutable cards;

    /// @notice Card `id` is named twice. Name different cards.
    error DuplicateCard(uint256 id);
    /// @notice Card `id` does not exist: it was burned, or never minted.
    error UnknownCard(uint256 id);
    /// @notice Card `id` is not yours: its owner is `owner`.
    error NotCardOwner(uint256 id, address owner);
    /// @notice Card `id` is faded, and a faded card cannot be burned.
    error FadedCard(uint256 id);
    /// @notice The three cards must share one design, but these mix `design` and `otherDesign`.
    error MixedDesigns(uint256 design, uint256 otherDesign);
    /// @notice Level 10 cards cannot be burned: there is no higher level.
    error TopLevel();

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param cards_ The collection.
    constructor(address forwarder, Cards cards_) ERC2771Context(forwarder) {
        cards = cards_;
    }

    /// @notice Burns three of the caller's cards and requests the better one. `Cards.reveal` mints
    /// it. Only the owner can burn: an approval is not enough.
    /// @param ids Three different cards of one design.
    /// @return request The request's number.
    function burn(uint256[3] calldata ids) external returns (uint256 request) {
        if (ids[0] == ids[1] || ids[0] == ids[2]) revert DuplicateCard(ids[0]);
        if (ids[1] == ids[2]) revert DuplicateCard(ids[1]);

        address player = _msgSender();
        uint256 design = _burnable(ids[0], player).design();
        for (uint256 i = 1; i < 3; ++i) {
            uint256 other = _burnable(ids[i], player).design();
            if (other != design) revert MixedDesigns(design, other);
        }
        uint256 level = Designs.levelOf(design);
        if (level == Designs.TOP_LEVEL) revert TopLevel();

        return cards.burnAndRequest(player, ids, level + 1);
    }

    function _burnable(uint256 id, address player) private view returns (Card card) {
        card = cards.cardOf(id);
        if (!card.exists()) revert UnknownCard(id);
        if (card.owner() != player) revert NotCardOwner(id, card.owner());
        if (card.faded()) revert FadedCard(id);
    }
}
