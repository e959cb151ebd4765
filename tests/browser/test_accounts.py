"""Guest keys, wallets, and what the page does when things go wrong."""

import pytest
from playwright.sync_api import expect

from offchain.chain.client import Client
from offchain.services.relay.sponsorship import Budgets
from tests.support.beacon import drand_settings, serving_beacon
from tests.support.browser import HOST, Wallet
from tests.support.cards import give_box, new_player
from tests.support.chain import pass_time
from tests.support.coin import give_coin
from tests.support.rehearsal import BASE_SEPOLIA, HOODI, rehearsal
from tests.support.relay import guest as guest_key
from tests.support.web import served
from tools.rehearsal.proxy import TOKEN

NO_BUDGET = Budgets(per_address=0, per_client=0, daily=0)


def test_guest_imports_a_key_keeps_the_old_one_and_withdraws(game, serve, visit, alice):
    key = new_player(game, 1)
    give_box(game, key)
    give_coin(game, key, 3)
    guest = visit(serve(), "account")
    address = guest.page.get_by_label("Your address", exact=True)
    first = address.input_value()

    guest.fill("Import a key", "hello")
    guest.press("Import")
    guest.sees("That is not a key")
    guest.fill("Import a key", f" {key.key.hex().upper()} ")
    guest.press("Import")
    expect(address).to_have_value(key.address)
    with guest.page.expect_download() as download:
        guest.page.get_by_text("Save it as a file").click()
    assert int(download.value.path().read_text(), 16) == int.from_bytes(key.key)

    guest.press("Send to a wallet", "Everything")
    guest.fill("Wallet address", alice.address)
    guest.press("Send 7 cards and coin")
    guest.sees("Sent to")
    assert (len(game.cards_of(alice)), game.coin.balance(alice)) == (7, 3 * 10**18)

    guest.page.reload()
    guest.press(f"Switch to {first[:6]}…{first[-4:]}")
    expect(address).to_have_value(first)


def test_keys_in_an_unknown_format_are_set_aside_and_not_overwritten(serve, visit):
    guest = visit(serve(), "account")
    guest.sees("Playing as a guest")
    future = '{"version":2,"value":"precious"}'
    guest.page.evaluate("(text) => localStorage.setItem('memebeasts:guest-keys', text)", future)
    guest.page.reload()
    guest.sees("Playing as a guest")
    assert future in guest.page.evaluate("Object.values(localStorage)")


def test_wallet_without_ether_adds_the_chain_and_plays_by_signing(game, serve, visit):
    wallet = Wallet(game.chain, guest_key(1))
    player = _connected(visit(serve(), "account", wallet=wallet))
    player.page.reload()
    player.sees("Playing with Test Wallet")

    wallet.declines = True
    player.go().press("Open my box")
    player.sees("You declined in your wallet")
    wallet.declines = False
    player.press("Open my box", "Turn them all over")
    assert len(game.cards_of(wallet.key.address)) == 7
    assert wallet.added["rpcUrls"] == [f"{player.origin}/rpc"]
    assert "eth_sendTransaction" not in wallet.asked


def test_over_budget_a_guest_is_told_and_a_wallet_pays_for_itself(game, serve, visit):
    wallet = Wallet(game.chain, new_player(game, 1))
    player = visit(serve(budgets=NO_BUDGET), wallet=wallet)
    player.expected.append("status of 429")
    player.press("Open my box")
    player.sees("Today's free moves are used up")

    _connected(player.go("account")).go().press("Open my box", "Turn them all over")
    assert len(game.cards_of(wallet.key.address)) == 7
    assert wallet.asked.count("eth_sendTransaction") == 1


def test_without_a_relayer_a_wallet_sends_reveals_and_is_dealt(game, serve, visit):
    wallet = Wallet(game.chain, new_player(game, 1))
    player = _connected(visit(serve(relay=False), "account", wallet=wallet))
    player.go().press("Open my box")
    player.sees("Something is moving")
    player.page.reload()
    player.press("Watch", "Reveal with my wallet", "Turn them all over")
    assert len(game.cards_of(wallet.key.address)) == 7
    player.press("Take them to a duel", "Find an opponent")
    expect(player.button("Fight!")).to_be_visible()
    assert "eth_signTypedData_v4" not in wallet.asked


def test_on_drand_without_a_relayer_a_wallet_submits_the_signatures(new_game, serve, visit):
    with serving_beacon():
        game = new_game(**drand_settings())
        wallet = Wallet(game.chain, new_player(game, 1))
        player = _connected(visit(serve(game, relay=False), "account", wallet=wallet))
        player.expected.append("status of 400")
        player.go().press("Open my box", "Reveal with my wallet")
        player.sees("has not arrived yet")
        pass_time(game.chain, 100)
        player.press("Reveal with my wallet", "Turn them all over")
        assert len(game.cards_of(wallet.key.address)) == 7

        player.press("Take them to a duel", "Find an opponent")
        player.sees("Shuffling")
        pass_time(game.chain, 100)
        player.press("Reveal with my wallet")
        expect(player.button("Fight!")).to_be_visible()


def test_wallet_transaction_that_is_dropped_frees_the_page(game, serve, visit, monkeypatch):
    wallet = Wallet(game.chain, new_player(game, 1))
    player = _connected(visit(serve(relay=False), "account", wallet=wallet))
    player.expected.append("status of 404")

    def without_waiting(route):
        url = route.request.url.replace(HOST, "127.0.0.1").partition("?")[0]
        route.fulfill(response=route.fetch(url=url))

    player.page.route("**/api/transactions/*", without_waiting)
    monkeypatch.setattr(wallet, "_send", lambda transaction: f"0x{'12' * 32}")
    player.go().press("Open my box")
    player.sees("may have been dropped or replaced")
    expect(player.button("Open my box")).to_be_enabled()
    expect(player.page.locator(".logo img")).not_to_have_js_property("naturalWidth", 0)


def test_move_whose_answer_is_lost_is_made_once_and_outages_are_named(game, serve, visit):
    guest = visit(serve(), "map")
    guest.expected += ["net::ERR_FAILED", "net::ERR_INTERNET_DISCONNECTED"]
    page, sent = guest.page, []

    def lose_the_answer(route):
        sent.append(route.request.post_data)
        route.fetch(url=route.request.url.replace(HOST, "127.0.0.1"))
        route.abort()

    page.route("**/api/relay?*", lose_the_answer, times=1)
    guest.press("Next season")
    guest.sees("No connection. Still trying")
    expect(guest.button("Next season")).to_be_enabled()
    guest.sees("Water season")
    assert len(sent) == 1

    page.route("**/api/join.svg", lambda route: route.abort(), times=1)
    guest.go("projector")
    expect(page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)

    behind = {"status": "behind", "indexed_block": 5, "head_block": 45, "failing": []}
    page.route("**/health", lambda route: route.fulfill(json=behind))
    guest.context.set_offline(True)
    guest.sees("Offline. Reconnecting")
    guest.context.set_offline(False)
    guest.sees("40 blocks behind the chain")


def _connected(visitor):
    visitor.press("Connect Test Wallet")
    visitor.sees("Playing with Test Wallet")
    return visitor


def test_hosts_press_whose_answer_is_lost_acts_once(game, serve, visit):
    backend = serve()
    host = visit(backend)
    host.expected.append("net::ERR_FAILED")
    host.page.goto(f"{host.origin}/#host={backend.host_token}")

    def lose_the_answer(route):
        route.fetch(url=route.request.url.replace(HOST, "127.0.0.1"))
        route.abort()

    host.page.route("**/api/host/advance-season?*", lose_the_answer, times=1)
    panel = host.page.locator("section", has_text="Host controls")
    panel.get_by_role("button", name="Next season").click()
    host.sees("No connection. Still trying")
    expect(panel.get_by_role("button", name="Next season")).to_be_enabled()
    host.sees("Water season")
    assert game.seasons.current().counter == 1


def test_wallet_in_a_plain_http_room_is_told_why_its_chain_cannot_be_added(game, serve, visit):
    wallet = Wallet(game.chain, new_player(game, 1), takes_plain_http=False)
    player = _connected(visit(serve(), "account", wallet=wallet))
    player.go().press("Open my box")
    player.sees("wallets take only HTTPS addresses")


@pytest.mark.parametrize(("chain_id", "name"), [(BASE_SEPOLIA, "Base Sepolia"), (HOODI, "Hoodi")])
def test_wallet_is_offered_a_testnet_with_its_public_rpc(visit, tmp_path, chain_id, name):
    with rehearsal(tmp_path, chain_id=chain_id, drop_every=0) as testnet:
        game = Client(testnet.chain, testnet.game().deployment)
        wallet = Wallet(testnet.node, testnet.key(), takes_plain_http=False)
        with served(game, relayer=testnet.key()) as backend:
            player = _connected(visit(backend, "account", wallet=wallet))
            player.go().press("Open my box", "Turn them all over")
            player.page.close()
    assert (wallet.added["chainName"], wallet.added["chainId"]) == (name, hex(chain_id))
    assert [url[:8] for url in wallet.added["rpcUrls"]] == ["https://"]
    assert TOKEN not in str(wallet.added)
