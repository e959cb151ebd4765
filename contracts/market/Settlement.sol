// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";
import {IERC20Permit} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Permit.sol";
import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";

import {Card} from "../cards/Card.sol";
import {Cards} from "../cards/Cards.sol";
import {Change, Pin} from "./Orders.sol";

/// @notice The caller's ERC-2612 permit for the market. All zeros means none.
/// @param value The allowance that it sets.
/// @param deadline The last second at which it is good.
/// @param v The signature's recovery byte.
/// @param r The signature's first half.
/// @param s The signature's second half.
struct Permit {
    uint256 value;
    uint256 deadline;
    uint8 v;
    bytes32 r;
    bytes32 s;
}

// The only loops that reach these reads of Cards are over one side of a trade: five cards at most.
// slither-disable-start calls-loop

/// @title Settlement
/// @notice What sales and trades share: their numbers, their checks and moving coin. Cards and
/// coin go straight from player to player, so the market never holds either.
abstract contract Settlement is ERC2771Context, ReentrancyGuardTransient {
    using SafeERC20 for IERC20;

    /// @notice The collection.
    Cards public immutable cards;
    /// @notice BrofistCoin.
    IERC20 public immutable coin;

    /// @dev Starts at 1, so that the first deal costs no more than the others.
    uint256 private _nextNumber = 1;

    /// @notice Deal `number` is not open: it was completed or cancelled, or was never made.
    error NotOpen(uint256 number);
    /// @notice Deal `number` expired at `expiresAt`.
    error DealExpired(uint256 number, uint256 expiresAt);
    /// @notice The expiry `expiresAt` has passed already. Choose a later one.
    error ExpiryPassed(uint256 expiresAt);
    /// @notice Deal `number` is your own. Cancel it if you no longer want it.
    error OwnDeal(uint256 number);
    /// @notice Deal `number` is not yours: it was made by `maker`.
    error NotYourDeal(uint256 number, address maker);
    /// @notice Deal `number` is not the one that you saw. Look at it again.
    error TermsChanged(uint256 number);
    /// @notice Card `id` does not exist: it was burned, or never minted.
    error UnknownCard(uint256 id);
    /// @notice Card `id` is not yours: its owner is `owner`.
    error NotCardOwner(uint256 id, address owner);
    /// @notice Card `id` has changed hands since the deal was made, so the deal is void.
    error CardMoved(uint256 id);
    /// @notice Card `id` has lost power, and is down to `power`. The deal must be made anew.
    error PowerLost(uint256 id, uint256 power);
    /// @notice The market may not move card `id`. Its owner must approve the market first.
    error NotApproved(uint256 id);

    constructor(address forwarder, Cards cards_, IERC20 coin_) ERC2771Context(forwarder) {
        cards = cards_;
        coin = coin_;
    }

    /// @notice How many listings and offers there have been. They share one run of numbers.
    /// @return The number of the latest.
    function dealCount() public view returns (uint256) {
        return _nextNumber - 1;
    }

    function _takeNumber() internal returns (uint256) {
        unchecked {
            return _nextNumber++;
        }
    }

    /// @dev Anybody can submit a permit that they have seen, which uses it up but leaves the
    /// allowance in place. So a failure here means nothing: the payment itself is the test.
    function _usePermit(address owner, Permit calldata permit) internal {
        if (permit.deadline == 0) return;
        // solhint-disable no-empty-blocks
        try
            IERC20Permit(address(coin)).permit(
                owner,
                address(this),
                permit.value,
                permit.deadline,
                permit.v,
                permit.r,
                permit.s
            )
        {} catch {}
        // solhint-enable no-empty-blocks
    }

    function _pay(address from, address to, uint256 amount) internal {
        if (amount != 0) coin.safeTransferFrom(from, to, amount);
    }

    /// @dev A card that `owner` holds, and that the market may move.
    function _deliverable(uint256 id, address owner) internal view returns (Card card) {
        card = _existing(id);
        if (card.owner() != owner) revert NotCardOwner(id, card.owner());
        if (!cards.isApprovedForAll(owner, address(this))) {
            if (cards.getApproved(id) != address(this)) revert NotApproved(id);
        }
    }

    /// @dev A card that is still with the owner who pinned it, whatever its power.
    function _unmoved(Pin pinned) internal view returns (Card card) {
        card = _existing(pinned.id());
        if (pinned.changeIn(card) == Change.Moved) revert CardMoved(pinned.id());
    }

    function _unchanged(Pin pinned) internal view returns (Card card) {
        card = _unmoved(pinned);
        if (pinned.changeIn(card) != Change.None) revert PowerLost(pinned.id(), card.power());
    }

    function _existing(uint256 id) internal view returns (Card card) {
        card = cards.cardOf(id);
        if (!card.exists()) revert UnknownCard(id);
    }

    function _checkNewExpiry(uint256 expiresAt) internal view {
        if (_hasPassed(expiresAt)) revert ExpiryPassed(expiresAt);
    }

    function _checkNotExpired(uint256 number, uint256 expiresAt) internal view {
        if (_hasPassed(expiresAt)) revert DealExpired(number, expiresAt);
    }

    function _hasPassed(uint256 expiresAt) private view returns (bool) {
        // Expiries are meant to follow the chain's clock.
        // slither-disable-next-line timestamp
        return expiresAt != 0 && block.timestamp >= expiresAt;
    }
}
// slither-disable-end calls-loop
