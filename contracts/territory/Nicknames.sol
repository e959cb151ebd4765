// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Context} from "@openzeppelin/contracts/utils/Context.sol";

/// @title Nicknames
/// @notice The names that players give themselves. They are neither unique nor vetted, so whatever
/// shows one must treat it as plain text and show the address with it.
abstract contract Nicknames is Context {
    uint256 private constant LONGEST = 32;

    mapping(address player => string) private _nicknames;

    /// @notice A player set or cleared their nickname.
    /// @param player The player.
    /// @param nickname The new nickname, or empty.
    event NicknameSet(address indexed player, string nickname);

    /// @notice A nickname takes `longest` bytes at most, and this one takes `length`. Shorten it.
    error NicknameTooLong(uint256 length, uint256 longest);

    /// @notice Sets the caller's nickname.
    /// @param nickname Up to 32 bytes of UTF-8, or empty to clear it.
    function setNickname(string calldata nickname) external {
        uint256 length = bytes(nickname).length;
        if (length > LONGEST) revert NicknameTooLong(length, LONGEST);
        _nicknames[_msgSender()] = nickname;
        emit NicknameSet(_msgSender(), nickname);
    }

    /// @notice Several players' nicknames.
    /// @param players The players.
    /// @return nicknames Each one's nickname, or empty.
    function nicknamesOf(address[] memory players) public view returns (string[] memory nicknames) {
        nicknames = new string[](players.length);
        for (uint256 i = 0; i < players.length; ++i) nicknames[i] = _nicknames[players[i]];
    }
}
