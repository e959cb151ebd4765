// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {IERC4906} from "@openzeppelin/contracts/interfaces/IERC4906.sol";
import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {Context} from "@openzeppelin/contracts/utils/Context.sol";
import {IERC165} from "@openzeppelin/contracts/utils/introspection/IERC165.sol";

import {ICardRenderer} from "../art/ICardRenderer.sol";
import {Draw} from "../entropy/Draw.sol";
import {EntropyStatus, IEntropy} from "../entropy/IEntropy.sol";
import {Card} from "./Card.sol";
import {CardLedger} from "./CardLedger.sol";
import {Catalog} from "./Catalog.sol";
import {Origin, Request, RequestLib} from "./Request.sol";
import {Reveal} from "./Reveal.sol";

/// @title Cards
/// @notice The ERC721 collection. Every mint is a request, made by one of three sealed contracts,
/// and a later reveal, which anyone may send. No role can mint, move or alter a card.
contract Cards is CardLedger, ERC2771Context, IERC4906 {
    /// @notice The designs that cards are drawn from.
    Catalog public immutable catalog;
    /// @notice Where reveals get their randomness.
    IEntropy public immutable entropy;

    address private immutable _deployer;
    /// @dev Level 1 as it was at deployment: see `_weightsFor`.
    uint256 private immutable _firstSize;
    uint256 private immutable _firstWeights;

    /// @dev Shares a slot with `_mysteryBox`, which saves a box one cold read.
    uint32 private _requestCount;
    address private _mysteryBox;
    address private _burnThree;
    address private _ladder;
    address private _territory;
    ICardRenderer private _renderer;

    // Emitted once, so there is nothing to filter.
    // slither-disable-start unindexed-event-address

    /// @notice The contracts that may act on cards were named, for good.
    /// @param mysteryBox May request boxes.
    /// @param burnThree May burn three cards and request one.
    /// @param ladder May request rewards.
    /// @param territory May tire cards.
    /// @param renderer Makes the metadata.
    event Sealed(
        address mysteryBox,
        address burnThree,
        address ladder,
        address territory,
        address renderer
    );
    // slither-disable-end unindexed-event-address

    /// @notice A mint was requested.
    /// @param number The request's number.
    /// @param request Its recipient, origin, size, pool and ticket.
    event Requested(uint256 indexed number, Request request);

    /// @notice A request was revealed. One `Transfer` per card follows.
    /// @param number The request's number.
    /// @param cards The cards' 12-bit rolls from bit 0 up, "faded" in bit 84 and the level above it.
    event Revealed(uint256 indexed number, uint256 cards);

    /// @notice `caller` may not call this function.
    error Unauthorized(address caller);
    /// @notice Cards is sealed already.
    error AlreadySealed();
    /// @notice There is no contract at `account`.
    error NotAContract(address account);
    /// @notice The catalog has no design of level `level` to draw. Its curator can add one.
    error EmptyLevel(uint256 level);
    /// @notice Request `number` is revealed already, or was never made.
    error NotWaiting(uint256 number);
    /// @notice The entropy of request `number` does not exist yet. Try again shortly.
    error EntropyPending(uint256 number);

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param catalog_ The catalog.
    /// @param entropy_ The entropy source.
    constructor(
        address forwarder,
        Catalog catalog_,
        IEntropy entropy_
    ) ERC721("MemeBeasts", "BEAST") ERC2771Context(forwarder) {
        catalog = catalog_;
        entropy = entropy_;
        _deployer = msg.sender;
        _firstSize = catalog_.sizeOf(1);
        _firstWeights = catalog_.weightsOf(1);
    }

    /// @notice Names the contracts that may act on cards. Only the deployer can, and only once.
    /// Nothing can be minted before.
    /// @param mysteryBox May request boxes.
    /// @param burnThree May burn three cards and request one.
    /// @param ladder May request rewards.
    /// @param territory May tire cards.
    /// @param renderer Makes the metadata.
    function seal(
        address mysteryBox,
        address burnThree,
        address ladder,
        address territory,
        address renderer
    ) external {
        _only(_deployer);
        if (_mysteryBox != address(0)) revert AlreadySealed();

        // `_withCode` refuses the zero address, with every other that has no code.
        // slither-disable-start missing-zero-check
        _mysteryBox = _withCode(mysteryBox);
        _burnThree = _withCode(burnThree);
        _ladder = _withCode(ladder);
        _territory = _withCode(territory);
        _renderer = ICardRenderer(_withCode(renderer));
        // slither-disable-end missing-zero-check

        emit Sealed(mysteryBox, burnThree, ladder, territory, renderer);
    }

    /// @notice Requests a box of level-1 cards. Only MysteryBox can.
    /// @param to The recipient.
    /// @param count How many cards, 7 at most.
    /// @return The request's number.
    function requestBox(address to, uint256 count) external returns (uint256) {
        _only(_mysteryBox);
        _stampBox(to);
        return _request(to, Origin.Box, count, _poolOf(1));
    }

    /// @notice Burns three cards and requests one. Only BurnThree can, having checked them.
    /// @param owner The cards' owner, who gets the new one.
    /// @param ids The cards to burn.
    /// @param level The new card's level.
    /// @return The request's number.
    function burnAndRequest(
        address owner,
        uint256[3] calldata ids,
        uint256 level
    ) external returns (uint256) {
        _only(_burnThree);
        for (uint256 i = 0; i < 3; ++i) _burn(ids[i]);
        return _request(owner, Origin.Burn, 1, _poolOf(level));
    }

    /// @notice Requests one card of a design picked uniformly from five. Only Ladder can.
    /// @param to The recipient.
    /// @param designs Numbers of designs in the catalog.
    /// @return The request's number.
    function requestReward(address to, uint256[5] calldata designs) external returns (uint256) {
        _only(_ladder);
        return _request(to, Origin.Reward, 1, RequestLib.rewardPool(designs));
    }

    /// @notice Mints a request's cards. They are the same whoever calls, and whenever, until the
    /// entropy expires; after that they are faded.
    /// @param number The request's number.
    function reveal(uint256 number) external {
        Request request = requestOf(number);
        if (Request.unwrap(request) == 0) revert NotWaiting(number);
        if (!_tryReveal(number, request)) revert EntropyPending(number);
    }

    /// @notice Reveals those of the requests that are ready and passes over the rest, so that a
    /// batch survives somebody else revealing part of it first.
    /// @param numbers The requests' numbers.
    function revealMany(uint256[] calldata numbers) external {
        for (uint256 i = 0; i < numbers.length; ++i) {
            uint256 number = numbers[i];
            Request request = requestOf(number);
            if (Request.unwrap(request) != 0) _tryReveal(number, request);
        }
    }

    /// @notice Takes 1 power from both fighters of a battle, never going below 1. Only Territory
    /// can. `MetadataUpdate` is emitted for a card exactly when its power falls.
    /// @param attacker The attacker's token id.
    /// @param defender The defender's token id.
    function tire(uint256 attacker, uint256 defender) external {
        _only(_territory);
        _tire(attacker);
        _tire(defender);
    }

    /// @notice How many requests there have been.
    /// @return The number of the latest request.
    function requestCount() external view returns (uint256) {
        return _requestCount;
    }

    /// @notice What `seal` was given.
    /// @return MysteryBox, BurnThree, Ladder, Territory and the renderer; all zero before the seal.
    function wiring() external view returns (address[5] memory) {
        return [_mysteryBox, _burnThree, _ladder, _territory, address(_renderer)];
    }

    /// @notice The collection's metadata (ERC-7572).
    /// @return A data URI that holds the JSON.
    function contractURI() external view returns (string memory) {
        return _renderer.contractURI();
    }

    /// @inheritdoc ERC721
    function tokenURI(uint256 id) public view override returns (string memory) {
        Card card = cardOf(id);
        if (!card.exists()) revert ERC721NonexistentToken(id);
        return _renderer.tokenURI(card);
    }

    /// @inheritdoc IERC165
    function supportsInterface(bytes4 id) public view override(ERC721, IERC165) returns (bool) {
        return id == bytes4(0x49064906) || super.supportsInterface(id);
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

    function _request(
        address to,
        Origin origin,
        uint256 count,
        uint256 pool
    ) private returns (uint256 number) {
        Request request = RequestLib.pack(to, origin, count, pool, entropy.nextTicket());
        number = ++_requestCount;
        _storeRequest(number, request);
        emit Requested(number, request);
    }

    function _tryReveal(uint256 number, Request request) private returns (bool) {
        // The source is fixed at deployment, and the caller chooses how long a batch is.
        // slither-disable-next-line calls-loop
        (EntropyStatus status, bytes32 value) = entropy.read(request.ticket());
        if (status == EntropyStatus.Pending) return false;

        uint256 seed = Draw.seedOf(value, address(this), number);
        uint256 level;
        uint256 rolls;
        if (status == EntropyStatus.Expired) (level, rolls) = Reveal.faded(request, seed, catalog);
        else if (request.isFrom(Origin.Reward)) (level, rolls) = Reveal.reward(request, seed);
        else (level, rolls) = Reveal.drawn(request, seed, _weightsFor(request));

        emit Revealed(number, (level << 85) | rolls);
        if (request.isFrom(Origin.Box)) {
            _mintBox(number, request.recipient(), request.count(), rolls);
        } else {
            _mintOne(number, request.recipient(), level, rolls);
        }
        return true;
    }

    function _tire(uint256 id) private {
        if (cardOf(id).power() <= 1) return;
        _weaken(id);
        emit MetadataUpdate(id);
    }

    function _poolOf(uint256 level) private view returns (uint256) {
        uint256 size = catalog.sizeOf(level);
        if (size == 0) revert EmptyLevel(level);
        return RequestLib.levelPool(level, size);
    }

    /// @dev A weight never changes, so a box need not ask the catalog until level 1 has grown.
    function _weightsFor(Request request) private view returns (uint256) {
        if (request.level() == 1 && request.size() == _firstSize) return _firstWeights;
        // A read of the catalog that never reverts, once for each request of a batch.
        // slither-disable-next-line calls-loop
        return catalog.weightsOf(request.level());
    }

    /// @dev Checks the direct caller: these powers are never relayed.
    function _only(address allowed) private view {
        if (msg.sender != allowed) revert Unauthorized(msg.sender);
    }

    function _withCode(address account) private view returns (address) {
        if (account.code.length == 0) revert NotAContract(account);
        return account;
    }
}
