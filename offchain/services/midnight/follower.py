"""The reporter: copies Midnight's counter to the game.

It stores nothing. Each poll compares the two chains afresh, so a restart needs no recovery.
"""

import time
from collections.abc import Callable
from typing import NoReturn

from offchain.chain.client import Client
from offchain.chain.evm.accounts import AccountChoice
from offchain.chain.evm.node import TimedOutError
from offchain.chain.evm.refusals import RefusedError
from offchain.chain.evm.rpc import RpcError, UnreachableError
from offchain.chain.game.seasons import Report
from offchain.errors import GameError
from offchain.services.midnight.indexer import IndexerError, MidnightIndexer
from offchain.services.midnight.state import StateError

MAX_BACKOFF = 60.0  # Seconds. Failures never stretch the pause beyond this.

_PASSING = (IndexerError, StateError, UnreachableError, RpcError, TimedOutError)


class Follower:
    def __init__(
        self,
        client: Client,
        account: AccountChoice,
        indexer: MidnightIndexer,
        *,
        allow_lower: bool = False,
    ) -> None:
        """A lagging indexer looks just like a false report, so lowering has to be asked for."""
        self._chain = client.chain
        self._seasons = client.seasons
        self._account = client.account(account)
        self._address = str(self._account.address)
        self._indexer = indexer
        self._allow_lower = allow_lower

    def poll(self) -> Report | None:
        """Reports Midnight's latest value, unless the game already has it."""
        reporter = self._seasons.reporter()
        if reporter.address != self._address:
            raise GameError(
                f"The reporter is {reporter.address}, not {self._address}. Use its --account, or "
                "have the host run `memebeasts season reporter ADDRESS`."
            )
        # A run that was killed may have left its report waiting to be mined.
        self._chain.wait_for_sent(self._address)
        current = self._seasons.current().counter
        reading = self._indexer.latest()
        if reading.counter < current and not (reporter.may_lower and self._allow_lower):
            remedy = "pass" if reporter.may_lower else "have the host name a reporter, then pass"
            raise IndexerError(
                f"Midnight's counter is {reading.counter}, below the game's {current}. Let the "
                f"indexer catch up or, if {current} is false, {remedy} --allow-lower."
            )
        report = None
        if reading.counter != current:
            try:
                report = self._seasons.report(self._account, reading.counter, reading.evidence)
            except RefusedError as refusal:
                if refusal.name != "StaleReport":  # If stale, another follower got there first.
                    raise
        self._allow_lower = False  # The chains agree, so from here on lower means lagging.
        return report

    def run(
        self,
        interval: float,
        *,
        on_report: Callable[[Report], None],
        on_note: Callable[[str], None],
        sleep: Callable[[float], None] = time.sleep,
    ) -> NoReturn:
        """Polls for ever, through any trouble that may pass. Says each trouble once in a row."""
        trouble, pause = None, interval
        while True:
            try:
                report = self.poll()
            except _PASSING as error:
                if str(error) != trouble:
                    on_note(f"{error} Still polling.")
                trouble, pause = str(error), max(interval, min(2 * pause, MAX_BACKOFF))
            else:
                if trouble:
                    on_note("Following again.")
                if report:
                    on_report(report)
                trouble, pause = None, interval
            sleep(pause)
