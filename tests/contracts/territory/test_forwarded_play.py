from offchain.chain.evm.accounts import dev_key
from tests.support.forwarding import forward


def test_forwarded_calls_act_for_their_signer(table, game, host):
    territory, player = table.territory, dev_key(50)
    forward(game, player, territory.preview(player, table.card(player), 0, 0).call)
    forward(game, player, territory.nickname_call("No ether"))
    forward(game, host, territory.close_round_call())
    board = territory.leaderboard()
    assert (board.winners, board.nicknames) == ([player.address], {player.address: "No ether"})
