from offchain.chain.evm.abi import ZERO_ADDRESS
from offchain.chain.evm.contract import Call, Contract
from offchain.chain.releases.checkout import artifact
from tests.support.chain import refused


def test_only_the_deployer_names_the_minter_and_it_must_be_a_contract(game, host, alice):
    forwarder, ladder = (game.contract(name).address for name in ("Forwarder", "Ladder"))
    created = game.send(host, Call.creating(artifact("BrofistCoin"), forwarder)).created
    coin = Contract(artifact("BrofistCoin"), created, game.chain.rpc)
    with refused("Unauthorized", caller=alice.address):
        game.send(alice, coin.call("seal", ladder))
    for account in (ZERO_ADDRESS, host.address):
        with refused("NotAContract", account=account):
            game.send(host, coin.call("seal", account))

    (sealed,) = coin.events(game.send(host, coin.call("seal", ladder)).logs)
    assert (sealed.name, sealed["ladder"], coin.read("ladder")) == ("Sealed", ladder, ladder)
    with refused("CoinAlreadySealed"):
        game.send(host, coin.call("seal", forwarder))
