"""A database of the game, built from events alone. It can be deleted at any time."""
