import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import HOST, Visitor
from tests.support.needs import missing
from tests.web.conftest import serve  # noqa: F401


# Not for the session: Playwright keeps an event loop running on this thread while it is open.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        missing("Chromium is not on PATH (on Debian: apt-get install chromium)")
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(browser, serve):  # noqa: F811
    """Makes visitors. The test fails if any met a console error or called another host.

    It asks for `serve` so that the pages close before their server stops.
    """
    visitors = []

    def arrive(backend, screen="", **options):
        visitors.append(Visitor(browser, backend, **options))
        return visitors[-1].go(screen)

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
