"""The thread that indexes a workspace directory and tracks its changes, yielding to keystrokes."""

import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from foreword.errors import ForewordError

if TYPE_CHECKING:
    from foreword.workspace.file_tree import FileTree
    from foreword.workspace.index import IndexSnapshot
    from foreword.workspace.index_updater import IndexUpdater

# All in seconds. The first suggestion has priority, and an editor may still be sending its settings.
_START_DELAY = 0.25
# The thread releases the interpreter lock after each time slice, and sleeps if a keystroke is recent.
_TIME_SLICE = 0.0001
_TYPING_TIMEOUT, _TYPING_SLEEP_TIME = 0.02, 0.004
# Between reads of the pending notifications, and between reloads of the ignore rules that lie outside the tree.
_EVENT_INTERVAL, _RULES_INTERVAL = 0.25, 2.0
# Without a keystroke for this long, the thread sleeps until the next one.
_IDLE_TIMEOUT = 600


class _ClosedError(Exception):
    pass


class WorkspaceWorker:
    """Until `start_indexing` is called, it only reports whether the directory is skipped."""

    def __init__(
        self,
        root: Path,
        exclude: Collection[str],
        on_error: Callable[[ForewordError], None],
        on_skip_reason: Callable[[str | None], None],
    ) -> None:
        self.active_document: Path | None = None  # its neighbours have priority if the files exceed the limits
        self._root, self._exclude = root, exclude
        self._on_error, self._on_skip_reason = on_error, on_skip_reason
        self._updater: IndexUpdater | None = None
        self._buffers: dict[Path, str] = {}
        self._keystroke_time = self._slice_start = time.monotonic()
        self._next_rules_time = 0.0
        self._condition = threading.Condition()
        self._request_count = self._served_count = 0
        self._is_closed = self._is_awaited = False
        threading.Thread(target=self._run, name="foreword-workspace", daemon=True).start()

    @property
    def snapshot(self) -> IndexSnapshot | None:
        """The latest published state of the index, which may not have every file yet."""
        return updater.index.snapshot if (updater := self._updater) and not self._is_closed else None

    def list_entries(self, directory: str, prefix: str) -> list[str]:
        """See `FileTree.list_entries`."""
        return updater.tree.list_entries(directory, prefix) if (updater := self._updater) else []

    def start_indexing(self, document: Path) -> None:
        if self.active_document is None:
            self.active_document = document
            self._request_update()

    def record_keystroke(self) -> None:
        previous_time, self._keystroke_time = self._keystroke_time, time.monotonic()
        if self._keystroke_time - previous_time > _IDLE_TIMEOUT:
            self._request_update()

    def set_buffer(self, path: Path, text: str | None) -> None:
        """Index `text` in place of the file at `path`. If `text` is None, index the file again."""
        with self._condition:
            if text is None:
                self._buffers.pop(path, None)
            else:
                self._buffers[path] = text
            self._request_update()

    def wait_until_indexed(self) -> None:
        """Block until the directory is indexed in its current state. This walks it again, since notifications lag."""
        if self.active_document is None:
            return
        with self._condition:
            self._is_awaited = True
            self._request_update()
            self._condition.wait_for(lambda: self._is_closed or self._served_count == self._request_count)
            self._is_awaited = False

    def close(self) -> None:
        with self._condition:
            self._is_closed, self._updater = True, None
            self._condition.notify_all()

    def _request_update(self) -> None:
        with self._condition:
            self._request_count += 1
            self._condition.notify_all()

    def _run(self) -> None:
        try:
            self._wait_for_start()
            # Start-up cost: this thread imports the walker, watchfiles and the index after the first suggestion.
            from foreword.workspace.file_tree import FileTree

            tree = FileTree(self._root, self._exclude, self._yield_to_keystrokes)
            if self.active_document is None:
                self._report_until_opened(tree)
                self._wait_for_start()
            self._track_changes(tree)
        except _ClosedError:
            pass
        except Exception as error:
            # The exception's own message may quote a file.
            message = f"Reading {self._root} failed with {type(error).__name__}. Its files are not used."
            self._on_error(ForewordError(message))
        finally:
            self.close()

    def _wait_for_start(self) -> None:
        with self._condition:
            self._condition.wait_for(lambda: self._is_awaited or self._is_closed, _START_DELAY)
        self._yield_to_keystrokes()

    def _report_until_opened(self, tree: FileTree) -> None:
        while True:
            with self._condition:
                if self.active_document:
                    return
                request_count = self._request_count
            self._reload_rules(tree)
            self._finish_requests(request_count, _RULES_INTERVAL)

    def _track_changes(self, tree: FileTree) -> None:
        from foreword.workspace.change_tracker import ChangeTracker
        from foreword.workspace.index_updater import IndexUpdater

        self._updater = updater = IndexUpdater(tree, self._yield_to_keystrokes)
        indexed_state = None
        with closing(ChangeTracker(tree)) as tracker:
            while document := self.active_document:
                with self._condition:
                    request_count, buffers = self._request_count, self._buffers.copy()
                    needs_walk = self._is_awaited and request_count > self._served_count
                if needs_walk or time.monotonic() >= self._next_rules_time:
                    self._reload_rules(tree)
                if needs_walk:
                    tree.clear()
                else:
                    tracker.update_tree()
                tree.scan_if_empty()
                if (state := (request_count, tree.revision, document)) != indexed_state:
                    updater.update_index(buffers, document)
                    indexed_state = state
                self._finish_requests(request_count, _EVENT_INTERVAL)

    def _reload_rules(self, tree: FileTree) -> None:
        tree.load_root_policy()
        self._on_skip_reason(tree.skip_reason)
        self._next_rules_time = time.monotonic() + _RULES_INTERVAL

    def _finish_requests(self, request_count: int, timeout: float) -> None:
        """Mark the first `request_count` requests as served, and wait for the next one or for `timeout`."""
        with self._condition:
            self._served_count = request_count
            self._condition.notify_all()
            is_idle = time.monotonic() - self._keystroke_time > _IDLE_TIMEOUT
            self._condition.wait_for(
                lambda: self._is_closed or self._request_count > request_count, None if is_idle else timeout
            )
        self._yield_to_keystrokes()

    def _yield_to_keystrokes(self) -> None:
        """Sleeping releases the interpreter lock, for which a keystroke would otherwise wait up to 5 ms."""
        if self._is_closed:
            raise _ClosedError
        if not self._is_awaited and (now := time.monotonic()) - self._slice_start > _TIME_SLICE:
            time.sleep(_TYPING_SLEEP_TIME if now - self._keystroke_time < _TYPING_TIMEOUT else 0)
            self._slice_start = time.monotonic()
