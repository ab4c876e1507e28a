"""Starts and stops the worker process to match the `neural` setting and the model files, and reports its status."""

import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from foreword.errors import ForewordError
from foreword.neural.installation import get_model_directory, require_model

if TYPE_CHECKING:
    from foreword.neural.client import NeuralModel
    from foreword.neural.messages import VocabularyWord

NeuralSetting = bool | Literal["auto"]


class NeuralStatus(NamedTuple):
    state: Literal["off", "loading", "on", "failed"] = "off"
    reason: str | None = None
    size: str | None = None


class NeuralSupervisor:
    """`on_status` is called whenever the status may have changed. Calls are ordered, but may be on any thread."""

    def __init__(self, on_status: Callable[[NeuralStatus], None]) -> None:
        self.model: NeuralModel | None = None
        self._on_status = on_status
        self._report_lock = threading.Lock()
        self._idle_status = NeuralStatus()
        self._directory = get_model_directory()
        self._stamp: object = None

    @property
    def status(self) -> NeuralStatus:
        if model := self.model:
            return NeuralStatus(model.state, str(model.error) if model.error else None, model.manifest.size)
        return self._idle_status

    @property
    def is_outdated(self) -> bool:
        """Whether the model has been downloaded, replaced or deleted since `apply_setting`."""
        return self._read_stamp() != self._stamp

    def apply_setting(self, setting: NeuralSetting, get_vocabulary: Callable[[], Iterable[VocabularyWord]]) -> None:
        """Start or stop the model according to `setting`. A failed model is restarted."""
        if not setting or self.is_outdated or self.status.state == "failed":
            self.close()
        self._stamp, self._idle_status = self._read_stamp(), NeuralStatus()
        if setting and not self.model:
            self._start_model(setting, get_vocabulary)
        self._report_status()

    def close(self) -> None:
        model, self.model = self.model, None
        if model:
            model.close()

    def _start_model(self, setting: NeuralSetting, get_vocabulary: Callable[[], Iterable[VocabularyWord]]) -> None:
        try:
            directory = require_model()
        except ForewordError as error:
            self._idle_status = NeuralStatus("off" if setting == "auto" else "failed", str(error))
            return
        # Deferred: the client's imports slow start-up, and are needed only if a model is installed.
        from foreword.neural.client import NeuralModel

        try:
            self.model = NeuralModel(directory, get_vocabulary, self._report_status)
        except ForewordError as error:
            self._idle_status = NeuralStatus("failed", str(error))

    def _report_status(self) -> None:
        with self._report_lock:
            self._on_status(self.status)

    def _read_stamp(self) -> object:
        try:
            status = self._directory.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
