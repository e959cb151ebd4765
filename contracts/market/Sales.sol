// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

import {Card} from "../cards/Card.sol";
import {Permit, Settlement} from "./Settlement.sol";
import {Listing, PinLib} from "./Orders.sol";

/// @title Sales
/// @notice One card for a fixed price in BrofistCoin.
abstract contract Sales is Settlement {
    mapping(uint256 number => Listing) private _listings;

    /// @notice A card was put up for sale.
    /// @param number The listing's number.
    /// @param seller The card's owner.
    /// @param card The card as it is now. The listing holds only while it stays so.
    /// @param price What it costs.
    /// @param expiresAt When the listing ends, or 0 for never.
    event Listed(
        uint256 indexed number,
        address indexed seller,
        Card card,
        uint256 price,
        uint256 expiresAt
    );

    /// @notice A listing got new terms.
    /// @param number The listing's number.
    /// @param card The card as it is now.
    /// @param price What it costs.
    /// @param expiresAt When the listing ends, or 0 for never.
    event Repriced(uint256 indexed number, Card card, uint256 price, uint256 expiresAt);

    /// @notice A card was sold.
    /// @param number The listing's number.
    /// @param seller Who got the coin.
    /// @param buyer Who got the card.
    /// @param card The card just before the sale.
    /// @param price What was paid.
    event Sold(
        uint256 indexed number,
        address indexed seller,
        address indexed buyer,
        Card card,
        uint256 price
    );

    /// @notice A price must be above zero. To give a card away, send it.
    error ZeroPrice();
    /// @notice The price of listing `number` has changed since you saw it. Look at it again.
    error PriceChanged(uint256 number, uint256 price);

    /// @notice Puts one of the caller's cards up for sale. It stays theirs until it is bought.
    /// @param id The card, which the market must be approved to move.
    /// @param price What it costs.
    /// @param expiresAt When the listing ends, or 0 for never.
    /// @return number The listing's number.
    function list(uint256 id, uint96 price, uint40 expiresAt) external returns (uint256 number) {
        _checkTerms(price, expiresAt);
        address seller = _msgSender();
        Card card = _deliverable(id, seller);

        number = _takeNumber();
        _listings[number] = Listing(PinLib.pin(card), expiresAt, price);
        emit Listed(number, seller, card, price, expiresAt);
    }

    /// @notice Gives the caller's listing new terms, for the card at the power that it has now.
    /// This renews one that has expired or whose card has fought.
    /// @param number The listing's number.
    /// @param price What the card costs.
    /// @param expiresAt When the listing ends, or 0 for never.
    function reprice(uint256 number, uint96 price, uint40 expiresAt) external {
        _checkTerms(price, expiresAt);
        Card card = _ownListed(number);

        _listings[number] = Listing(PinLib.pin(card), expiresAt, price);
        emit Repriced(number, card, price, expiresAt);
    }

    /// @notice Buys a card, if the listing is as the caller saw it.
    /// @param number The listing's number.
    /// @param id The card that the caller saw.
    /// @param power The power that the caller saw.
    /// @param price The price that the caller saw.
    /// @param permit Lets the market take the price, unless an allowance does already.
    function buy(
        uint256 number,
        uint256 id,
        uint256 power,
        uint256 price,
        Permit calldata permit
    ) external nonReentrant {
        Listing memory listing = _listings[number];
        if (listing.price == 0) revert NotOpen(number);
        if (listing.card.id() != id) revert TermsChanged(number);
        _checkNotExpired(number, listing.expiresAt);
        Card card = _unchanged(listing.card);
        if (card.power() < power) revert PowerLost(id, card.power());
        if (listing.price != price) revert PriceChanged(number, listing.price);
        (address seller, address buyer) = (card.owner(), _msgSender());
        if (buyer == seller) revert OwnDeal(number);

        delete _listings[number];
        emit Sold(number, seller, buyer, card, price);

        _usePermit(buyer, permit);
        _pay(buyer, seller, price);
        cards.safeTransferFrom(seller, buyer, id);
    }

    /// @notice A listing's terms. It may have expired, or its card may have changed since.
    /// @param number The listing's number.
    /// @return The terms, or zeros if it was sold, cancelled or never made.
    function listingOf(uint256 number) public view returns (Listing memory) {
        return _listings[number];
    }

    function _isListing(uint256 number) internal view returns (bool) {
        return _listings[number].price != 0;
    }

    function _cancelListing(uint256 number) internal {
        _ownListed(number);
        delete _listings[number];
    }

    function _checkTerms(uint256 price, uint256 expiresAt) private view {
        if (price == 0) revert ZeroPrice();
        _checkNewExpiry(expiresAt);
    }

    function _ownListed(uint256 number) private view returns (Card card) {
        if (!_isListing(number)) revert NotOpen(number);
        card = _unmoved(_listings[number].card);
        if (card.owner() != _msgSender()) revert NotYourDeal(number, card.owner());
    }
}
