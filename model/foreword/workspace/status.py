"""The workspace directories that are skipped entirely, and the reasons."""

import threading
from collections.abc import Callable, Collection
from pathlib import Path


class WorkspaceStatus:
    """Passes the skipped directories and their reasons to `on_change`. Any thread may call its methods."""

    def __init__(self, on_change: Callable[[dict[Path, str]], None]) -> None:
        self._on_change = on_change
        self._lock = threading.Lock()
        self._exclude: Collection[str] = ()
        self._reasons: dict[Path, str | None] = {}

    def reset_directories(self, directories: Collection[Path], exclude: Collection[str]) -> None:
        """Apply the rules that need only the path. Git's rules take longer to load, so the workers report those."""
        # Start-up cost: a predictor without a workspace does not need these patterns compiled.
        from foreword.privacy.paths import check_home_directory, check_private_directory

        with self._lock:
            previous = self._reasons if exclude == self._exclude else {}
            self._exclude = exclude
            self._reasons = {
                path: previous.get(path) or check_private_directory(path, exclude) or check_home_directory(path)
                for path in directories
            }
            self._publish_reasons()

    def set_reason(self, directory: Path, exclude: Collection[str], reason: str | None) -> None:
        """Do nothing if `directory` or `exclude` is from an earlier configuration."""
        with self._lock:
            if exclude == self._exclude and self._reasons.get(directory, reason) != reason:
                self._reasons[directory] = reason
                self._publish_reasons()

    def _publish_reasons(self) -> None:
        self._on_change({path: reason for path, reason in self._reasons.items() if reason})
