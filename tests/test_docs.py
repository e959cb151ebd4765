"""The manual's links lead somewhere, and its Python examples run."""

import doctest
import re
import shutil

import pytest

from offchain.chain.client import Client
from offchain.chain.deployment.run import deploy
from offchain.chain.network import open_chain
from tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    page.name: "\n".join(blocks)
    for page in PAGES
    if (blocks := re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))
}


@pytest.fixture(scope="module")
def started_home(tmp_path_factory):
    """A home in which a user has deployed and opened their box."""
    folder = tmp_path_factory.mktemp("manual")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMEBEASTS_HOME", str(folder))
        with open_chain(with_ape=False) as chain:
            Client(chain, deploy(chain)).open_box()
    return folder


@pytest.mark.parametrize("page", EXAMPLES)
def test_python_examples_run(page, started_home, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMEBEASTS_HOME", str(shutil.copytree(started_home, tmp_path / "home")))
    monkeypatch.chdir(tmp_path)
    if EXAMPLES[page].startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(EXAMPLES[page], {}, page, None, 0)
        assert doctest.DocTestRunner().run(session).failed == 0
        return
    names = {}
    exec(EXAMPLES[page], names)
    assert names.keys() > {"__builtins__"}


def test_relative_links_lead_to_files():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert [link for link in links if not (link[0].parent / link[1]).exists()] == []


def test_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
