"""Keeping a file tree up to date: by notifications, and by polling where those fail."""

import os
import time
from typing import NamedTuple

from foreword.workspace.file_tree import FileTree
from foreword.workspace.watcher import DirectoryWatcher, WatchError


class _PollSchedule(NamedTuple):
    min_interval: float  # in seconds
    cost_factor: float  # the interval is at least this many times the CPU time of the last poll


# Network file systems send no notifications of remote changes, and a full event queue drops some.
_WITH_NOTIFICATIONS = _PollSchedule(10.0, 500)
_WITHOUT_NOTIFICATIONS = _PollSchedule(1.0, 50)
# In seconds. The delay doubles with each consecutive failure.
_MIN_RETRY_DELAY, _MAX_RETRY_DELAY = 1.0, 600.0


class ChangeTracker:
    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._watcher: DirectoryWatcher | None = None
        self._retry_time, self._retry_delay = 0.0, _MIN_RETRY_DELAY
        self._poll_time, self._poll_cost = time.monotonic(), 0.0

    def update_tree(self) -> None:
        try:
            self._apply_notifications()
        except WatchError:
            self.close()
            self._retry_time = time.monotonic() + self._retry_delay
            self._retry_delay = min(2 * self._retry_delay, _MAX_RETRY_DELAY)
        schedule = _WITH_NOTIFICATIONS if self._watcher else _WITHOUT_NOTIFICATIONS
        if time.monotonic() - self._poll_time >= max(schedule.min_interval, schedule.cost_factor * self._poll_cost):
            start = time.thread_time()
            self._tree.poll_directories(self._tree.directories)
            self._poll_time, self._poll_cost = time.monotonic(), time.thread_time() - start

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _apply_notifications(self) -> None:
        added = self._tree.take_added_directories()
        if not self._watcher:
            if time.monotonic() < self._retry_time:
                return
            self._watcher, added = DirectoryWatcher(str(self._tree.root)), set(self._tree.directories)
        if added or not self._tree.directories:
            # Watching a directory that was deleted or renamed since its listing would fail.
            self._watcher.update_directories(self._tree.directories, set(filter(os.path.isdir, added)))
            self._retry_delay = _MIN_RETRY_DELAY
            # A change between the listing of a directory and the start of its watch has no event.
            self._tree.poll_directories(added)
        self._tree.apply_events(self._watcher.read_events())
