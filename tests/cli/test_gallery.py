import re
from xml.etree import ElementTree

import pytest

from offchain.cli.commands import gallery
from offchain.rules.designs import Design
from tests.support.cards import give_card
from tests.support.commands import Commands


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "new folder" / "sheet.html"


def test_gallery_shows_a_holders_cards_best_first(run, game, host, alice, bob, sheet):
    [odd] = game.add_designs(host, [Design("<script>ü", 2, (1, 2, 3, 4))])
    low, high = give_card(game, alice), give_card(game, alice, odd, gilded=True)
    give_card(game, bob)

    document = run.json("gallery", alice.address, "-o", sheet)
    html = sheet.read_text(encoding="utf-8")
    assert [card["id"] for card in document["cards"]] == [high.id, low.id]
    assert re.findall("<figure>(.*)<figcaption>", html) == [game.art.svg(c) for c in (high, low)]
    assert "<script" not in html


def test_gallery_of_too_many_cards_keeps_the_best_and_says_so(run, game, host, sheet, monkeypatch):
    monkeypatch.setattr(gallery, "MAX_CARDS", 1)
    give_card(game, host, 101), give_card(game, host, 501)
    assert "holds 2 cards. These are the 1 of" in run.text("gallery", "-o", sheet)
    assert re.findall("<h2>(.*?)<", sheet.read_text()) == ["Level 5"]


def test_gallery_replaces_its_own_file_but_asks_before_another(run, sheet):
    assert "gallery --sample" in run.text("gallery", "-o", sheet)
    run.text("gallery", "-o", sheet)
    sheet.write_text("my notes")
    assert "Cancelled" in run.error("gallery", "-o", sheet, input="n\n")
    assert sheet.read_text() == "my notes"


def test_gallery_refuses_bad_input_in_one_line(run, tmp_path):
    assert "is not a file" in run.error("gallery", "-o", tmp_path)
    assert "makes its own chain" in run.error("gallery", "--sample")
    assert "0x12" in run.error("gallery", "0x12", "-o", tmp_path / "sheet.html")


def test_gallery_with_no_game_writes_a_sample_of_every_look(sheet, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMEBEASTS_HOME", str(tmp_path / "home"))
    assert Commands().json("gallery", "-o", sheet)["owner"] is None
    html = sheet.read_text(encoding="utf-8")

    sections = re.findall("<h2>(.*?)</h2>(.*?)</section>", html, re.DOTALL)
    assert {heading: body.count("<figure>") for heading, body in sections} == {
        **{"Species": 12, "Designs and finishes": 6, "Body": 4, "Eyes": 8, "Expression": 8},
        **{"Markings": 8, "Accessory": 8, "Coat": 24, "Emblems": 16},
    }
    # With nothing to refer to or by, pictures can neither clash in a page nor fetch anything.
    for svg in re.findall("<figure>(.*)<figcaption>", html):
        assert not re.search(r"url\(|\$|\|", svg)
        for node in ElementTree.fromstring(svg).iter():
            assert not node.attrib.keys() & {"id", "class", "style", "href"}
            assert not node.tag.endswith(("style", "image", "use"))


def test_gallery_of_a_record_that_cannot_be_used_does_not_fall_back_to_the_sample(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("MEMEBEASTS_HOME", str(tmp_path))
    options = ("--deployment", tmp_path / "game.json", "-o", tmp_path / "sheet.html")
    assert "game.json" in Commands().error("gallery", *options)
