from offchain.chain.evm.accounts import dev_key
from tests.support.cards import give_cards
from tests.support.forwarding import forward


def test_a_player_without_ether_opens_burns_and_transfers(game, bob):
    player = dev_key(50)
    forward(game, player, game.contract("MysteryBox").call("open"))
    kept, *alike = give_cards(game, player, [101] * 4)
    forward(game, player, game.contract("BurnThree").call("burn", alike))
    forward(
        game, player, game.contract("Cards").call("transferFrom", player.address, bob.address, kept)
    )
    assert [request.origin for request in game.holdings(player).waiting] == ["box", "burn"]
    assert game.card(kept).owner == bob.address
    assert game.chain.balance(player.address) == 0
