"""Long-running helpers around the chain. The game works without any of them."""
