// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {ERC2771Context} from "@openzeppelin/contracts/metatx/ERC2771Context.sol";

import {Card} from "../cards/Card.sol";
import {Cards} from "../cards/Cards.sol";
import {Catalog} from "../cards/Catalog.sol";
import {Designs} from "../cards/Design.sol";
import {Draw} from "../entropy/Draw.sol";
import {EntropyStatus, IEntropy} from "../entropy/IEntropy.sol";
import {BrofistCoin} from "../market/BrofistCoin.sol";
import {LadderGame} from "./LadderGame.sol";
import {Duel, DuelCard} from "./Duel.sol";

// The clock only runs the cool-down. Slither flags every comparison of a player's progress, since
// its struct also holds a time.
// slither-disable-start timestamp,incorrect-equality

/// @title Ladder
/// @notice Ten opponents. A game is played off chain, and one transaction replays it against an
/// opponent that this contract computes itself. Mirrored by `offchain.rules.ladder`.
/// @dev A deal is named by its player and its entropy ticket. It can only be settled once that
/// entropy exists, and such a ticket is never issued again, so no name can be settled twice.
contract Ladder is ERC2771Context {
    /// @notice All that is kept about a player, in one slot.
    /// @param beaten The highest level beaten, or 0.
    /// @param level The level of the open deal, or 0 if there is none.
    /// @param ticket The entropy of the latest deal.
    /// @param dealtAt When the latest deal was asked for.
    /// @param lastReward The request of the latest win, or 0.
    /// @param pool The designs that the latest deal draws from: see `Catalog.poolUpTo`.
    struct Progress {
        uint8 beaten;
        uint8 level;
        uint40 ticket;
        uint32 dealtAt;
        uint32 lastReward;
        uint136 pool;
    }

    /// @notice A won game.
    /// @param player Whose deal it was played on.
    /// @param ticket That deal's ticket.
    /// @param hand Five token ids, with 0 for a loan card.
    /// @param moves The player's own moves, a byte each: the hand index, then the cell, as 0xHC.
    struct Play {
        address player;
        uint40 ticket;
        uint256[] hand;
        bytes moves;
    }

    uint256 private constant LOAN = 0;
    uint256 private constant LOAN_DESIGN = 101;
    uint256 private constant WINNING_SCORE = 6;
    uint256 private constant FIRST_PRIZE_PER_LEVEL = 10e18;
    uint256 private constant LATER_PRIZE_PER_LEVEL = 1e18;

    /// @notice The collection.
    Cards public immutable cards;
    /// @notice What wins pay.
    BrofistCoin public immutable coin;
    /// @notice The least number of seconds between one player's deals.
    uint256 public immutable dealCooldown;

    Catalog private immutable _catalog;
    IEntropy private immutable _entropy;

    mapping(address player => Progress) private _progress;

    /// @notice A player asked for a deal.
    /// @param player The player.
    /// @param level The opponent's level.
    /// @param ticket The entropy that will decide the deal.
    /// @param pool The designs that it draws from.
    /// @param forfeited Whether it replaces a deal that was still open.
    event Dealt(address indexed player, uint256 level, uint40 ticket, uint256 pool, bool forfeited);

    /// @notice A win was verified.
    /// @param player The winner.
    /// @param level The opponent's level.
    /// @param ticket The deal's ticket.
    /// @param hand The player's token ids, with 0 for a loan card.
    /// @param designs The opponent's designs.
    /// @param first Who moved first: 0 for the player, 1 for the opponent.
    /// @param moves Both sides' moves in the order played, each as 0xHC.
    /// @param score The player's score out of 10.
    /// @param coins The BrofistCoin paid.
    /// @param request The request for the reward card.
    event Won(
        address indexed player,
        uint256 level,
        uint40 ticket,
        uint256[] hand,
        uint256[5] designs,
        uint8 first,
        bytes9 moves,
        uint256 score,
        uint256 coins,
        uint256 request
    );

    /// @notice The ladder has levels 1 to 10, not `level`.
    error NoSuchLevel(uint256 level);
    /// @notice Level `level` is not open yet. Beat level `current` first.
    error LevelLocked(uint256 level, uint256 current);
    /// @notice You can teleport to level `level` once you have beaten level 10. Play level `current`.
    error TeleportLocked(uint256 level, uint256 current);
    /// @notice It is too soon for another deal. The next is allowed at `readyAt`.
    error DealCoolingDown(uint256 readyAt);
    /// @notice The catalog has no design up to level `level` to deal. Its curator can add one.
    error NothingToDeal(uint256 level);
    /// @notice This game was played on a deal of `player`, and only they can settle it.
    error NotYourDeal(address player);
    /// @notice Deal `ticket` is not open: it was settled or forfeited. Play a new one.
    error DealNotOpen(uint256 ticket);
    /// @notice The entropy of deal `ticket` does not exist yet. Try again shortly.
    error DealPending(uint256 ticket);
    /// @notice Deal `ticket` is void, since its entropy has expired. Ask for a new one.
    error DealVoid(uint256 ticket);
    /// @notice A hand is five cards, not `size`.
    error WrongHandSize(uint256 size);
    /// @notice Card `id` is named twice. Name different cards.
    error DuplicateCard(uint256 id);
    /// @notice Card `id` does not exist: it was burned, or never minted.
    error UnknownCard(uint256 id);
    /// @notice Card `id` is not yours: its owner is `owner`.
    error NotCardOwner(uint256 id, address owner);
    /// @notice Loan cards are for players who have opened a box. Open yours first.
    error LoanNeedsBox();
    /// @notice These moves score `score` of 10, and a win takes 6. The deal is still open.
    error NotAWin(uint256 score);

    /// @notice Fixes the settings for good.
    /// @param forwarder The ERC-2771 forwarder.
    /// @param cards_ The collection.
    /// @param coin_ What wins pay.
    /// @param dealCooldown_ The least number of seconds between one player's deals.
    constructor(
        address forwarder,
        Cards cards_,
        BrofistCoin coin_,
        uint32 dealCooldown_
    ) ERC2771Context(forwarder) {
        cards = cards_;
        coin = coin_;
        dealCooldown = dealCooldown_;
        _catalog = cards_.catalog();
        _entropy = cards_.entropy();
    }

    /// @notice Asks for a deal, forfeiting the caller's open one.
    /// @param level The opponent's level, or 0 for the caller's current level.
    function deal(uint256 level) external {
        address player = _msgSender();
        level = _allowedLevel(_progress[player].beaten, level);
        uint256 readyAt = nextDealAt(player);
        if (block.timestamp < readyAt) revert DealCoolingDown(readyAt);
        _deal(player, level);
    }

    /// @notice Verifies a win, pays its coins and requests its card. `Cards.reveal` mints that.
    /// @param play The game.
    /// @return request The reward's request.
    function settle(Play calldata play) external returns (uint256 request) {
        return _settle(_msgSender(), play);
    }

    /// @notice Reveals the previous win's card, settles this win and asks for the next deal. While
    /// the cool-down runs it asks for none, so a quick win is never refused for being quick.
    /// @param play The game.
    /// @param nextLevel The next deal's level, or 0 for the caller's current level after this win.
    /// @return request The reward's request.
    /// @return dealt Whether there is a next deal.
    function settleAndDeal(
        Play calldata play,
        uint256 nextLevel
    ) external returns (uint256 request, bool dealt) {
        address player = _msgSender();
        uint256[] memory previous = new uint256[](1);
        previous[0] = _progress[player].lastReward;
        // A reveal calls nobody but the catalog and the entropy source, and only to read.
        // slither-disable-next-line reentrancy-no-eth,reentrancy-events
        if (previous[0] != 0) cards.revealMany(previous);

        request = _settle(player, play);

        nextLevel = _allowedLevel(_progress[player].beaten, nextLevel);
        dealt = block.timestamp >= nextDealAt(player);
        if (dealt) _deal(player, nextLevel);
    }

    /// @notice A player's progress and open deal.
    /// @param player The player.
    /// @return progress What is kept about them.
    /// @return readyAt What `nextDealAt` gives.
    /// @return status The open deal's entropy. The rest is zero unless it is `Ready`.
    /// @return seed The deal's seed.
    /// @return designs The opponent's designs.
    /// @return first Who moves first: 0 for the player, 1 for the opponent.
    function standingOf(
        address player
    )
        external
        view
        returns (
            Progress memory progress,
            uint256 readyAt,
            EntropyStatus status,
            uint256 seed,
            uint256[5] memory designs,
            uint256 first
        )
    {
        progress = _progress[player];
        readyAt = nextDealAt(player);
        if (progress.level != 0) (status, seed) = _seedOf(player, progress.ticket);
        if (status == EntropyStatus.Ready) {
            designs = _catalog.drawFive(progress.pool, seed);
            first = LadderGame.firstMover(seed);
        }
    }

    /// @notice When a player's cool-down ends.
    /// @param player The player.
    /// @return The earliest time of their next deal, or 0 if they never had one.
    function nextDealAt(address player) public view returns (uint256) {
        uint256 dealtAt = _progress[player].dealtAt;
        return dealtAt == 0 ? 0 : dealtAt + dealCooldown;
    }

    function _deal(address player, uint256 level) private {
        uint256 pool = _catalog.poolUpTo(level);
        if (pool == 0) revert NothingToDeal(level);
        uint40 ticket = _entropy.nextTicket();

        Progress storage progress = _progress[player];
        bool forfeited = progress.level != 0;
        progress.level = uint8(level);
        progress.ticket = ticket;
        progress.dealtAt = uint32(block.timestamp);
        progress.pool = uint136(pool);

        emit Dealt(player, level, ticket, pool, forfeited);
    }

    /// @dev Cards and the coin call nobody back, so the request's number can be stored after them.
    function _settle(address player, Play calldata play) private returns (uint256 request) {
        Progress storage progress = _progress[player];
        uint256 level = progress.level;
        uint40 ticket = play.ticket;
        if (play.player != player) revert NotYourDeal(play.player);
        if (level == 0 || ticket != progress.ticket) revert DealNotOpen(ticket);
        (EntropyStatus status, uint256 seed) = _seedOf(player, ticket);
        if (status == EntropyStatus.Pending) revert DealPending(ticket);
        if (status == EntropyStatus.Expired) revert DealVoid(ticket);

        uint256[5] memory designs = _catalog.drawFive(progress.pool, seed);
        DuelCard[10] memory table = _table(player, play.hand, designs);
        (uint256 score, uint256 moves) = LadderGame.replay(table, play.moves, level, seed);
        if (score < WINNING_SCORE) revert NotAWin(score);

        bool firstWin = level > progress.beaten;
        uint256 coins = level * (firstWin ? FIRST_PRIZE_PER_LEVEL : LATER_PRIZE_PER_LEVEL);
        progress.level = 0;
        if (firstWin) progress.beaten = uint8(level);

        // Neither this nor the mint calls the player, and the deal is closed by now.
        // slither-disable-next-line reentrancy-no-eth,reentrancy-events
        request = cards.requestReward(player, designs);
        progress.lastReward = uint32(request);
        coin.mint(player, coins);

        emit Won(
            player,
            level,
            ticket,
            play.hand,
            designs,
            uint8(LadderGame.firstMover(seed)),
            bytes9(uint72(moves)),
            score,
            coins,
            request
        );
    }

    /// @dev The opponent's five cards and then the player's, having checked that they may field them.
    // One pass over the hand, with a branch for each way in which a card is refused.
    // slither-disable-next-line cyclomatic-complexity
    function _table(
        address player,
        uint256[] calldata hand,
        uint256[5] memory designs
    ) private view returns (DuelCard[10] memory table) {
        if (hand.length != Duel.HAND_SIZE) revert WrongHandSize(hand.length);
        Card[] memory fielded = cards.cardsOf(hand);
        // Both hold 16 bits for each place at the table.
        uint256 numbers = 0;
        uint256 gilded = 0;
        bool borrows = false;
        unchecked {
            for (uint256 i = 0; i < Duel.HAND_SIZE; ++i) {
                uint256 place = 16 * (Duel.HAND_SIZE + i);
                numbers |= designs[i] << (16 * i);
                uint256 id = hand[i];
                if (id == LOAN) {
                    borrows = true;
                    numbers |= LOAN_DESIGN << place;
                    continue;
                }
                for (uint256 j = 0; j < i; ++j) if (hand[j] == id) revert DuplicateCard(id);
                Card card = fielded[i];
                if (!card.exists()) revert UnknownCard(id);
                if (card.owner() != player) revert NotCardOwner(id, card.owner());
                numbers |= card.design() << place;
                if (card.gilded()) gilded |= 1 << place;
            }
            if (borrows && cards.lastBoxAt(player) == 0) revert LoanNeedsBox();

            uint256 allSides = _catalog.sidesOfMany(numbers);
            for (uint256 i = 0; i < 2 * Duel.HAND_SIZE; ++i) {
                uint256 sides = uint16(allSides >> (16 * i));
                table[i] = Duel.prepare(
                    (gilded >> (16 * i)) & 1 == 0 ? sides : Designs.gild(sides)
                );
            }
        }
    }

    function _seedOf(
        address player,
        uint40 ticket
    ) private view returns (EntropyStatus status, uint256 seed) {
        bytes32 value;
        (status, value) = _entropy.read(ticket);
        if (status == EntropyStatus.Ready) {
            seed = Draw.seedOf(value, address(this), (uint256(uint160(player)) << 40) | ticket);
        }
    }

    function _allowedLevel(uint256 beaten, uint256 level) private pure returns (uint256) {
        if (level > Designs.TOP_LEVEL) revert NoSuchLevel(level);
        if (beaten == Designs.TOP_LEVEL) return level == 0 ? beaten : level;
        uint256 current = beaten + 1;
        if (level > current) revert LevelLocked(level, current);
        if (level != 0 && level < current) revert TeleportLocked(level, current);
        return current;
    }
}
// slither-disable-end timestamp,incorrect-equality
