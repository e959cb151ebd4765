"""The bytes of deployed code in every contract that the package ships."""

from bench.gas.figure import Figure
from offchain.chain.releases.checkout import all_artifacts

MAX_CODE_BYTES = 24_576  # EIP-170


def measure() -> list[Figure]:
    return [
        Figure(f"{artifact.name}, bytes", len(artifact.runtime), MAX_CODE_BYTES)
        for artifact in all_artifacts()
    ]
