// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";
import {Ownable2Step} from "@openzeppelin/contracts/access/Ownable2Step.sol";
import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";
import {Context} from "@openzeppelin/contracts/utils/Context.sol";

/// @title SeasonCounter
/// @notice The counter that selects the season. Its owner is the host.
/// @dev Nothing here can see Midnight: the reporter is trusted, and its evidence is only logged.
contract SeasonCounter is Ownable2Step, ERC2771Context {
    /// @notice Who moves the counter.
    enum Source {
        Open,
        Host,
        Midnight
    }

    /// @notice Where on Midnight a reported value can be looked up.
    struct Evidence {
        bytes32 contractAddress;
        uint64 blockHeight;
        bytes32 blockHash;
        bytes32 transactionHash;
    }

    /// @notice Who moves the counter.
    Source public immutable source;
    /// @notice The least number of seconds between two advances of an open counter.
    uint256 public immutable cooldown;

    uint64 private _counter;
    uint64 private _readyAt;
    address private _reporter;
    bool private _mayLower;

    /// @notice The counter changed.
    /// @param counter Its new value.
    event SeasonChanged(uint256 counter);
    /// @notice The reporter copied a value from Midnight. `SeasonChanged` follows.
    /// @param reporter Who vouches for it.
    /// @param counter The value.
    /// @param evidence Where the reporter says that it stands.
    event SeasonReported(address indexed reporter, uint256 counter, Evidence evidence);
    /// @notice A reporter was named, at deployment or by the host.
    /// @param reporter The only account that may report from now on.
    event ReporterChanged(address indexed reporter);

    /// @notice Only the host may do this, and `caller` is not the host.
    error NotHost(address caller);
    /// @notice The season changed too recently. It can advance again at `readyAt`.
    error SeasonCoolingDown(uint256 readyAt);
    /// @notice This game's season follows Midnight. Increment the counter there instead.
    error SeasonFollowsMidnight();
    /// @notice This game's season does not follow Midnight. Deploy with season_source: midnight.
    error SeasonIgnoresMidnight();
    /// @notice Only the reporter, `reporter`, may report, and `caller` is not it. Use its
    /// --account, or have the host name another.
    error NotReporter(address caller, address reporter);
    /// @notice The counter is already at `current`, so a report of `reported` is too late.
    error StaleReport(uint256 reported, uint256 current);
    /// @notice The zero address cannot report. Name an account that somebody holds.
    error ZeroReporter();

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param host The host, who is also the first reporter of a counter that follows Midnight.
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
        if (source_ == Source.Midnight) {
            // Ownable has refused a zero host already.
            // slither-disable-next-line missing-zero-check
            _reporter = host;
            emit ReporterChanged(host);
        }
    }

    /// @notice Adds one to the counter.
    function advance() external {
        if (source == Source.Midnight) revert SeasonFollowsMidnight();
        if (source == Source.Host) {
            if (_msgSender() != owner()) revert NotHost(_msgSender());
        } else {
            // A few seconds either way change nothing for a cool-down.
            // slither-disable-next-line timestamp
            if (block.timestamp < _readyAt) revert SeasonCoolingDown(_readyAt);
            _readyAt = uint64(block.timestamp + cooldown);
        }
        emit SeasonChanged(++_counter);
    }

    /// @notice Copies Midnight's counter, as the reporter. Values may be skipped.
    /// @param value Higher than the counter, or lower in a replacement reporter's first report.
    /// @param evidence Where on Midnight the value stands.
    function report(uint64 value, Evidence calldata evidence) external {
        if (source != Source.Midnight) revert SeasonIgnoresMidnight();
        address caller = _msgSender();
        if (caller != _reporter) revert NotReporter(caller, _reporter);
        uint64 current = _counter;
        if (value == current || (value < current && !_mayLower)) revert StaleReport(value, current);

        _counter = value;
        _mayLower = false;
        emit SeasonReported(caller, value, evidence);
        emit SeasonChanged(value);
    }

    /// @notice Replaces the reporter, as the host. The next report may lower the counter, so that
    /// a false one is not for ever.
    /// @param next The new reporter. Naming the present one lets it correct itself.
    function setReporter(address next) external {
        if (source != Source.Midnight) revert SeasonIgnoresMidnight();
        if (_msgSender() != owner()) revert NotHost(_msgSender());
        if (next == address(0)) revert ZeroReporter();

        _reporter = next;
        _mayLower = true;
        emit ReporterChanged(next);
    }

    /// @notice Who may report.
    /// @return account The reporter, or zero if the counter does not follow Midnight.
    /// @return mayLower Whether its next report may lower the counter.
    function reporter() external view returns (address account, bool mayLower) {
        return (_reporter, _mayLower);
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
