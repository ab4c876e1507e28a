"""File system notifications, through watchfiles."""

import os
import sys
from collections.abc import Collection, Iterable
from itertools import batched

import watchfiles

# inotify watches single directories, so only those that the policy allows are given to it. macOS and Windows watch a
# tree with one handle, and on Windows a handle on a subdirectory would prevent renaming its parent.
_IS_RECURSIVE = sys.platform != "linux"
# watchfiles holds the interpreter lock while it adds watches, and cannot add any to a running watcher. Each group costs
# one inotify instance.
_MAX_GROUP_SIZE = 2000


class WatchError(Exception):
    """Notifications have stopped or cannot start, for example at an inotify limit. Events may have been lost."""


class _WatchGroup:
    def __init__(self, directories: Iterable[str]) -> None:
        self.directories = set(directories)
        # With these timeouts, `next` returns within milliseconds. Events accumulate in a native thread between calls.
        self._batches = watchfiles.watch(
            *self.directories,
            watch_filter=None,
            debounce=1,
            step=2,
            rust_timeout=1,
            yield_on_timeout=True,
            recursive=_IS_RECURSIVE,
            force_polling=False,
            ignore_permission_denied=False,  # True would also hide an exhausted limit
            debug=False,
        )

    def read_events(self) -> set[tuple[str, bool]]:
        """The first call starts the watches."""
        try:
            return {(path, change != watchfiles.Change.modified) for change, path in next(self._batches)}
        except (OSError, RuntimeError) as error:
            raise WatchError from error

    def close(self) -> None:
        self._batches.close()


class DirectoryWatcher:
    """Use it from one thread. After a WatchError, call `close` before `update_directories`."""

    def __init__(self, root: str) -> None:
        self._root, self._real_root = root, os.path.realpath(root)
        self._groups: list[_WatchGroup] = []
        self._events: set[tuple[str, bool]] = set()

    def update_directories(self, directories: Collection[str], added: set[str]) -> None:
        """Watch `directories`. Those in `added` are new, or may have been replaced, and get a new watch."""
        if _IS_RECURSIVE:
            added = added & {self._root}
        # watchfiles accepts only valid Unicode. Other directories are left to polling.
        added = {path for path in added if path.encode(errors="replace").decode() == path}
        if added and self._groups and len(self._groups[-1].directories) < _MAX_GROUP_SIZE // 4:
            added |= self._groups[-1].directories.intersection(directories)
        for group in self._groups:
            group.directories = group.directories.intersection(directories) - added
        for paths in batched(added, _MAX_GROUP_SIZE, strict=False):
            self._groups.append(_WatchGroup(paths))
            self._events |= self._groups[-1].read_events()
        for group in [group for group in self._groups if not group.directories]:
            self._events |= group.read_events()
            self._groups.remove(group)
            group.close()

    def read_events(self) -> set[tuple[str, bool]]:
        """Return each path that has changed since the last call, and whether it was created, deleted or renamed."""
        events, self._events = self._events, set()
        events.update(*(group.read_events() for group in self._groups))
        return {(self._restore_spelling(path), is_replaced) for path, is_replaced in events}

    def close(self) -> None:
        while self._groups:
            self._groups.pop().close()

    def _restore_spelling(self, path: str) -> str:
        """macOS reports paths with their links resolved."""
        is_resolved = path.startswith(self._real_root + os.sep) and not path.startswith(self._root + os.sep)
        return self._root + path.removeprefix(self._real_root) if is_resolved else path
