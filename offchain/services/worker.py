"""A background thread that repeats one step, and keeps going when the step fails."""

import logging
import threading
from collections.abc import Callable
from types import TracebackType

from offchain.errors import GameError

_log = logging.getLogger(__name__)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 10.0  # After a failure.


class Worker:
    """Runs while it is entered. `step` returns True if there is more to do at once."""

    def __init__(
        self, name: str, step: Callable[[], bool], interval: float | Callable[[], float]
    ) -> None:
        self.name = name
        self.problem: str | None = None  # Why the last step failed, if it did.
        self.failure: Exception | None = None
        self._step = step
        self._interval = interval if callable(interval) else lambda: interval
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def __enter__(self) -> "Worker":
        self._thread.start()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._stopping.set()
        self.wake()
        self._thread.join()

    def wake(self) -> None:
        self._woken.set()

    def _run(self) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                more = self._step()
            except Exception as error:
                self._report(error)
                pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
                self._stopping.wait(pause)
            else:
                self.problem, self.failure, pause = None, None, _FIRST_PAUSE_SECONDS
                if not more and not self._stopping.is_set():
                    self._woken.wait(self._interval())

    def _report(self, error: Exception) -> None:
        expected = isinstance(error, GameError)
        problem = str(error) if expected else f"Unexpected {type(error).__name__}."
        if problem != self.problem:
            _log.warning("%s: %s", self.name, problem, exc_info=not expected)
        self.problem, self.failure = problem, error
