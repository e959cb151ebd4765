"""The public chains that the game knows by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KnownChain:
    id: int
    name: str
    choice: str  # For --network.


KNOWN_CHAINS = {
    chain.id: chain
    for chain in (
        KnownChain(1, "Ethereum mainnet", "ethereum:mainnet"),
        KnownChain(10, "OP mainnet", "optimism:mainnet"),
        KnownChain(8453, "Base mainnet", "base:mainnet"),
        KnownChain(84532, "Base Sepolia", "base:sepolia"),
        KnownChain(560048, "Hoodi", "ethereum:hoodi"),
        KnownChain(11155111, "Sepolia", "ethereum:sepolia"),
        KnownChain(11155420, "OP Sepolia", "optimism:sepolia"),
    )
}
HOODI = KNOWN_CHAINS[560048]
