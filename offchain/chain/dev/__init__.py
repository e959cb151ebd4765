"""Development chains: anvil, the lasting local chain, and cards to test with."""
