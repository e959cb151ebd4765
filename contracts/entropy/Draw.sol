// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

/// @title Draw
/// @notice Weighted draws. Mirrored by `offchain.rules.draw`.
/// @dev Weights come as one word: byte `i` from the left is the weight of entry `i`. Only the first
/// `size` entries count, which is how a request keeps its pool while the catalog grows.
library Draw {
    /// @dev The sum of the first `size` weights, added pairwise and then by one multiplication.
    function total(uint256 weights, uint256 size) internal pure returns (uint256) {
        uint256 evenBytes = type(uint256).max / 0x101;
        unchecked {
            uint256 kept = weights >> (256 - 8 * size);
            uint256 pairs = (kept & evenBytes) + ((kept >> 8) & evenBytes);
            return (pairs * (type(uint256).max / 0xffff)) >> 240;
        }
    }

    /// @dev The entry that `point` falls in when the weights are laid end to end.
    /// `point` must be below their total.
    function entryAt(uint256 weights, uint256 point) internal pure returns (uint256 index) {
        assembly ("memory-safe") {
            for {
                let reach := byte(0, weights)
            } iszero(gt(reach, point)) {
                reach := add(reach, byte(index, weights))
            } {
                index := add(index, 1)
            }
        }
    }

    /// @dev The `n`th independent random word of a seed.
    function word(uint256 seed, uint256 n) internal pure returns (uint256 result) {
        assembly ("memory-safe") {
            mstore(0x00, seed)
            mstore(0x20, n)
            result := keccak256(0x00, 0x40)
        }
    }

    /// @dev A seed that belongs to one request of one contract.
    function seedOf(
        bytes32 entropy,
        address requester,
        uint256 request
    ) internal pure returns (uint256) {
        return uint256(keccak256(abi.encode(entropy, requester, request)));
    }
}
