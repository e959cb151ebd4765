// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

// solhint-disable use-natspec

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

import {Cards} from "../cards/Cards.sol";

/// @notice A contract that makes any call it is told to, and accepts no safe transfer.
contract Puppet {
    error PoorRoll();

    function act(address target, bytes calldata data) external {
        Address.functionCall(target, data);
    }

    function revealIfStrong(Cards cards, uint256 number, uint256 id, uint256 power) external {
        cards.reveal(number);
        if (cards.cardOf(id).power() < power) revert PoorRoll();
    }
}
