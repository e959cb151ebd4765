"""Checks a report's evidence against Midnight's indexer."""

from offchain.chain.game.seasons import Report
from offchain.services.midnight.indexer import MidnightIndexer


def fault_in(report: Report, indexer: MidnightIndexer) -> str | None:
    """Why the indexer does not confirm the report, or None if it does.

    An indexer that fails, or a state that cannot be read, raises: neither is the reporter's fault.
    """
    claimed = report.evidence
    if claimed.contract_address != indexer.address:
        return f"it cites another contract, {claimed.contract_address.hex()}"
    found = indexer.after(claimed.transaction_hash)
    if found is None or found.evidence.transaction_hash != claimed.transaction_hash:
        return f"the indexer knows no transaction {claimed.transaction_hash.hex()} of the contract"
    if found.counter != report.counter:
        return f"that transaction left the counter at {found.counter}"
    if found.evidence != claimed:
        block = f"{found.evidence.block_height} ({found.evidence.block_hash.hex()})"
        return f"that transaction is in block {block}"
    return None
