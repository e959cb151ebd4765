from offchain.chain.accounts import dev_key, sign_typed_data
from tests.support.cards import give_cards

FIELDS = {
    "from": "address",
    "to": "address",
    "value": "uint256",
    "gas": "uint256",
    "nonce": "uint256",
    "deadline": "uint48",
    "data": "bytes",
}


def forward(game, signer, call):
    forwarder, gas, deadline = game.contract("Forwarder"), 500_000, 2**40
    nonce = forwarder.read("nonces", signer.address)
    values = (signer.address, call.to, 0, gas, nonce, deadline, call.data)
    typed_data = {
        "types": {"ForwardRequest": [{"name": n, "type": kind} for n, kind in FIELDS.items()]},
        "domain": {
            "name": "MemeBeasts",
            "version": "1",
            "chainId": game.chain.chain_id,
            "verifyingContract": forwarder.address,
        },
        "message": dict(zip(FIELDS, values, strict=True)),
    }
    request = (*values[:4], deadline, call.data, sign_typed_data(signer, typed_data))
    return game.send(None, forwarder.call("execute", request))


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
