"""Shares one read of the chain among everybody who asks for the same thing."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

_FRESH_SECONDS = 2.0  # Deadlines pass without any event.
_MAX_ENTRIES = 512


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: bytes = b""
    made_at: float = float("-inf")


class Cache:
    def __init__(self) -> None:
        self._topics: dict[str, dict[object, _Entry]] = {}

    def get(self, topic: str, key: object, make: Callable[[], bytes]) -> bytes:
        entries = self._topics.setdefault(topic, {})
        if len(entries) > _MAX_ENTRIES:
            entries.clear()
        entry = entries.setdefault(key, _Entry())
        with entry.lock:
            if time.monotonic() - entry.made_at > _FRESH_SECONDS:
                entry.value, entry.made_at = make(), time.monotonic()
            return entry.value

    def forget(self, topics: Iterable[str]) -> None:
        for topic in topics:
            if topic == "everything":
                self._topics.clear()
            self._topics.pop(topic, None)
