"""The game's features. A module here with a `FEATURE` is one: see `feature.py`."""
