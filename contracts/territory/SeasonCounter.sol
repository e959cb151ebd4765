// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {Ownable2Step} from "@openzeppelin/contracts/access/Ownable2Step.sol";
import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";
import {Context} from "@openzeppelin/contracts/utils/Context.sol";

/// @title SeasonCounter
/// @notice The counter that selects the season. Its owner is the host.
contract SeasonCounter is Ownable2Step, ERC2771Context {
    /// @notice Who moves the counter.
    enum Source {
        Open,
        Host
    }

    /// @notice Who moves the counter.
    Source public immutable source;
    /// @notice The least number of seconds between two advances of an open counter.
    uint256 public immutable cooldown;

    uint64 private _counter;
    uint64 private _readyAt;

    /// @notice The counter changed.
    /// @param counter Its new value.
    event SeasonChanged(uint256 counter);

    /// @notice Only the host may do this, and `caller` is not the host.
    error NotHost(address caller);
    /// @notice The season changed too recently. It can advance again at `readyAt`.
    error SeasonCoolingDown(uint256 readyAt);

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param host The host.
    /// @param source_ Who moves the counter.
    /// @param cooldown_ Seconds between advances of an open counter.
    constructor(
        address forwarder,
        address host,
        Source source_,
        uint32 cooldown_
    ) Ownable(host) ERC2771Context(forwarder) {
        source = source_;
        cooldown = cooldown_;
    }

    /// @notice Adds one to the counter.
    function advance() external {
        if (source == Source.Host) {
            if (_msgSender() != owner()) revert NotHost(_msgSender());
        } else {
            if (block.timestamp < _readyAt) revert SeasonCoolingDown(_readyAt);
            _readyAt = uint64(block.timestamp + cooldown);
        }
        emit SeasonChanged(++_counter);
    }

    /// @notice The counter.
    /// @return Its value, which starts at 0.
    function counter() external view returns (uint256) {
        return _counter;
    }

    /// @notice The element in season.
    /// @return 0 for fire, 1 for water or 2 for grass.
    function element() external view returns (uint256) {
        return _counter % 3;
    }

    function _msgSender() internal view override(Context, ERC2771Context) returns (address) {
        return ERC2771Context._msgSender();
    }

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
