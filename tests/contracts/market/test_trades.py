from dataclasses import replace

import pytest

from offchain.chain.game.coin import COIN
from offchain.chain.game.orders import Proposal
from offchain.errors import GameError
from offchain.rules.market import Want
from tests.support.cards import give_card, give_cards
from tests.support.chain import pass_time, refused
from tests.support.coin import give_coin
from tests.support.market import owners, tire


@pytest.fixture
def hers(game, alice):
    return give_card(game, alice, 101)


@pytest.fixture
def his(game, market, bob):
    card = give_card(game, bob, 102)
    game.send(bob, market.approval_call(bob, [card.id]))
    return card


@pytest.fixture
def offer(market, hers, his, alice):
    return market.offer(alice, Proposal((hers.id,), (Want.of(his),)))


def accept_call(market, offer, ids):
    """With none of the client's own checks."""
    return market.accept_call(offer.number, offer.fingerprint, ids)


@pytest.mark.parametrize(("given", "wanted"), [(3 * COIN, 0), (0, 3 * COIN)])
def test_five_for_five_moves_both_sides_and_the_coin(game, market, coin, alice, bob, given, wanted):
    gives, takes = (
        give_cards(game, alice, [101] * 5),
        give_cards(game, bob, [201, 102, 102, 301, 104]),
    )
    for player in (alice, bob):
        give_coin(game, player, 10)
    wants = (*(Want(design=n) for n in (102, 201, 102, 301)), Want(id=takes[4]))
    offer = market.offer(alice, Proposal(tuple(gives), wants, given, wanted))
    assert market.browse() == [offer]

    traded = market.accept(bob, offer)
    assert owners(game, gives + takes) == [bob.address] * 5 + [alice.address] * 5
    assert coin.balance(alice) == 10 * COIN - given + wanted
    assert coin.balance(bob) == 10 * COIN + given - wanted
    assert [card.design for card in traded.received] == [102, 201, 102, 301, 104]
    assert (market.browse(), market.history(bob)) == ([], [traded])
    with refused("NotOpen"):
        game.send(bob, accept_call(market, offer, takes))


def test_any_card_of_a_design_completes_a_three_to_burn(game, market, hers, his, alice, bob):
    pair = give_cards(game, alice, [102, 102])
    market.accept(bob, market.offer(alice, Proposal((hers.id,), (Want(design=102),))))
    assert game.burn_three(alice, [*pair, his.id]).level == 2


def test_a_card_that_is_not_as_wanted_is_refused(game, market, hers, his, alice, bob, carol):
    offer = market.offer(alice, Proposal((hers.id,), (Want(design=102, power=3),)))
    for traits in ({"design": 103}, {"design": 102, "faded": True}, {"design": 102, "power": 2}):
        unfit = give_card(game, bob, **traits)
        with refused("NotWanted", id=unfit.id):
            game.send(bob, accept_call(market, offer, [unfit.id]))
    with refused("WrongCardCount", wanted=1, count=0):
        game.send(bob, accept_call(market, offer, []))
    with refused("NotCardOwner", owner=bob.address):
        game.send(carol, accept_call(market, offer, [his.id]))


def test_the_taker_cannot_pay_twice_with_one_card_or_with_the_makers(
    game, market, hers, his, alice, bob
):
    twice = market.offer(alice, Proposal((hers.id,), (Want(design=102),) * 2))
    with refused("DuplicateCard"):
        game.send(bob, accept_call(market, twice, [his.id, his.id]))
    alike = market.offer(alice, Proposal((hers.id,), (Want(design=101),)))
    with refused("NotCardOwner"):
        game.send(bob, accept_call(market, alike, [hers.id]))


@pytest.mark.parametrize(("side", "refusal"), [(0, "PowerLost"), (1, "NotWanted")])
def test_lost_power_on_either_side_refuses_the_trade(
    game, market, offer, his, alice, bob, side, refusal
):
    tire(game, (alice, bob)[side], offer.cards[side].id)
    with refused(refusal, id=offer.cards[side].id):
        game.send(bob, accept_call(market, offer, [his.id]))
    assert (market.browse(), market.deal(offer.number).state) == ([], "weakened")


def test_an_offer_stays_void_when_its_card_returns(game, market, offer, hers, his, alice, bob):
    game.transfer(alice, bob, hers.id)
    game.transfer(bob, alice, hers.id)
    with refused("CardMoved"):
        game.send(bob, accept_call(market, offer, [his.id]))
    assert market.browse() == []


def test_an_offer_of_a_burned_card_is_refused(game, market, offer, hers, his, alice, bob):
    game.request_burn(alice, [hers.id, *give_cards(game, alice, [101, 101])])
    with refused("UnknownCard", id=hers.id):
        game.send(bob, accept_call(market, offer, [his.id]))


def test_a_private_offer_is_shown_to_and_taken_by_its_taker_only(
    game, market, hers, his, alice, bob, carol
):
    offer = market.offer(alice, Proposal((hers.id,), (Want(design=102),), taker=bob.address))
    give_card(game, carol, 102)
    assert [len(market.browse(viewer=p.address)) for p in (alice, bob, carol)] == [1, 1, 0]
    with refused("NotForYou", taker=bob.address):
        market.accept(carol, offer)
    assert market.accept(bob, offer).taker == bob.address


def test_an_own_changed_expired_or_cancelled_offer_is_refused(game, market, hers, his, alice, bob):
    proposal = Proposal((hers.id,), (Want.of(his),), expires_at=game.chain.now() + 100)
    offer = market.offer(alice, proposal)
    with refused("OwnDeal"):
        market.accept(alice, offer)
    with refused("TermsChanged"):
        market.accept(bob, replace(offer, fingerprint=bytes(32)))
    pass_time(game.chain, 100)
    with refused("DealExpired"):
        market.accept(bob, offer)
    with refused("NotYourDeal"):
        market.cancel(bob, offer.number)
    market.cancel(alice, offer.number)
    with refused("NotOpen"):
        market.accept(bob, offer)


def test_a_malformed_offer_is_refused_with_its_cause(game, market, offer, hers, his, alice):
    sound = Proposal((hers.id,), (Want.of(his),))
    causes = [
        ("TooManyCards", {"given": tuple(range(6))}),
        ("TooManyCards", {"wanted": (Want(design=101),) * 6}),
        ("EmptySide", {"given": ()}),
        ("EmptySide", {"wanted": ()}),
        ("CoinOnBothSides", {"coin_given": 1, "coin_wanted": 1}),
        ("CoinNotCovered", {"coin_given": 1}),
        ("OfferToSelf", {"taker": alice.address}),
        ("ExpiryPassed", {"expires_at": 1}),
        ("DuplicateCard", {"given": (hers.id, hers.id)}),
        ("DuplicateCard", {"wanted": (Want.of(his),) * 2}),
        ("NotCardOwner", {"given": (his.id,)}),
        ("WantsOwnCard", {"wanted": (Want.of(hers),)}),
        ("UnknownCard", {"wanted": (Want(id=999),)}),
        ("PowerLost", {"wanted": (Want(id=his.id, power=6),)}),
        *(("MalformedWant", {"wanted": (w,)}) for w in (Want(), Want(10, 101), Want(10, None, 10))),
        *(("NoSuchDesign", {"wanted": (Want(design=n),)}) for n in (1, 100, 112, 1101)),
    ]
    for name, changes in causes:
        with refused(name):
            game.send(alice, market.offer_call(replace(sound, **changes)))


def test_a_purchase_leaves_the_allowance_behind_an_open_bid(
    game, market, coin, his, alice, bob, carol
):
    give_coin(game, alice, 10)
    bid = market.offer(alice, Proposal(wanted=(Want(design=102),), coin_given=4 * COIN))
    market.buy(alice, market.sell(carol, give_card(game, carol).id, 5 * COIN))
    market.accept(bob, bid)
    assert [coin.balance(player) // COIN for player in (alice, bob, carol)] == [1, 4, 5]


def test_a_bid_whose_coin_is_spent_takes_no_card(game, market, coin, his, alice, bob, carol):
    give_coin(game, alice, 4)
    bid = market.offer(alice, Proposal(wanted=(Want(design=102),), coin_given=4 * COIN))
    coin.transfer(alice, carol, 1)
    with refused("ERC20InsufficientBalance"):
        game.send(bob, accept_call(market, bid, [his.id]))
    with pytest.raises(GameError, match="cannot pay"):
        market.open_deal(bid.number, "offer")


def test_a_maker_that_refuses_cards_gives_up_nothing(game, market, wallet, his, bob):
    own = give_card(game, wallet.address)
    made = wallet.send(market.offer_call(Proposal((own.id,), (Want.of(his),))))
    offer = market.deal(market.number_in(made))
    wallet.refuse_cards()
    with refused("ERC721InvalidReceiver"):
        market.accept(bob, offer)
    wallet.refuse_cards(False)
    market.accept(bob, offer)
    assert owners(game, [own.id, his.id]) == [bob.address, wallet.address]


def test_a_makers_hook_cannot_spoil_its_card_or_reenter(game, market, wallet, his, bob, carol):
    own, territory = give_card(game, wallet.address), game.territory
    guard = give_card(game, carol, power=9)
    territory.place(carol, guard.id, 0, 0)
    made = wallet.send(market.offer_call(Proposal((own.id,), (Want.of(his),))))
    offer = market.deal(market.number_in(made))
    hooks = {
        "PowerLost": territory.preview(wallet.address, own.id, 0, 0).call,
        "CardMoved": game.contract("Cards").call(
            "transferFrom", wallet.address, carol.address, own.id
        ),
        "ReentrancyGuardReentrantCall": accept_call(market, offer, [his.id]),
    }
    for name, call in hooks.items():
        wallet.on_next_card(call)
        with refused(name):
            market.accept(bob, offer)


def test_a_deal_shows_the_cells_that_go_with_its_cards(game, market, offer, hers, his, alice, bob):
    territory = game.territory
    territory.place(alice, hers.id, 2, 3)
    territory.place(bob, his.id, 7, 5)
    assert market.browse()[0].cells == {hers.id: (2, 3), his.id: (7, 5)}
    market.accept(bob, offer)
    assert territory.state().map.cards[2, 3].owner == bob.address
