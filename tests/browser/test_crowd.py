"""The map in a full room, and a server with more to do than it can get through."""

import math
import re
from collections import Counter
from urllib.parse import urlsplit

from playwright.sync_api import expect

from offchain.chain.game.coin import COIN
from offchain.web import feed
from offchain.web.express import Express
from tests.support.cards import give_box, new_player
from tests.support.presses import ready, warns_of
from tests.support.relay import guest
from tests.support.web import Api, wait_for_index


def test_a_crowd_sees_a_move_without_asking_for_anything(game, serve, visit, alice, monkeypatch):
    monkeypatch.setattr(feed, "CROWD", 1)
    first, second, *_ = give_box(game, alice)
    backend = serve()
    wait_for_index(backend)
    watcher, asked = visit(backend, "map"), []
    creatures = watcher.page.locator(".map img[src^='data:image/svg']")
    expect(watcher.button(re.compile("^A1"))).to_be_visible()
    game.territory.place(alice, first.id, 0, 0)
    expect(watcher.page.locator(".map img")).to_have_count(1)

    watcher.page.on("request", lambda request: asked.append(request.url))
    game.territory.place(alice, second.id, 1, 0)
    expect(watcher.page.locator(".map img")).to_have_count(2)
    expect(creatures.last).to_have_js_property("complete", True)
    assert [url for url in asked if f"id={second.id}&" in url or url.endswith("/api/map")] == []


def in_a_crowd(game, serve, visit, monkeypatch):
    """A player on the map screen, who has looked at a cell before, and what they ask from now."""
    monkeypatch.setattr(feed, "CROWD", 1)
    key, asked = new_player(game, 1), Counter()
    cards = give_box(game, key)
    backend = serve(game)
    wait_for_index(backend)
    ann = visit(backend, "map", key=key)
    ann.button(re.compile("^H6")).click()
    ready(ann.button("Place it"))
    ann.press("Close")

    def note(request):
        path = urlsplit(request.url).path
        if path.startswith("/api/") and not path.startswith("/api/art/"):
            asked[path.removeprefix("/api/")] += 1

    ann.page.on("request", note)
    return ann, key, cards, asked


def test_what_a_move_asks_in_a_crowd(new_game, serve, visit, monkeypatch):
    """`bench/load/visitor.py` asks the same."""
    game = new_game(placing_cooldown=600)
    ann, _, _, asked = in_a_crowd(game, serve, visit, monkeypatch)
    ann.button(re.compile("^A1")).click()
    ann.press("Place it")
    expect(ann.page.locator(".map img")).to_have_count(1)
    expect(ann.page.get_by_role("dialog")).to_have_count(0)
    ann.page.wait_for_timeout(1500)  # Past the page's throttle, for any read that would follow.
    assert asked.pop("cards") in (1, 2)  # Again if the news comes before the dialog has closed.
    assert asked == {"map/preview": 1, "prepare": 1, "relay": 1}

    ann.button(re.compile("^B1")).click()
    expect(ann.page.get_by_role("dialog")).to_contain_text(re.compile(r"9:\d\d|10:00"))


def test_a_crowds_forecast_is_read_again_only_when_its_battle_changes(
    game, serve, visit, monkeypatch
):
    rival, stranger = new_player(game, 2), new_player(game, 3)
    (defender, helper, *_), (far, *_) = give_box(game, rival, 1), give_box(game, stranger, 2)
    game.territory.place(rival, defender.id, 0, 0)
    ann, _, _, asked = in_a_crowd(game, serve, visit, monkeypatch)
    ann.button(re.compile("^A1")).click()
    sums = ann.page.locator(".faceoff")
    ready(ann.button("Attack"))
    before = sums.inner_text()

    game.territory.place(stranger, far.id, 5, 5)
    expect(ann.page.locator(".map img")).to_have_count(2)
    held = []
    ann.page.route("**/api/map/preview*", lambda route: held.append(route))
    game.territory.place(rival, helper.id, 1, 0)
    expect(ann.page.locator(".map img")).to_have_count(3)
    expect(ann.button("Attack")).to_be_disabled()  # What is shown is known to be old.
    while not held:
        ann.page.wait_for_timeout(50)
    held[0].fallback()
    expect(sums).not_to_have_text(before, use_inner_text=True)
    assert asked == {"cards": 1, "map/preview": 2}


def test_a_crowd_is_warned_of_a_listing_made_elsewhere(game, serve, visit, monkeypatch):
    ann, key, cards, _ = in_a_crowd(game, serve, visit, monkeypatch)
    for card in cards:
        game.market.sell(key, card.id, 4 * COIN)
    ann.button(re.compile("^A1")).click()
    warns_of(ann, "4 BRO")


def test_a_crowds_move_shows_though_the_stream_has_died(game, serve, visit, monkeypatch):
    monkeypatch.setattr(feed, "_HEARTBEAT_SECONDS", 3600)
    ann, *_ = in_a_crowd(game, serve, visit, monkeypatch)

    async def silence(*_):
        pass

    monkeypatch.setattr(feed.Feed, "_tell", silence)
    ann.button(re.compile("^A1")).click()
    ann.press("Place it")
    expect(ann.page.get_by_role("dialog")).to_have_count(0)
    expect(ann.page.locator(".map img")).to_have_count(1, timeout=15_000)  # Before a reconnection.


def test_busy_is_said_at_each_step_and_the_move_is_made_once(game, serve, visit, monkeypatch):
    backend, line = serve(), {"waited": -math.inf}
    monkeypatch.setattr(Express, "_waited", lambda _: line["waited"])
    ann = visit(backend, key=guest(1), phone=True)
    ann.expected.append("503")
    Api(backend, guest(1)).act("open_box")
    ann.go("map")
    cell = ann.button(re.compile("^A1"))
    expect(cell).to_be_visible()

    line["waited"] = math.inf
    cell.click()
    ann.sees("The server is busy. Still trying…")
    line["waited"] = -math.inf
    expect(ann.button("Place it")).to_be_enabled()

    line["waited"] = math.inf
    ann.press("Place it")
    ann.sees("The server is busy. Try again in a moment.")  # Nothing was signed.

    def busy_once_prepared(route):
        line["waited"] = -math.inf
        response = route.fetch(url=f"{backend.join_url}/api/prepare")
        line["waited"] = math.inf
        route.fulfill(response=response)

    ann.page.route("**/api/prepare", busy_once_prepared)
    ann.press("Place it")
    ann.sees("The server is busy. Still trying to finish your move…")
    line["waited"] = -math.inf
    expect(ann.page.get_by_role("dialog")).to_have_count(0)
    assert len(game.territory.contract.history("Placed", "Fought")) == 1
