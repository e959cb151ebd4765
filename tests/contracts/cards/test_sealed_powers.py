from itertools import product

import pytest

from offchain.chain.client import Client
from offchain.chain.evm.abi import ZERO_ADDRESS
from offchain.chain.evm.contract import Call
from offchain.chain.releases.checkout import artifact
from offchain.rules.reveal import reward_pool
from tests.support.cards import give_card
from tests.support.chain import refused
from tests.support.reveals import mirrored
from tools.staging.stage import entropy_of, reveal_with


@pytest.fixture
def unsealed(game):
    """A client on a second Cards."""
    known = game.deployment.contracts
    parts = (known["Forwarder"], known["Catalog"], game.entropy.contract.address)
    created = game.send(None, Call.creating(artifact("Cards"), *parts)).created
    return Client(
        game.chain, game.deployment.model_copy(update={"contracts": {**known, "Cards": created}})
    )


@pytest.fixture
def act(unsealed, harness):
    """Calls that Cards as a contract that holds every power."""
    cards, puppet = unsealed.contract("Cards"), harness("Puppet")
    unsealed.send(None, cards.call("seal", *[puppet.address] * 5))
    return lambda *call: unsealed.send(
        None, puppet.call("act", cards.address, cards.call(*call).data)
    )


def test_only_the_deployer_seals_once_and_with_contracts(unsealed, host, alice):
    cards = unsealed.contract("Cards")
    wiring = [cards.address] * 5
    with refused("Unauthorized", caller=alice.address):
        unsealed.send(alice, cards.call("seal", *wiring))
    for place, codeless in product(range(5), (ZERO_ADDRESS, alice.address)):
        with refused("NotAContract", account=codeless):
            unsealed.send(host, cards.call("seal", *wiring[:place], codeless, *wiring[place + 1 :]))
    unsealed.send(host, cards.call("seal", *wiring))
    assert cards.read("wiring") == wiring
    with refused("AlreadySealed"):
        unsealed.send(host, cards.call("seal", *wiring))


def test_the_deployer_has_no_power_before_or_after_the_seal(game, unsealed, host):
    for client in (game, unsealed):
        for call in [
            ("requestBox", host.address, 7),
            ("burnAndRequest", host.address, [11, 12, 13], 2),
            ("requestReward", host.address, [101] * 5),
            ("tire", 11, 12),
        ]:
            with refused("Unauthorized", caller=host.address):
                client.send(host, client.contract("Cards").call(*call))


def test_rewards_equal_the_mirror(unsealed, act, alice):
    dealt = [1011, 101, 507, 1001, 211]
    for seed in range(12):
        [request] = unsealed.requests_in(act("requestReward", alice.address, dealt))
        reveal_with(unsealed, request, entropy_of(seed))
        assert unsealed.cards(request.ids) == mirrored(unsealed, request, reward_pool(dealt))


def test_tiring_lowers_only_the_fighters_and_never_below_one(unsealed, act, alice):
    [request] = unsealed.requests_in(act("requestBox", alice.address, 7))
    reveal_with(unsealed, request, entropy_of(0))
    boxed = max(unsealed.cards(request.ids), key=lambda card: card.power)
    single = give_card(unsealed, alice, power=2)
    powers = {card.id: card.power for card in unsealed.cards_of(alice)}
    for tired in ([boxed.id, single.id], [boxed.id]):
        events = unsealed.contract("Cards").events(act("tire", boxed.id, single.id).logs)
        assert [(e.name, e["_tokenId"]) for e in events] == [("MetadataUpdate", n) for n in tired]
    expected = {**powers, boxed.id: boxed.power - 2, single.id: 1}
    assert {card.id: card.power for card in unsealed.cards_of(alice)} == expected
