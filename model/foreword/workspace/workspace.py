"""The directories that are open in an editor. Each provides suggestions only for its own documents."""

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from foreword.errors import ForewordError
from foreword.text.document import Document
from foreword.workspace.status import WorkspaceStatus
from foreword.workspace.worker import WorkspaceWorker

if TYPE_CHECKING:
    from foreword.workspace.view import WorkspaceView


class Workspace:
    """Use it from one thread. A directory is first indexed when one of its documents is opened."""

    def __init__(self, on_error: Callable[[ForewordError], None], on_status: Callable[[dict[Path, str]], None]) -> None:
        """`on_status` receives the directories that are skipped entirely, with the reasons. Any thread may call it."""
        self._on_error = on_error
        self._status = WorkspaceStatus(on_status)
        self._directories: list[Path] = []
        self._exclude: Collection[str] = ()
        self._workers: dict[Path, WorkspaceWorker] = {}
        self._buffers: WeakValueDictionary[Path, Document[Any]] = WeakValueDictionary()
        self._unsynced_paths: set[Path] = set()  # of the buffers with edits that their worker has not received
        self._untitled_path: Path | None = None  # the substitute path of every document that has none
        self._active_path: Path | None = None
        self._active_worker: WorkspaceWorker | None = None
        self._active_view: WorkspaceView | None = None

    def configure(self, directories: Collection[Path], exclude: Collection[str]) -> None:
        """A directory's index is discarded immediately if the directory is removed, or if `exclude` changes."""
        # Deepest first, so that a document belongs to the innermost of nested directories.
        directories = sorted(map(normalize_path, directories), key=lambda directory: -len(directory.parts))
        if (directories, exclude) == (self._directories, self._exclude):
            return
        for directory in list(self._workers):
            if directory not in directories or exclude != self._exclude:
                self._workers.pop(directory).close()
        self._directories, self._exclude = directories, exclude
        self._status.reset_directories(directories, exclude)
        for directory in directories:
            if directory not in self._workers:
                on_skip_reason = partial(self._status.set_reason, directory, exclude)
                self._workers[directory] = WorkspaceWorker(directory, exclude, self._on_error, on_skip_reason)
        # A hidden name cannot collide with an indexed file. With several directories, the choice would be ambiguous.
        self._untitled_path = directories[0] / ".untitled" if len(directories) == 1 else None
        self._active_path = self._active_worker = self._active_view = None
        for path in list(self._buffers):
            self._sync_buffer(path)

    def open_document(self, path: Path | None, buffer: Document[Any]) -> None:
        """Index `buffer` in place of its file. Without a `path` it is not indexed, but it can use a sole directory."""
        if path:
            self._buffers[path] = buffer
            self._sync_buffer(path)
        else:
            self._start_worker(self._untitled_path)

    def mark_edited(self, path: Path) -> None:
        """A document's view excludes its own file, so the new text is indexed only once another one is activated."""
        self._unsynced_paths.add(path)

    def close_document(self, path: Path) -> None:
        self._buffers.pop(path, None)
        self._sync_buffer(path)

    def activate_document(self, path: Path | None) -> WorkspaceView | None:
        """Prepare for a request in the document at `path`, and return the view of its directory's other files.

        This makes the workers yield to typing, and sends them the edits of all other buffers. The result is the same
        object until the index or the active document changes. It is None outside the workspace, or before indexing.
        """
        for worker in self._workers.values():
            worker.record_keystroke()
        path = path or self._untitled_path
        # Comparing paths by value is slow, and the caller usually passes the same object.
        if path is not self._active_path and path != self._active_path:
            self._active_path, self._active_worker, self._active_view = path, self._start_worker(path), None
        if len(self._unsynced_paths) > (path in self._unsynced_paths):
            for other_path in self._unsynced_paths - {path}:
                self._sync_buffer(other_path)
        if not path or not self._active_worker or not (snapshot := self._active_worker.snapshot):
            return None
        if not self._active_view or self._active_view.snapshot is not snapshot:
            # Start-up cost: the worker's thread imports the index, after the first suggestion.
            from foreword.workspace.view import WorkspaceView

            self._active_view = WorkspaceView(snapshot, path, self._active_worker.list_entries)
            self._active_worker.active_document = path
        return self._active_view

    def wait(self) -> None:
        """Block until the directories of the open documents are indexed in their current state."""
        for path in list(self._unsynced_paths):
            self._sync_buffer(path)
        for worker in self._workers.values():
            worker.wait_until_indexed()

    def close(self) -> None:
        self.configure((), ())

    def _sync_buffer(self, path: Path) -> None:
        self._unsynced_paths.discard(path)
        if worker := self._start_worker(path):
            worker.set_buffer(path, buffer.text if (buffer := self._buffers.get(path)) else None)

    def _start_worker(self, path: Path | None) -> WorkspaceWorker | None:
        """Start indexing the directory that contains `path`, and return its worker. Return None if there is none."""
        if not path:
            return None
        directory = next((directory for directory in self._directories if directory in path.parents), None)
        if not directory:
            return None
        self._workers[directory].start_indexing(path)
        return self._workers[directory]


def normalize_path(path: str | Path) -> Path:
    """Return the absolute path that identifies a document. Links are not resolved, since `exclude` may match them."""
    return Path(os.path.normpath(Path(os.path.expanduser(path)).absolute()))
