// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Card} from "../cards/Card.sol";
import {Designs} from "../cards/Design.sol";
import {Permit, Settlement} from "./Settlement.sol";
import {Offer, PinLib, Want} from "./Orders.sol";

/// @notice An offer as its maker states it.
/// @param given The ids of up to five of the maker's cards.
/// @param wanted Up to five cards that the taker must hand over.
/// @param coinGiven What the maker pays.
/// @param coinWanted What the taker pays.
/// @param taker The only address that may accept, or zero for anybody.
/// @param expiresAt When the offer ends, or 0 for never.
struct Proposal {
    uint256[] given;
    Want[] wanted;
    uint96 coinGiven;
    uint96 coinWanted;
    address taker;
    uint40 expiresAt;
}

// A side is five cards at most, and a trade is meant to fail whole if one of them cannot move.
// slither-disable-start calls-loop

/// @title Trades
/// @notice Up to five cards for up to five, with or without coin on top.
abstract contract Trades is Settlement {
    /// @notice The most cards on one side of a trade.
    uint256 public constant MAX_CARDS = 5;

    mapping(uint256 number => Offer) private _offers;

    /// @notice A trade was offered.
    /// @param number The offer's number.
    /// @param maker Who made it.
    /// @param given The maker's cards as they are now. The offer holds only while they stay so.
    /// @param proposal The terms.
    event Offered(uint256 indexed number, address indexed maker, Card[] given, Proposal proposal);

    /// @notice An offer was accepted. Cards are shown as they were just before they moved.
    /// @param number The offer's number.
    /// @param maker Who made it.
    /// @param taker Who accepted it.
    /// @param given The cards that went to the taker.
    /// @param received The cards that went to the maker.
    /// @param coinGiven What the maker paid.
    /// @param coinWanted What the taker paid.
    event Traded(
        uint256 indexed number,
        address indexed maker,
        address indexed taker,
        Card[] given,
        Card[] received,
        uint256 coinGiven,
        uint256 coinWanted
    );

    /// @notice One side of a trade holds five cards at most, not `count`.
    error TooManyCards(uint256 count);
    /// @notice Each side of a trade needs a card or some coin. To make a gift, send it.
    error EmptySide();
    /// @notice Put coin on one side of the trade only.
    error CoinOnBothSides();
    /// @notice You cannot trade with yourself. Name another address, or none.
    error OfferToSelf();
    /// @notice You hold less BrofistCoin than you offer, or the market may not spend it.
    error CoinNotCovered();
    /// @notice Card `id` is named twice. Name different cards.
    error DuplicateCard(uint256 id);
    /// @notice A wanted card names either a token or a design, and a power of 9 at most.
    error MalformedWant(Want want);
    /// @notice The catalog has no design `design`.
    error NoSuchDesign(uint256 design);
    /// @notice Card `id` is yours already. Ask for another.
    error WantsOwnCard(uint256 id);
    /// @notice Offer `number` is only for `taker`.
    error NotForYou(uint256 number, address taker);
    /// @notice The number of cards to hand over is `wanted`, not `count`.
    error WrongCardCount(uint256 wanted, uint256 count);
    /// @notice Card `id` is not what the offer asks for: it is another card, weaker or faded.
    error NotWanted(uint256 id);

    /// @notice Offers a trade. The caller keeps their cards and coin until it is accepted.
    /// @param proposal The terms. The market must be approved to move the cards given.
    /// @param permit Lets the market take the coin given, unless an allowance does already.
    /// @return number The offer's number.
    function offer(
        Proposal calldata proposal,
        Permit calldata permit
    ) external returns (uint256 number) {
        address maker = _msgSender();
        _checkShape(proposal, maker);

        number = _takeNumber();
        Offer storage made = _offers[number];
        (made.maker, made.expiresAt) = (maker, proposal.expiresAt);
        (made.taker, made.coinWanted) = (proposal.taker, proposal.coinWanted);
        made.coinGiven = proposal.coinGiven;
        for (uint256 i = 0; i < proposal.wanted.length; ++i) {
            _checkWant(proposal.wanted, i, maker);
            made.wanted[i] = proposal.wanted[i];
        }
        Card[] memory given = new Card[](proposal.given.length);
        for (uint256 i = 0; i < given.length; ++i) {
            given[i] = _deliverable(proposal.given[i], maker);
            made.given[i] = PinLib.pin(given[i]);
        }

        emit Offered(number, maker, given, proposal);

        _usePermit(maker, permit);
        _checkCovered(maker, proposal.coinGiven);
    }

    /// @notice Accepts an offer. Both sides move, or nothing does.
    /// @param number The offer's number.
    /// @param seen The hash of the ABI encoding of what `offerOf` showed the caller. Terms never
    /// change, but a reorganisation of the chain could give the number to another offer.
    /// @param ids The caller's cards, one for each that is wanted and in that order.
    /// @param permit Lets the market take the coin wanted, unless an allowance does already.
    function accept(
        uint256 number,
        bytes32 seen,
        uint256[] calldata ids,
        Permit calldata permit
    ) external nonReentrant {
        Offer memory terms = _offers[number];
        (address maker, address taker) = (terms.maker, _msgSender());
        if (maker == address(0)) revert NotOpen(number);
        if (keccak256(abi.encode(terms)) != seen) revert TermsChanged(number);
        _checkNotExpired(number, terms.expiresAt);
        if (taker == maker) revert OwnDeal(number);
        if (terms.taker != address(0) && terms.taker != taker) {
            revert NotForYou(number, terms.taker);
        }

        delete _offers[number];

        _usePermit(taker, permit);
        _pay(taker, maker, terms.coinWanted);
        _pay(maker, taker, terms.coinGiven);
        // The taker goes first, and so cannot pay with a card that this trade gives them.
        Card[] memory received = _collect(terms, taker, ids);
        Card[] memory given = _deliver(terms, taker);

        emit Traded(number, maker, taker, given, received, terms.coinGiven, terms.coinWanted);
    }

    /// @notice An offer's terms. It may have expired, or its cards may have changed since.
    /// @param number The offer's number.
    /// @return The terms, or zeros if it was accepted, cancelled or never made.
    function offerOf(uint256 number) public view returns (Offer memory) {
        return _offers[number];
    }

    function _isOffer(uint256 number) internal view returns (bool) {
        return _offers[number].maker != address(0);
    }

    function _cancelOffer(uint256 number) internal {
        address maker = _offers[number].maker;
        if (maker != _msgSender()) revert NotYourDeal(number, maker);
        delete _offers[number];
    }

    /// @dev Here and in `_deliver` each card is checked just before it moves. A receiver's hook
    /// runs between two moves, and could send a card that is yet to move into a battle.
    function _collect(
        Offer memory terms,
        address taker,
        uint256[] calldata ids
    ) private returns (Card[] memory received) {
        uint256 count = 0;
        while (count < MAX_CARDS && Want.unwrap(terms.wanted[count]) != 0) ++count;
        if (ids.length != count) revert WrongCardCount(count, ids.length);
        _checkDistinct(ids);

        received = new Card[](count);
        for (uint256 i = 0; i < count; ++i) {
            received[i] = _deliverable(ids[i], taker);
            if (!terms.wanted[i].isMetBy(received[i])) revert NotWanted(ids[i]);
            cards.safeTransferFrom(taker, terms.maker, ids[i]);
        }
    }

    function _deliver(Offer memory terms, address taker) private returns (Card[] memory given) {
        uint256 count = 0;
        while (count < MAX_CARDS && terms.given[count].id() != 0) ++count;

        given = new Card[](count);
        for (uint256 i = 0; i < count; ++i) {
            given[i] = _unchanged(terms.given[i]);
            cards.safeTransferFrom(terms.maker, taker, given[i].id());
        }
    }

    function _checkShape(Proposal calldata proposal, address maker) private view {
        (uint256 given, uint256 wanted) = (proposal.given.length, proposal.wanted.length);
        if (given > MAX_CARDS) revert TooManyCards(given);
        if (wanted > MAX_CARDS) revert TooManyCards(wanted);
        if (given == 0 && proposal.coinGiven == 0) revert EmptySide();
        if (wanted == 0 && proposal.coinWanted == 0) revert EmptySide();
        if (proposal.coinGiven != 0 && proposal.coinWanted != 0) revert CoinOnBothSides();
        if (proposal.taker == maker) revert OfferToSelf();
        _checkNewExpiry(proposal.expiresAt);
        _checkDistinct(proposal.given);
    }

    function _checkCovered(address maker, uint256 amount) private view {
        if (amount == 0) return;
        if (coin.balanceOf(maker) < amount || coin.allowance(maker, address(this)) < amount) {
            revert CoinNotCovered();
        }
    }

    /// @dev Refuses a want that no card could ever meet.
    function _checkWant(Want[] calldata wanted, uint256 index, address maker) private view {
        Want want = wanted[index];
        (uint256 id, uint256 design) = (want.id(), want.design());
        if ((id == 0) == (design == 0) || want.power() > 9) revert MalformedWant(want);
        if (id == 0) {
            uint256 level = Designs.levelOf(design);
            bool known = level != 0 && level <= Designs.TOP_LEVEL;
            if (known && Designs.indexOf(design) < cards.catalog().sizeOf(level)) return;
            revert NoSuchDesign(design);
        }

        Card card = _existing(id);
        if (card.owner() == maker) revert WantsOwnCard(id);
        if (!want.isMetBy(card)) revert PowerLost(id, card.power());
        for (uint256 i = 0; i < index; ++i) {
            if (wanted[i].id() == id) revert DuplicateCard(id);
        }
    }

    function _checkDistinct(uint256[] calldata ids) private pure {
        for (uint256 i = 1; i < ids.length; ++i) {
            for (uint256 j = 0; j < i; ++j) {
                if (ids[i] == ids[j]) revert DuplicateCard(ids[i]);
            }
        }
    }
}
// slither-disable-end calls-loop
