from offchain.services.keeper import Keeper
from tests.support.cards import give_box
from tests.support.chain import mine
from tests.support.web import Api, wait_for_index


def test_rebuilt_index_gives_the_keeper_recent_deals_only(game, serve, alice, bob, monkeypatch):
    wanted = []
    monkeypatch.setattr(Keeper, "want", lambda self, tickets: wanted.extend(tickets))
    for player in (alice, bob):
        give_box(game, player)
    game.send(alice, game.ladder.deal_call(None))
    mine(game.chain, 101)
    game.send(bob, game.ladder.deal_call(None))

    backend = serve()
    wait_for_index(backend)
    for _ in game.chain.poll("the keeper to be told"):
        if wanted:
            break
    assert wanted == [game.ladder.open_deal(bob.address).ticket]


def test_call_that_is_not_sponsored_is_prepared_as_a_transaction_only(
    game, serve, alice, monkeypatch
):
    monkeypatch.setattr(Keeper, "step", lambda self: False)
    game.request_box(alice)
    mine(game.chain, 3)
    prepared = Api(serve(), alice).prepare("reveal", request=1).json()
    assert prepared["typed_data"] is None
    assert prepared["transaction"]["to"] == game.contract("Cards").address
