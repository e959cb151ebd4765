// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC20Permit} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Permit.sol";
import {Context} from "@openzeppelin/contracts/utils/Context.sol";

/// @title BrofistCoin
/// @notice The game's money. There is no premine: only wins on the ladder mint it.
contract BrofistCoin is ERC20Permit, ERC2771Context {
    /// @notice The only contract that can mint. Zero until the seal.
    address public ladder;

    address private immutable _deployer;

    // Emitted once, so there is nothing to filter.
    // slither-disable-start unindexed-event-address

    /// @notice The minter was named, for good.
    /// @param ladder The Ladder contract.
    event Sealed(address ladder);
    // slither-disable-end unindexed-event-address

    /// @notice `caller` may not call this function.
    error Unauthorized(address caller);
    /// @notice BrofistCoin is sealed already.
    error CoinAlreadySealed();
    /// @notice There is no contract at `account`.
    error NotAContract(address account);

    /// @notice Starts with no supply and no minter.
    /// @param forwarder The ERC-2771 forwarder.
    constructor(
        address forwarder
    ) ERC20("BrofistCoin", "BRO") ERC20Permit("BrofistCoin") ERC2771Context(forwarder) {
        _deployer = msg.sender;
    }

    /// @notice Names the minter. Only the deployer can, and only once.
    /// @param ladder_ The Ladder contract.
    function seal(address ladder_) external {
        if (msg.sender != _deployer) revert Unauthorized(msg.sender);
        if (ladder != address(0)) revert CoinAlreadySealed();
        if (ladder_.code.length == 0) revert NotAContract(ladder_);
        ladder = ladder_;
        emit Sealed(ladder_);
    }

    /// @notice Pays for a win. Only Ladder can, and never through the forwarder.
    /// @param to The winner.
    /// @param amount The prize, with 18 decimals.
    function mint(address to, uint256 amount) external {
        if (msg.sender != ladder) revert Unauthorized(msg.sender);
        _mint(to, amount);
    }

    function _msgSender() internal view override(Context, ERC2771Context) returns (address) {
        return ERC2771Context._msgSender();
    }

    // Two bases define it, so Solidity demands the override.
    // slither-disable-next-line dead-code
    function _msgData() internal view override(Context, ERC2771Context) returns (bytes calldata) {
        return ERC2771Context._msgData();
    }

    function _contextSuffixLength()
        internal
        view
        override(Context, ERC2771Context)
        returns (uint256)
    {
        return ERC2771Context._contextSuffixLength();
    }
}
