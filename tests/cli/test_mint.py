from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from offchain.chain.dev.triples import gather_triple
from offchain.chain.evm.accounts import dev_key

CARD_FIELDS = {"id", "design", "level", "sides", "element", "power", "gilded"}


def test_mint_gives_seven_level_one_cards_that_cards_lists(run, host):
    minted = run.json("mint")["cards"]
    assert [card["level"] for card in minted] == [1] * 7
    assert minted[0].keys() >= CARD_FIELDS
    assert run.json("cards")["cards"] == minted
    assert run.json("cards", host.address.lower(), "--account", "TEST::1")["cards"] == minted
    assert minted[0]["title"] in run.text("cards", "TEST::0")


def test_second_box_is_refused_and_costs_nothing(run, game, host):
    run.json("mint")
    balance = game.chain.balance(host.address)
    assert "already opened its one box" in run.error("mint")
    assert game.chain.balance(host.address) == balance


@pytest.mark.parametrize("command", ["mint", "reveal"])
def test_box_interrupted_after_its_request_is_finished_by_the_next_run(run, game, host, command):
    request = game.request_box(host)
    assert run.json("cards")["waiting"] == [request.number]
    assert [card["id"] for card in run.json(command)["cards"]] == request.ids


def test_reveal_all_mints_other_players_requests_to_them(run, game, alice):
    game.request_box(alice)
    assert run.json("reveal")["cards"] == []
    assert {card["owner"] for card in run.json("reveal", "--all")["cards"]} == {alice.address}


def test_until_triple_prints_a_burn_command_that_works(run):
    command = run.text("mint", "--until-triple").splitlines()[-1]
    ids = command.removeprefix("Three of a kind: memebeasts burn ").split()[:3]
    assert run.json("burn", *ids, "--yes")["cards"][0]["level"] == 2


def test_mint_without_funds_names_the_account(run, game):
    game.chain.rpc("anvil_setNextBlockBaseFeePerGas", hex(10**9))
    game.chain.rpc("evm_mine")
    line = run.error("mint", "--account", "TEST::50")
    assert f"Insufficient funds: {dev_key(50).address} has 0 ETH" in line


def test_funding_lets_a_new_account_mint_and_lowers_no_balance(run, game):
    assert run.json("balance", "TEST::50", "--fund")["ether"] == "100"
    assert len(run.json("mint", "--account", "TEST::50")["cards"]) == 7
    assert run.json("balance", "--fund")["ether"] == run.json("balance")["ether"] != "100"


def test_two_gatherers_at_once_each_get_a_three_of_their_own(game):
    players = [dev_key(1), dev_key(2)]
    with ThreadPoolExecutor() as pool:
        threes = list(pool.map(partial(gather_triple, game), players))
    for player, three in zip(players, threes, strict=True):
        assert [game.card(card.id).owner for card in three] == [player.address] * 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mint", "--account", "nobody"], "no account 'nobody'"),
        (["cards", "0x1234"], "not an address"),
        (["cards", "0xF39Fd6e51aad88F6F4ce6aB8827279cffFb92266"], "checksum"),
    ],
)
def test_bad_account_or_address_is_named(run, arguments, cause):
    assert cause in run.error(*arguments)
