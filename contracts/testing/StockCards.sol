// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

// solhint-disable use-natspec

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {IERC721Receiver} from "@openzeppelin/contracts/token/ERC721/IERC721Receiver.sol";

/// @notice OpenZeppelin's ERC721 with nothing overridden: what Cards must behave like.
contract StockCards is ERC721("MemeBeasts", "BEAST") {
    function mint(address to, uint256[] calldata ids) external {
        for (uint256 i = 0; i < ids.length; ++i) _mint(to, ids[i]);
    }

    function burn(uint256[] calldata ids) external {
        for (uint256 i = 0; i < ids.length; ++i) _burn(ids[i]);
    }
}

/// @notice Logs what it sees when a card arrives, and then does as the transfer's data says.
contract ScriptedReceiver is IERC721Receiver {
    event Received(address operator, address from, uint256 id, bytes data, uint256 balance);

    error Unwanted(uint256 id);

    function onERC721Received(
        address operator,
        address from,
        uint256 id,
        bytes calldata data
    ) external returns (bytes4) {
        ERC721 token = ERC721(msg.sender);
        emit Received(operator, from, id, data, token.balanceOf(address(this)));

        bytes32 order = bytes32(data);
        if (order == "answer wrongly") return 0;
        if (order == "revert") revert Unwanted(id);
        if (order == "send back") token.transferFrom(address(this), from, id);
        if (order == "approve") token.approve(operator, id);
        return this.onERC721Received.selector;
    }
}
