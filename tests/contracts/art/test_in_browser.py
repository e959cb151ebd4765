"""What only a browser can tell: where things end up on the card."""

import shutil
from itertools import product

import pytest
from playwright.sync_api import sync_playwright

from offchain.rules.designs import Design
from offchain.rules.elements import ELEMENTS
from tests.support.needs import missing

TITLES = ["W" * 40, "The Quick Brown Fox Jumps Over Lazy Dogs", "a " + "M" * 38, "猫" * 13, "i"]
TEXT_BOXES = """cards => cards.map(card => [...card.querySelectorAll('text')].map(text => {
    const box = text.getBBox();
    return [box.x, box.y, box.x + box.width, box.y + box.height];
}))"""
PAINTED_ON_EDGE = """async svgs => {
    const canvas = new OffscreenCanvas(128, 128), pen = canvas.getContext('2d');
    const cut = [];
    for (const [index, svg] of svgs.entries()) {
        const image = new Image();
        image.src = 'data:image/svg+xml,' + encodeURIComponent(svg);
        await image.decode();
        pen.clearRect(0, 0, 128, 128);
        pen.drawImage(image, 0, 0, 128, 128);
        pen.clearRect(1, 1, 126, 126);
        if (pen.getImageData(0, 0, 128, 128).data.some((v, n) => n % 4 == 3 && v > 250))
            cut.push(index);
    }
    return cut;
}"""


@pytest.fixture(scope="module")
def page():
    chromium = shutil.which("chromium")
    if not chromium:
        missing("chromium is not installed")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags).new_page()


def test_titles_fit_their_plate_and_sides_their_corner(game, host, page):
    art = game.art
    numbers = game.add_designs(host, [Design(title, 2, (10, 10, 10, 10)) for title in TITLES])
    page.set_content("".join(art.svg(art.stand_in(n, "fire", 9, n)) for n in numbers))
    cards = page.eval_on_selector_all("body > svg", TEXT_BOXES)

    assert len(cards) == len(TITLES)
    for *title, _name, top, right, bottom, left, _power, _level in cards:
        for x0, y0, x1, y1 in title:
            assert 14 < x0 < x1 < 236
            assert 272 < y0 < y1 < 317
        assert top[1] < left[1] == right[1] < bottom[1]
        assert 2 < left[0] < top[0] == bottom[0] < right[0] < right[2] < 96
        assert (top[3] - top[1]) * 90 / 250 > 12, "a side is legible on a card 90 px wide"


def test_no_creature_is_cut_off_by_its_square(game, page):
    art = game.art
    cards = [art.stand_in(101, element, 1, n) for element, n in product(ELEMENTS, range(48))]
    assert page.evaluate(PAINTED_ON_EDGE, [art.creature_svg(card) for card in cards]) == []
