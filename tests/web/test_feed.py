import asyncio
import json
import zlib

from pydantic import BaseModel

from offchain.errors import GameError
from offchain.web import feed as feeds
from offchain.web.feed import Feed
from offchain.web.live_map import LiveMap
from offchain.web.updates import Update
from tests.support.relay import guest
from tests.support.web import Api


class View(BaseModel):
    season: str = "fire"
    cells: list[dict] = []


def patched(whole, patch):
    """As the page does it."""
    assert patch["base"] <= whole["revision"] < patch["revision"]
    cells = {(cell["row"], cell["column"]): cell for cell in whole["cells"] + patch["cells"]}
    held = [cell for _, cell in sorted(cells.items()) if cell["card"]]
    return whole | patch["fields"] | {"cells": held, "revision": patch["revision"]}


def parsed(message):
    return json.loads(message[5:])


def test_patches_bring_a_map_to_what_a_whole_read_shows(serve, monkeypatch):
    monkeypatch.setattr(feeds, "CROWD", 1)
    ann = Api(serve(), guest(1))
    card = ann.revealed(ann.act("open_box"))[0]
    with ann.http.stream("GET", "/api/updates?patches=true") as stream:
        assert stream.headers["Content-Encoding"] == "gzip"
        updates = (parsed(line) for line in stream.iter_lines() if line.startswith("data:"))
        next(updates)
        whole = ann.get("map")
        ann.act("place", card=card["id"], column=1, row=2, occupant=None, season=whole["season"])
        patch = next(update for update in updates if update.get("movers"))["map"]
    assert [(cell["column"], cell["row"]) for cell in patch["cells"]] == [(1, 2)]
    assert patch["creatures"] == {str(card["id"]): ann.http.get(card["creature"]).text}
    passing = {"now": 0, "revision": 0}
    assert patched(whole, patch) | passing == ann.get("map") | passing


def test_a_patch_mends_every_map_read_since_the_last_one():
    live, here = LiveMap(), {"column": 0, "row": 0, "card": {"id": 1}}
    live.read(View)
    live.patch()
    views = [View(cells=[here]), View(season="water", cells=[here]), View()]
    *earlier, last = (json.loads(live.read(lambda view=view: view)) for view in views)
    patch = live.patch().model_dump()
    assert [patched(whole, patch) for whole in earlier] == [last, last]
    assert (live.patch().fields, live.patch().cells) == ({}, [])


def test_news_that_comes_together_is_one_update_and_patches_go_only_to_who_asked():
    async def listen():
        feed, live = Feed(), LiveMap()
        plain, packed = feed.stream(0), feed.stream(0, lambda _: live.patch(), gzip=True)
        unpack = zlib.decompressobj(wbits=31).decompress
        await anext(plain)
        unpack(await anext(packed))
        feed.publish(Update(block=1, topics=["map"], players=["A"], movers=["A"]))
        feed.publish(Update(block=2, topics=["market"], players=["B"], duels=[7]))
        return parsed(await anext(plain)), parsed(unpack(await anext(packed)))

    plain, packed = asyncio.run(listen())
    news = {"topics": ["map", "market"], "players": ["A", "B"], "movers": ["A"], "duels": [7]}
    assert plain == {"block": 2, **news, "defenders": [], "crowded": False, "map": None}
    assert packed["map"]["cells"] == []


def test_a_stream_that_falls_behind_or_an_unreadable_map_has_the_page_read_again(monkeypatch):
    monkeypatch.setattr(feeds, "_BACKLOG", 2)

    def unreadable(update):
        raise GameError("The node is away.")

    async def listen():
        feed = Feed()
        slow, quick = feed.stream(0, unreadable), feed.stream(0)
        await anext(slow), await anext(quick)
        for block in range(5):
            feed.publish(Update(block=block, topics=["map"]))
            await anext(quick)
        return [parsed(await anext(slow)) for _ in range(3)]

    told = [(update["topics"], update["map"]) for update in asyncio.run(listen())]
    assert told == [(["map"], None), (["map"], None), (["everything"], None)]


def test_a_defender_who_also_acted_is_no_mere_defender():
    attacked = Update(block=1, topics=[], players=["A", "B"], defenders=["A", "B"])
    acted = Update(block=2, topics=[], players=["B"])
    assert attacked.followed_by(acted).defenders == acted.followed_by(attacked).defenders == ["A"]


def test_a_placer_who_did_more_is_no_mere_placer():
    placed = Update(block=1, topics=[], players=["A", "B", "C"], placers=["A", "B", "C"])
    more = Update(block=2, topics=[], players=["B", "C"], defenders=["C"])
    assert placed.followed_by(more).placers == more.followed_by(placed).placers == ["A", "C"]


def test_a_crowds_patch_holds_the_cool_down_of_one_who_only_placed(new_game, serve, monkeypatch):
    monkeypatch.setattr(feeds, "CROWD", 1)
    ann = Api(serve(new_game(placing_cooldown=600)), guest(1))
    card = ann.revealed(ann.act("open_box"))[0]
    with ann.http.stream("GET", "/api/updates?patches=true") as stream:
        updates = (parsed(line) for line in stream.iter_lines() if line.startswith("data:"))
        assert next(updates)["crowded"]
        season = ann.get("map")["season"]
        ann.act("place", card=card["id"], column=1, row=2, occupant=None, season=season)
        patch = next(update for update in updates if update.get("movers"))["map"]
    player = ann.get(f"players/{ann.address}")
    assert patch["ready_at"] == {ann.address: player["next_placement_at"]}
    assert player["next_placement_at"] > player["now"]


def test_a_finished_job_wakes_its_own_waiter_alone():
    async def wait():
        feed = Feed()
        mine, theirs, anything = feed.next_change("a"), feed.next_change("b"), feed.next_change()
        feed.poke(["a"])
        await mine.wait()
        return theirs.is_set(), anything.is_set()

    assert asyncio.run(wait()) == (False, False)
