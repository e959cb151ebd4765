"""The game through the API, on each kind of database."""

import pytest

from offchain.rules import solver
from offchain.rules.designs import Design
from offchain.rules.ladder import player_moves
from tests.support.coin import give_coin
from tests.support.databases import KINDS, empty_database
from tests.support.relay import guest
from tests.support.web import Api, wait_for_index

# Every card of a box is alike, and the second level always beats the first.
DESIGNS = [Design("<b>Weak</b>", 1, (1, 1, 1, 1)), Design("Strong", 2, (9, 9, 9, 9))]


@pytest.fixture(params=KINDS)
def database(request, tmp_path):
    with empty_database(request.param, tmp_path) as location:
        yield location


@pytest.fixture
def players(new_game, database, serve):
    """Two guests with a box each, whose cards are in `.cards`."""
    backend = serve(new_game(designs=DESIGNS), database=database)
    both = [Api(backend, guest(number)) for number in (1, 2)]
    for api in both:
        api.cards = api.revealed(api.act("open_box"))
    return both


def test_guest_burns_three_wins_a_duel_and_withdraws(players, alice):
    api, game = players[0], players[0].backend.client
    triples = api.get(f"players/{api.address}/triples")
    for three in triples:
        (better,) = api.revealed(api.act("burn", cards=[card["id"] for card in three]))
    assert (len(triples), better["level"]) == (2, 2)

    won = None
    while won is None:
        api.act("deal")
        for _ in game.chain.poll("the deal"):
            if (ladder := api.get(f"ladder/{api.address}"))["deal"]["status"] == "ready":
                break
        deal, hand = game.ladder.open_deal(api.address).deal, ladder["suggested_hand"]
        won = solver.solve(deal, deal.start(game.ladder.sides_of(api.address, hand)))
    play = {"ticket": ladder["deal"]["ticket"], "hand": hand, "moves": player_moves(won)}
    duel = api.post(f"ladder/{api.address}/duel", play)
    assert (duel["result"], duel["steps"][-1]["owners"]) == ("win", won.owners)

    settled = api.act("settle", **play)
    assert (settled["prize"], api.revealed(settled)[0]["level"]) == ("10", 1)
    api.act("send_coin", to=alice.address, amount="2.5")
    api.act("send_card", to=alice.address, card=better["id"])
    assert game.coin.balance(alice) == 25 * 10**17
    assert [card["id"] for card in api.get("cards", owner=alice.address)["items"]] == [better["id"]]
    assert game.chain.balance(api.address) == 0


def test_battle_matches_its_preview_and_reaches_map_and_log(players):
    holder, attacker = players
    holder.act("nickname", nickname="<i>Ann</i>")
    cell = {"column": 1, "row": 2}
    holder.act("place", card=holder.cards[0]["id"], occupant=None, season="fire", **cell)
    card = attacker.cards[0]["id"]
    preview = attacker.get("map/preview", player=attacker.address, card=card, **cell)

    seen = {"occupant": preview["move"]["defender_card"], "season": preview["season"]}
    move = attacker.act("place", card=card, **seen, **cell)["move"]
    assert move["battle"] == preview["move"]["battle"]
    whole, log = holder.get("map"), holder.get("map/log", player=holder.address)
    winner = attacker if move["outcome"] == "won" else holder
    assert [(c["column"], c["row"], c["card"]["owner"]) for c in whole["cells"]] == [
        (1, 2, winner.address)
    ]
    assert whole["standings"] == holder.get("map/leaderboard")["standings"]
    assert whole["battles"] == log["items"] == [move]
    assert log["nicknames"] == {holder.address: "<i>Ann</i>"}


def test_sale_and_trade_take_their_approvals_and_permits(players):
    seller, buyer = players
    give_coin(seller.backend.client, buyer.address, 20)
    card = seller.cards[0]
    number = seller.act("sell", card=card["id"], price="15")["deal"]
    assert seller.act("sell", card=card["id"], price="12.5")["deal"] == number
    assert buyer.get("market", max_price="12")["items"] == []
    (listing,) = buyer.get("market", max_price="12.5", level=1)["items"]
    buyer.act(
        "buy", number=number, card=card["id"], power=card["power"], price=listing["coin_wanted"]
    )

    buyer.act(
        "offer", given=[card["id"]], wanted_designs=[101], coin_given="1", taker=seller.address
    )
    assert buyer.get("market")["items"] == []
    (offer,) = seller.get("market", viewer=seller.address)["items"]
    ids = [c["id"] for c in seller.get(f"market/{offer['number']}/cards", player=seller.address)]
    seller.act("accept", number=offer["number"], fingerprint=offer["fingerprint"], cards=ids)

    assert seller.get(f"players/{seller.address}")["coin"] == "13.5"
    assert [each["kind"] for each in buyer.get("market/history")["items"]] == ["offer", "listing"]


def test_wallet_plays_by_direct_transaction_without_relayer_or_keeper(game, serve, alice):
    api = Api(serve(relay=False), alice)

    def send(type, **fields):
        call = api.prepare(type, **fields).json()["transaction"]
        return api.get(f"transactions/{game.chain.rpc('eth_sendTransaction', call)}", wait=25)

    (request,) = send("open_box")["requests"]
    game.chain.rpc("anvil_mine", "0x2")
    assert send("reveal", request=request["number"])["state"] == "done"
    wait_for_index(api.backend)
    first = api.get("cards", limit=4)
    rest = api.get("cards", limit=4, before=first["next"])
    assert [card["id"] for card in first["items"] + rest["items"]] == request["ids"][::-1]
    assert rest["next"] is None
