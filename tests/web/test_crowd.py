"""A crowd is answered from memory and in the event loop, and must not be able to tell."""

import itertools
from collections import Counter

import pytest

from offchain.chain.evm import node
from offchain.chain.evm.accounts import dev_key
from offchain.chain.evm.rpc import Rpc
from offchain.web import feed
from offchain.web.backend import _between_saves
from tests.support.cards import give_box, give_card, new_player
from tests.support.chain import pass_time
from tests.support.relay import guest
from tests.support.web import Api, wait_for_index


@pytest.fixture
def crowd_in(monkeypatch):
    def arrive(backend, *, with_given_cards=False):
        wait_for_index(backend)
        if with_given_cards:  # They have no events, so the index lacks them.
            monkeypatch.setattr(backend.queries, "card", backend.client.card)
        monkeypatch.setattr(feed, "CROWD", 0)
        backend.load_catalog()

    return arrive


def answers(api, paths):
    return {path: (reply := api.http.get(path)).json() | {"": reply.status_code} for path in paths}


def previews(players, cards, cells):
    return [
        f"/api/map/preview?player={player.address}&card={card.id}&column={column}&row={row}"
        for player, card, (column, row) in itertools.product(players, cards, cells)
    ]


def test_a_crowd_gets_the_answers_that_one_player_would(new_game, serve, crowd_in, monkeypatch):
    game = new_game(hopeless_attacks=False)
    players = [new_player(game, number) for number in range(2)]
    cards = [card for seed, player in enumerate(players) for card in give_box(game, player, seed)]
    for column, card in enumerate(cards[:2] + cards[-2:]):
        game.territory.place(players[column // 2], card.id, column, 0)
    game.market.sell(players[0], cards[2].id, 5)
    api = Api(serve(game))
    wait_for_index(api.backend)
    paths = previews(players, cards, [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (50, 0)])
    for player in players:
        paths += [f"/api/cards?owner={player.address}&limit={limit}" for limit in (2, 24, 25)]
        paths += [f"/api/market?maker={player.address}{more}" for more in ("", "&max_price=x")]
    alone = answers(api, paths)

    crowd_in(api.backend)
    asked, preview = [], game.territory.preview
    monkeypatch.setattr(game.territory, "preview", lambda *a: asked.append(a) or preview(*a))
    assert answers(api, paths) == alone
    kinds = Counter(
        each.get("code") or each.get("move", {}).get("outcome") for each in alone.values()
    )
    assert kinds.keys() >= {"placed", "won", "lost", "OwnCell", "OffMap", "NotCardOwner"}
    assert len(asked) == sum(each[""] == 409 for each in alone.values())


def test_a_crowd_sees_a_faded_card_fight_with_no_element(game, serve, crowd_in, alice, bob):
    plain, faded = (
        [give_card(game, player, element="fire", faded=is_faded) for player in (alice, bob)]
        for is_faded in (False, True)
    )
    game.territory.place(bob, plain[1].id, 0, 0)
    game.territory.place(bob, faded[1].id, 1, 0)
    api, paths = Api(serve()), previews([alice], [plain[0], faded[0]], [(0, 0), (1, 0)])
    alone = answers(api, paths)
    crowd_in(api.backend, with_given_cards=True)
    assert answers(api, paths) == alone
    assert {each[""] for each in alone.values()} == {200}


def test_a_crowd_is_no_way_past_an_invite(gated, serve, crowd_in):
    outsider = dev_key(60)
    api, paths = Api(serve(gated)), previews([outsider], [give_card(gated, outsider)], [(0, 0)])
    crowd_in(api.backend, with_given_cards=True)
    assert [api.http.get(paths[0]).json()["code"] for _ in range(2)] == ["NotInvited"] * 2


def test_a_crowd_hears_that_the_round_is_over(new_game, serve, crowd_in, alice):
    game = new_game(round_length=3600)
    (path,) = previews([alice], [give_card(game, alice)], [(0, 0)])
    pass_time(game.chain, 3600)
    api = Api(serve(game))
    crowd_in(api.backend, with_given_cards=True)
    assert [api.http.get(path).json()["code"] for _ in range(2)] == ["RoundOver"] * 2


def test_in_a_crowd_a_move_is_run_once_before_it_is_sent_and_never_replayed(
    serve, crowd_in, monkeypatch
):
    ann = Api(serve(), guest(1))
    crowd_in(ann.backend)
    ann.act("nickname", nickname="A")
    methods, ask = [], Rpc.__call__
    monkeypatch.setattr(Rpc, "__call__", lambda *a: methods.append(a[1]) or ask(*a))
    first, twin = (
        ann.signed(ann.prepare("nickname", nickname=n).json()["typed_data"]) for n in "BC"
    )
    assert ann.post("relay", first, wait=25)["state"] == "done"
    assert (first["nonce"], methods.count("eth_estimateGas")) == (1, 2)
    assert ann.http.post("/api/relay", json=twin).json()["code"] == "replayed"
    assert ann.get(f"players/{ann.address}")["nickname"] == "B"


def test_a_crowds_preview_knows_of_a_move_that_the_index_lacks(game, serve, crowd_in, monkeypatch):
    ann, rival = Api(serve(), guest(1)), new_player(game, 0)
    card = max(ann.revealed(ann.act("open_box")), key=lambda card: card["power"])
    wall = give_card(game, rival, element=card["element"], power=9)
    monkeypatch.setattr(ann.backend.indexer, "_prove", lambda _: False)  # It has no events.
    game.territory.place(rival, wall.id, 0, 0)
    crowd_in(ann.backend)
    monkeypatch.setattr(ann.backend.indexer, "_follow", lambda _: False)

    attack = {"card": card["id"], "column": 0, "row": 0}
    season = ann.get("map")["season"]
    prepared = ann.prepare("place", **attack, occupant=wall.id, season=season).json()
    ann.post("relay", ann.signed(prepared["typed_data"]))
    game.chain.wait_until(lambda: game.card(card["id"]).power < card["power"], "the battle")
    battle = ann.get("map/preview", player=ann.address, **attack)["move"]["battle"]
    assert battle["attacker"]["power"] == card["power"] - 1


def test_a_crowd_shares_only_a_time_that_was_read_for_it(game, monkeypatch):
    monkeypatch.setattr(node, "_SHARED_CLOCK_SECONDS", 3600)
    chain, before = game.chain, game.chain.now()
    pass_time(chain, 1000)
    with monkeypatch.context() as crowd:
        crowd.setattr(chain, "is_crowded", lambda: True)
        shared = chain.now()
        pass_time(chain, 1000)
        assert chain.now() == shared >= before + 1000
    assert chain.now() >= shared + 1000


@pytest.mark.parametrize(("took", "alone", "crowded"), [(0.5, 10, 50), (3, 60, 120), (9, 180, 180)])
def test_a_crowd_is_held_up_by_fewer_saves_within_a_limit(took, alone, crowded):
    assert (_between_saves(took, False), _between_saves(took, True)) == (alone, crowded)
