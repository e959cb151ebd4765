"""How the game looks in a terminal and in JSON."""
