"""Gasless play: `Relayer` accepts signed requests into the `Queue`, and `Sender` pays for them."""
