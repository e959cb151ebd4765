import shutil

import pytest

from tests.support.releases import RELEASE_1


@pytest.fixture
def old_home(tmp_path, monkeypatch):
    """A copy of a home folder that release 1 wrote. See tests/fixtures/capture.py."""
    home = shutil.copytree(RELEASE_1 / "home", tmp_path / "home")
    monkeypatch.setenv("MEMEBEASTS_HOME", str(home))
    return home
