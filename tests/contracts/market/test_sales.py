from dataclasses import replace

import pytest

from offchain.chain.game.coin import COIN, Permit
from offchain.errors import GameError
from tests.support.cards import give_card, give_cards
from tests.support.chain import mine, pass_time, refused
from tests.support.coin import give_coin
from tests.support.forwarding import forward
from tests.support.market import owners, tire
from tests.support.relay import guest

PRICE = 25 * COIN // 2


@pytest.fixture
def card(game, alice):
    return give_card(game, alice)


@pytest.fixture
def listing(game, market, card, alice, bob):
    """Alice's card, which Bob can afford."""
    give_coin(game, bob, 20)
    return market.sell(alice, card.id, PRICE)


def buy_call(market, listing, permit=None):
    card = listing.given[0]
    return market.buy_call(
        listing.number, card.id, card.power, listing.coin_wanted, permit or Permit()
    )


def test_buying_takes_one_transaction_and_swaps_card_for_coin(
    game, market, coin, card, listing, alice, bob
):
    nonce = game.chain.nonce(bob.address)
    sold = market.buy(bob, listing)
    assert game.chain.nonce(bob.address) == nonce + 1
    assert (sold.maker, sold.taker, sold.given) == (alice.address, bob.address, (card,))
    assert (coin.balance(alice), coin.balance(bob)) == (PRICE, 20 * COIN - PRICE)
    assert coin.allowance(bob, market.contract.address) == 0
    assert owners(game, [card.id]) == [bob.address]
    assert (market.browse(), market.history()) == ([], [sold])
    (listed,) = market.contract.history("Listed")
    assert (game.unpack(listed["card"]), listed["price"]) == (card, PRICE)


@pytest.mark.parametrize("price", [PRICE - 1, PRICE + 1])
def test_a_changed_price_refuses_the_buyer_who_saw_the_old_one(
    market, coin, listing, alice, bob, price
):
    repriced = market.reprice(alice, listing.number, price)
    with refused("PriceChanged", price=price):
        market.buy(bob, listing)
    market.buy(bob, repriced)
    assert coin.balance(alice) == price


def test_lost_power_refuses_the_sale_until_both_sides_have_seen_it(
    game, market, card, listing, alice, bob
):
    tire(game, alice, card.id)
    assert market.browse() == []
    for seen in (listing, market.deal(listing.number)):
        with refused("PowerLost", id=card.id, power=4):
            market.buy(bob, seen)
    renewed = market.reprice(alice, listing.number, PRICE)
    with refused("PowerLost", id=card.id, power=4):
        market.buy(bob, listing)
    assert market.buy(bob, renewed).given[0].power == 4


def test_a_burned_card_cannot_be_bought(game, market, card, listing, alice, bob):
    game.request_burn(alice, [card.id, *give_cards(game, alice, [101, 101])])
    with refused("UnknownCard", id=card.id):
        market.buy(bob, listing)
    with pytest.raises(GameError, match="was burned"):
        market.deal(listing.number)


def test_a_listing_stays_void_when_its_card_returns(game, market, card, listing, alice, bob, carol):
    game.transfer(alice, carol, card.id)
    with refused("CardMoved"):
        market.reprice(carol, listing.number, 1)
    game.transfer(carol, alice, card.id)
    with refused("CardMoved", id=card.id):
        market.buy(bob, listing)
    with refused("CardMoved"):
        market.reprice(alice, listing.number, 1)
    assert market.browse() == market.orders_of(alice) == []


def test_a_listing_ends_at_its_expiry(game, market, listing, alice, bob):
    end = game.chain.now() + 100
    market.reprice(alice, listing.number, PRICE, end)
    game.chain.rpc("evm_setNextBlockTimestamp", end - 1)
    market.check_purchase(bob, listing)
    game.chain.rpc("evm_setNextBlockTimestamp", end)
    with refused("DealExpired", expiresAt=end):
        market.buy(bob, listing)
    pass_time(game.chain, 1)
    assert (market.browse(), market.orders_of(alice)[0].state) == ([], "expired")


def test_only_the_seller_reprices_or_cancels(market, listing, alice, bob):
    with refused("NotYourDeal", maker=alice.address):
        market.reprice(bob, listing.number, 1)
    with refused("NotYourDeal", maker=alice.address):
        market.cancel(bob, listing.number)
    market.cancel(alice, listing.number)
    with refused("NotOpen"):
        market.buy(bob, listing)
    with refused("NotOpen"):
        market.reprice(alice, listing.number, 1)


def test_an_approval_lets_nobody_else_list_the_card(game, market, listing, alice, bob):
    other = give_card(game, alice)
    game.send(alice, game.contract("Cards").call("approve", bob.address, other.id))
    with refused("NotCardOwner", owner=alice.address):
        market.sell(bob, other.id, 1)
    with refused("TermsChanged"):
        market.buy(bob, replace(listing, given=(other,)))


def test_a_bad_listing_is_refused_before_any_approval_is_sent(game, market, card, alice):
    nonce = game.chain.nonce(alice.address)
    with refused("ZeroPrice"):
        market.sell(alice, card.id, 0)
    with refused("ExpiryPassed"):
        market.sell(alice, card.id, 1, expires_at=1)
    with refused("NotApproved"):
        game.send(alice, market.sell_call(card.id, 1))
    assert game.chain.nonce(alice.address) == nonce


def test_approving_one_card_is_enough_and_withdrawing_it_hides_the_listing(
    game, market, card, alice
):
    cards = game.contract("Cards")
    game.send(alice, cards.call("approve", market.contract.address, card.id))
    assert market.browse() == []
    assert market.sell(alice, card.id, 1).state == "open"
    assert not cards.read("isApprovedForAll", alice.address, market.contract.address)
    game.send(alice, cards.call("approve", alice.address, card.id))
    assert (market.browse(), market.orders_of(alice)[0].state) == ([], "unapproved")


def test_selling_a_listed_card_again_replaces_its_price(market, card, listing, alice):
    market.sell(alice, card.id, 2 * PRICE)
    assert [(d.number, d.coin_wanted) for d in market.browse()] == [(listing.number, 2 * PRICE)]


def test_buying_ones_own_listing_is_refused(market, listing, alice):
    with refused("OwnDeal"):
        market.buy(alice, listing)


def test_of_two_buyers_in_one_block_only_the_first_pays(
    game, market, coin, card, listing, alice, bob, carol
):
    give_coin(game, carol, 20)
    chain, spender = game.chain, market.contract.address
    racing = [
        chain.sign(buyer, buy_call(market, listing, coin.sign_permit(buyer, spender, PRICE)))
        for buyer in (bob, carol)
    ]
    chain.rpc("evm_setAutomine", False)
    try:
        for signed in racing:
            chain.broadcast(signed)
        mine(chain)
    finally:
        chain.rpc("evm_setAutomine", True)
    first, second = (chain.receipt(signed.hash) for signed in racing)
    assert (first.block, first.succeeded, second.succeeded) == (second.block, True, False)
    assert owners(game, [card.id]) == [bob.address]
    assert (coin.balance(alice), coin.balance(carol)) == (PRICE, 20 * COIN)


def test_a_permit_that_somebody_else_submitted_first_still_buys(
    game, market, coin, card, listing, bob, carol
):
    spender = market.contract.address
    permit = coin.sign_permit(bob, spender, PRICE)
    game.send(carol, coin.contract.call("permit", bob.address, spender, *permit.fields))
    game.send(bob, buy_call(market, listing, permit))
    assert owners(game, [card.id]) == [bob.address]


def test_another_players_permit_pays_for_nothing(game, market, coin, listing, bob, carol):
    permit = coin.sign_permit(bob, market.contract.address, PRICE)
    with refused("ERC20InsufficientAllowance"):
        game.send(carol, buy_call(market, listing, permit))


def test_a_buyer_without_ether_buys_through_the_forwarder(game, market, coin, card, listing):

    buyer = guest(1)
    give_coin(game, buyer, 20)
    permit = coin.sign_permit(buyer, market.contract.address, PRICE)
    forward(game, buyer, buy_call(market, listing, permit))
    assert owners(game, [card.id]) == [buyer.address]


def test_a_contract_wallet_sells_and_buys(game, market, coin, listing, wallet, bob):
    own = give_card(game, wallet.address)
    number = market.number_in(wallet.send(market.sell_call(own.id, PRICE)))
    market.buy(bob, market.deal(number))
    assert coin.balance(wallet.address) == PRICE
    wallet.send(buy_call(market, listing))
    assert owners(game, [own.id, listing.given[0].id]) == [bob.address, wallet.address]


def test_a_buyer_that_refuses_the_card_keeps_its_coin(game, market, coin, listing, wallet):
    give_coin(game, wallet.address, 20)
    wallet.refuse_cards()
    with refused("ERC721InvalidReceiver"):
        wallet.send(buy_call(market, listing))
    assert (coin.balance(wallet.address), market.browse()) == (20 * COIN, [listing])


def test_a_buyer_cannot_buy_again_from_its_hook(game, market, listing, wallet):
    give_coin(game, wallet.address, 100)
    wallet.on_next_card(buy_call(market, listing))
    with refused("ReentrancyGuardReentrantCall"):
        wallet.send(buy_call(market, listing))


def test_the_market_refuses_cards_and_coin_for_itself(
    game, market, coin, card, listing, alice, bob
):
    with refused("ERC721InvalidReceiver"):
        game.transfer(alice, market.contract.address, card.id)
    with pytest.raises(GameError, match="coin there is lost"):
        coin.transfer(bob, market.contract.address, 1)
