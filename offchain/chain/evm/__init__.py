"""Any EVM chain: JSON-RPC, ABI, accounts, gas, sending and Ape. It knows no game."""
