"""Making a game, recording it, joining it and checking it."""
