"""When words were forgotten, by this process's monotonic clock. The wall clock may be wrong, or change."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from foreword.store.forgotten_words import ForgottenWords
from foreword.store.personal import LOCK_TIMEOUT_SECONDS
from foreword.store.personal_reader import read_forget_times

if TYPE_CHECKING:
    from foreword.store.personal_writer import PersonalWriter

_STARTUP_TIMEOUT_SECONDS = 0.1


class ForgetClock:
    """Monotonic times from an earlier boot are not comparable, so those stored before construction map to 0."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._local_times = dict.fromkeys(read_forget_times(store, _STARTUP_TIMEOUT_SECONDS), 0.0)

    def refresh_times(self) -> None:
        for stored_time in read_forget_times(self._store, LOCK_TIMEOUT_SECONDS):
            self._convert_time(stored_time)

    def get_times(self) -> list[float]:
        """Return the known times of the forget commands since this clock was created, in ascending order."""
        return sorted(filter(None, self._local_times.values()))

    def read_words(self, writer: PersonalWriter) -> ForgottenWords:
        """Return the words that were forgotten since this clock was created, with their times."""
        rows = writer.read_forgotten_digests()
        times = {digest: local_time for digest, stored in rows if (local_time := self._convert_time(stored))}
        return ForgottenWords(writer.digests, times)

    def _convert_time(self, stored_time: float) -> float:
        # Another computer that shares the store has another clock.
        return self._local_times.setdefault(stored_time, min(stored_time, time.monotonic()))
