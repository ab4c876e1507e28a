"""The notification that reports the status of the neural model and the workspace. See docs/settings.md."""

import threading
from pathlib import Path

from pygls.protocol import LanguageServerProtocol

from foreword.neural.supervisor import NeuralStatus
from foreword_ls.message_reader import Json

_STATUS_METHOD = "foreword/status"


class StatusReporter:
    """Sends each change once, from any thread. LSP forbids notifications until `initialized` starts the reporting."""

    def __init__(self, protocol: LanguageServerProtocol) -> None:
        self._protocol = protocol
        self._lock = threading.Lock()
        self._params: Json = {"neural": NeuralStatus()._asdict(), "workspace": {"skipped": []}}
        self._is_started = False

    def start_reporting(self) -> None:
        with self._lock:
            self._is_started = True
            self._protocol.notify(_STATUS_METHOD, self._params)

    def update_neural(self, status: NeuralStatus) -> None:
        self._update_section("neural", status._asdict())

    def update_workspace(self, skipped: dict[Path, str]) -> None:
        entries = [{"path": str(path), "reason": reason} for path, reason in skipped.items()]
        self._update_section("workspace", {"skipped": entries})

    def _update_section(self, name: str, value: Json) -> None:
        with self._lock:
            has_changed, self._params[name] = value != self._params[name], value
            if has_changed and self._is_started:
                self._protocol.notify(_STATUS_METHOD, self._params)
