"""Detecting with one `stat` call that a file is unchanged. Asking SQLite takes a lock, and eight system calls."""

import os
import time
from pathlib import Path

from foreword.store.personal import FileIdentity

# Two writes within one tick of the file system's clock get the same time. FAT has the longest tick.
_TICK_SECONDS, _COARSE_TICK_SECONDS = 0.05, 2.5


class FileChangeDetector:
    """Whenever `has_changed` returns true, read the file, and call `confirm_status` if that succeeds."""

    def __init__(self, path: Path) -> None:
        self._path = os.fspath(path)
        self._status: tuple[int, int, int, int] | None = None  # None if there is no file
        self._tick_end = 0.0  # by `time.monotonic()`; any later write changes the status
        self._is_tick_over = False  # at the last `has_changed`
        self._is_confirmed = False

    @property
    def file_identity(self) -> FileIdentity | None:
        """The file's identity at the last `has_changed`."""
        return self._status[:2] if self._status else None

    def has_changed(self) -> bool:
        """Return false only if the file is the same as at the last confirmed read."""
        try:
            result = os.stat(self._path)  # noqa: PTH116 (it runs at every keystroke)
            status = result.st_dev, result.st_ino, result.st_size, result.st_mtime_ns
        except OSError:
            status = None
        if status != self._status:
            is_coarse = status and status[-1] % 1_000_000_000 == 0
            self._status, self._is_confirmed = status, False
            self._tick_end = time.monotonic() + (_COARSE_TICK_SECONDS if is_coarse else _TICK_SECONDS)
        if self._is_confirmed:
            return False
        self._is_tick_over = time.monotonic() > self._tick_end
        return True

    def confirm_status(self) -> None:
        self._is_confirmed = self._is_tick_over

    def reset(self) -> None:
        self._is_confirmed = False
