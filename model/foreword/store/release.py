"""Asking other processes to close a file, through a request file. Windows cannot rename a file that is open."""

import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_POLL_INTERVAL_SECONDS = 0.25
_RETRY_INTERVAL_SECONDS = 0.05
# Long enough for a busy editor to respond. Other programs never do.
_RELEASE_TIMEOUT_SECONDS = 5
_ERROR_SHARING_VIOLATION = 32


def retry_until_released[Result](path: Path, action: Callable[[], Result]) -> Result:
    """Return `action()`. While it raises a sharing violation, request the release of `path` and retry."""
    deadline = time.monotonic() + _RELEASE_TIMEOUT_SECONDS
    try:
        while True:
            try:
                return action()
            except PermissionError as error:
                if getattr(error, "winerror", None) != _ERROR_SHARING_VIOLATION or time.monotonic() > deadline:
                    raise
            _get_request_path(path).touch()
            time.sleep(_RETRY_INTERVAL_SECONDS)
    finally:
        with suppress(OSError):
            _get_request_path(path).unlink()


def release_on_request(path: Path, release: Callable[[], None], closed: threading.Event) -> None:
    """Call the bound method `release` if `path` is requested before `closed` is set. It is referenced weakly."""
    method = weakref.WeakMethod(release)
    stale_request_time = _read_request_time(path)  # left by a process that was killed

    def poll_for_request() -> None:
        while not closed.wait(_POLL_INTERVAL_SECONDS) and method():
            if _read_request_time(path) not in (None, stale_request_time) and (bound_method := method()):
                bound_method()

    threading.Thread(target=poll_for_request, name="foreword-release", daemon=True).start()


def _get_request_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.release")


def _read_request_time(path: Path) -> int | None:
    try:
        return _get_request_path(path).stat().st_mtime_ns
    except OSError:
        return None
