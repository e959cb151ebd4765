// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";

import {Cards} from "../cards/Cards.sol";
import {Sales} from "./Sales.sol";
import {Settlement} from "./Settlement.sol";
import {Trades} from "./Trades.sol";

/// @title Market
/// @notice Sells cards for BrofistCoin and trades them for each other. It has no operator, takes no
/// fee and holds nothing. It moves a player's card or coin only in a deal that they made or took.
contract Market is Sales, Trades {
    /// @notice The most numbers that one `scan` covers.
    uint256 public constant MAX_SCAN = 500;

    /// @notice A listing or an offer was withdrawn.
    /// @param number Its number.
    event Cancelled(uint256 indexed number);

    /// @notice A scan covers 500 deals at most, not `count`.
    error ScanTooLong(uint256 count);

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param cards_ The collection.
    /// @param coin_ BrofistCoin.
    constructor(
        address forwarder,
        Cards cards_,
        IERC20 coin_
    ) Settlement(forwarder, cards_, coin_) {} // solhint-disable-line no-empty-blocks

    /// @notice Withdraws the caller's listing or offer.
    /// @param number Its number.
    function cancel(uint256 number) external {
        if (_isOffer(number)) _cancelOffer(number);
        else _cancelListing(number);
        emit Cancelled(number);
    }

    /// @notice Lists the deals that are neither completed nor cancelled, a page at a time and with
    /// no indexer. Some may have expired, or their cards may have changed.
    /// @param first The first number to look at. They count from 1.
    /// @param count How many numbers to look at.
    /// @return numbers The deals' numbers.
    /// @return terms For each, the ABI encoding of what `listingOf` or `offerOf` gives.
    function scan(
        uint64 first,
        uint256 count
    ) external view returns (uint256[] memory numbers, bytes[] memory terms) {
        if (count > MAX_SCAN) revert ScanTooLong(count);
        numbers = new uint256[](count);
        terms = new bytes[](count);
        uint256 found = 0;
        for (uint256 number = first; number < first + count; ++number) {
            if (_isListing(number)) terms[found] = abi.encode(listingOf(number));
            else if (_isOffer(number)) terms[found] = abi.encode(offerOf(number));
            else continue;
            numbers[found++] = number;
        }
        // Shortens both arrays to what was found.
        assembly ("memory-safe") {
            mstore(numbers, found)
            mstore(terms, found)
        }
    }
}
