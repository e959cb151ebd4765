import pytest

from offchain.chain.game.entropy import Status
from offchain.chain.game.packing import unpack_revealed
from offchain.rules.designs import Design
from offchain.rules.reveal import level_pool
from tests.support.cards import backdate, give_cards
from tests.support.chain import mine, refused, rewinding
from tests.support.reveals import WINDOW, mirrored
from tools.staging.stage import entropy_of, pin_entropy, reveal_with, staged_game


@pytest.fixture
def cards(game):
    return game.contract("Cards")


def test_a_box_equals_the_mirror_on_the_real_block_hash(game, cards, alice, bob):
    request = game.request_box(alice)
    mine(game.chain)
    receipt = game.send(bob, cards.call("reveal", request.number))
    block = game.chain.rpc("eth_getBlockByNumber", hex(request.ticket), False)
    assert game.entropy.read(request.ticket) == (Status.READY, int(block["hash"], 16))
    minted = game.cards_of(alice)
    assert minted == mirrored(game, request, level_pool(game.catalog(), 1))
    logged = unpack_revealed(cards.events(receipt.logs, "Revealed")[0]["cards"])
    assert [(r.design, r.power) for r in logged] == [(c.design, c.power) for c in minted]


def test_reveals_give_the_same_cards_early_late_and_in_another_order(game, cards, alice, bob):
    numbers = [game.request_box(player).number for player in (alice, bob)]
    mine(game.chain, 2)
    with rewinding(game.chain):
        for number in numbers:
            game.send(alice, cards.call("reveal", number))
        early = game.supply().cards
    mine(game.chain, 260)  # Beyond the reach of the BLOCKHASH opcode.
    game.send(bob, cards.call("revealMany", numbers[::-1]))
    assert len(early) == 14
    assert game.supply().cards == early


def test_a_request_is_revealed_once_and_not_before_its_entropy(game, cards, alice):
    request = game.request_box(alice)
    with refused("EntropyPending", number=1):
        game.send(alice, cards.call("reveal", 1))
    game.reveal(alice, [request])
    for number in (0, 1, 2, 2**255 + 2):
        with refused("NotWaiting", number=number):
            game.send(alice, cards.call("reveal", number))


def test_a_batch_passes_over_what_is_not_ready(game, cards, alice, bob):
    game.request_box(alice)
    pending = game.request_box(bob)
    game.send(alice, cards.call("revealMany", [2, 1, 1, 99]))
    assert cards.read("balanceOf", alice.address) == 7
    assert game.supply().waiting == [pending]


def test_missing_history_refuses_the_reveal_and_keeps_the_request(game, cards, alice):
    request = game.request_box(alice)
    pin_entropy(game.chain, request.ticket, 0)
    with refused("HistoryUnavailable", blockNumber=request.ticket):
        game.send(alice, cards.call("reveal", 1))


def test_a_catalog_addition_does_not_change_a_pending_request(game, alice, bob, host):
    pool = level_pool(game.catalog(), 1)
    request = game.request_box(alice)
    added = game.add_designs(host, [Design(f"Late {n}", 1, (1, 1, 1, 1), 255) for n in range(21)])
    reveal_with(game, request, entropy_of(1))
    assert game.cards_of(alice) == mirrored(game, request, pool)
    reveal_with(game, game.request_box(bob), entropy_of(1))
    assert added.keys() & {card.design for card in game.cards_of(bob)}


def test_a_contract_can_neither_reroll_nor_refuse_its_cards(game, cards, harness, alice):
    puppet, box = harness("Puppet"), game.contract("MysteryBox")
    opening = puppet.call("act", box.address, box.call("open").data)
    [request] = game.requests_in(game.send(alice, opening))
    mine(game.chain, 2)
    expected = mirrored(game, request, level_pool(game.catalog(), 1))
    for _ in range(3):
        with refused("PoorRoll"):
            game.send(
                alice, puppet.call("revealIfStrong", cards.address, 1, 11, expected[0].power + 1)
            )
        mine(game.chain)
    with refused("BoxAlreadyOpened"):
        game.send(alice, opening)
    assert game.reveal(alice, [request]) == expected


@pytest.fixture
def old_game():
    with staged_game(first_block=2 * WINDOW) as game:
        yield game


def test_requests_fade_one_block_after_the_window(old_game, alice, bob, host):
    game, cards = old_game, old_game.contract("Cards")
    catalog = game.catalog()
    burn = game.request_burn(alice, give_cards(game, alice, [101] * 3))
    late, in_time = game.request_box(alice), game.request_box(bob)
    game.add_designs(host, [Design("Weaker, but too late", 1, (1, 1, 1, 1))])
    oldest = game.chain.block_number() + 1 - WINDOW
    burn, late = (backdate(game, request, oldest - 1) for request in (burn, late))
    pin_entropy(game.chain, backdate(game, in_time, oldest).ticket, entropy_of(0))
    game.send(alice, cards.call("revealMany", [burn.number, late.number, in_time.number]))

    assert [card.faded for card in game.cards(in_time.ids)] == [False] * 7
    for request, level in ((late, 1), (burn, 2)):
        pool, minted = level_pool(catalog, level), game.cards(request.ids)
        lowest = min(sum(catalog[number].sides) for number in pool.designs)
        assert minted == mirrored(game, request, pool)
        assert {(sum(c.sides), c.power, c.gilded, c.faded) for c in minted} == {
            (lowest, 1, False, True)
        }
    game.transfer(alice, alice, late.ids[0])  # Leaving its box does not freshen a card.
    with refused("FadedCard", id=late.ids[0]):
        game.request_burn(alice, late.ids[:3])
