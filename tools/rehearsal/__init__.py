"""Stand-ins for a public testnet: somebody else's node, behind a hosted RPC's habits."""
