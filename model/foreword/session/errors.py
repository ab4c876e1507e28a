"""Reporting the errors that prediction survives."""

import threading
import warnings
from collections.abc import Callable

from foreword.errors import ForewordError


class ErrorReporter:
    """Passes each distinct message once to `callback`, or else to `warnings.warn`. Any thread may use it."""

    def __init__(self, callback: Callable[[str], None] | None) -> None:
        self.callback = callback
        self._reported: set[str] = set()
        self._lock = threading.Lock()

    def report_once(self, error: ForewordError) -> None:
        with self._lock:
            is_new = str(error) not in self._reported
            self._reported.add(str(error))
        if is_new and self.callback:
            self.callback(str(error))
        elif is_new:
            warnings.warn(str(error), RuntimeWarning, stacklevel=2)

    def report_or_raise(self, error: ForewordError) -> None:
        """For an error that must not pass as a mere warning."""
        if not self.callback:
            raise error
        self.report_once(error)

    def clear_history(self) -> None:
        with self._lock:
            self._reported.clear()
