import os

import pytest


def missing(reason):
    """Skips a test for want of a program, except in CI, which installs them all."""
    if os.environ.get("MEMEBEASTS_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)
