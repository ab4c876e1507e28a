"""The server's state: its settings, its predictor and its open documents."""

import logging
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from foreword import __version__
from foreword.errors import ForewordError
from foreword.languages.bundle import get_file_stamps
from foreword.session.predictor import Predictor
from foreword.text.positions import PositionEncoding
from foreword_ls.clients import Client
from foreword_ls.documents import OpenDocument
from foreword_ls.indexer import BackgroundIndexer
from foreword_ls.message_reader import MessageReader
from foreword_ls.protocol import ForewordProtocol
from foreword_ls.renames import RenameTracker
from foreword_ls.settings import Settings, parse_settings
from foreword_ls.status import StatusReporter
from foreword_ls.uris import get_file_path

_NEURAL_POLL_INTERVAL_SECONDS = 1.0


class ForewordServer(LanguageServer):
    protocol: ForewordProtocol

    def __init__(self) -> None:
        super().__init__("foreword", __version__, types.TextDocumentSyncKind.Incremental, protocol_cls=ForewordProtocol)
        self.settings = Settings()
        self.client = Client()
        self.initialization_options: dict[str, Any] = {}
        self.encoding = PositionEncoding.UTF16
        self.documents: dict[str, OpenDocument] = {}
        self.indexer = BackgroundIndexer(self.protocol, self.report_server_error, self._unload_idle_languages)
        self.root_uri: str | None = None  # set only if the editor sends no workspace folders
        self.rename_tracker = RenameTracker()
        self.status_reporter = StatusReporter(self.protocol)
        self._reader: MessageReader | None = None
        self._predictor: Predictor | None = None
        self._model_stamps: list[object] = []  # one for each model that is given by path
        self._next_neural_poll_time = 0.0
        self._settings_warnings: list[str] = []

    @property
    def predictor(self) -> Predictor:
        if not self._predictor:
            raise JsonRpcException("The server is not initialized", types.ErrorCodes.ServerNotInitialized)
        return self._predictor

    @property
    def workspace_folders(self) -> list[Path]:
        # pygls has unquoted the keys of `folders`, so a "#", "?" or "%" in one would be misparsed.
        uris = filter(None, [self.root_uri, *(entry.uri for entry in self.workspace.folders.values())])
        return list(filter(None, map(get_file_path, uris)))

    @property
    def shows_ghost_text(self) -> bool:
        return self.settings.display == "ghost" and self.client.shows_ghost_text

    def serve_messages(self, input_descriptor: int, output: BinaryIO) -> None:
        """Handle messages in order, on this thread, until the input closes. pygls's default loop is slower."""
        # pygls logs the bodies of messages, which contain the user's text.
        logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)
        reader = self._reader = MessageReader(input_descriptor)
        self.protocol.set_writer(StdoutWriter(output))
        try:
            with suppress(OSError, KeyboardInterrupt):
                for message in reader:
                    try:
                        self.protocol.dispatch_message(message, reader.is_cancelled(message.get("id")))
                    except Exception as error:
                        self.report_server_error(error, JsonRpcException)
        finally:
            if self._predictor:
                self._predictor.close()

    def update_settings(self, section: dict[str, Any]) -> None:
        """Apply `section` on top of the initialization options, and show each new warning once."""
        self.settings, warnings = parse_settings(self.initialization_options | section)
        for warning in warnings:
            if warning not in self._settings_warnings:
                self.show_warning(warning)
        self._settings_warnings = warnings
        self.apply_settings()

    def reload_changed_models(self) -> None:
        """Apply the settings again if a model's file was created, replaced or deleted."""
        predictor = self.predictor
        has_changed_store = self._model_stamps and get_file_stamps(predictor.config.models) != self._model_stamps
        if has_changed_store or (predictor.config.neural and self._poll_neural_model()):
            self.apply_settings()

    def _poll_neural_model(self) -> bool:
        """Return whether the neural model's files have changed. The check is rate-limited, to spare keystrokes."""
        if (now := time.monotonic()) < self._next_neural_poll_time:
            return False
        self._next_neural_poll_time = now + _NEURAL_POLL_INTERVAL_SECONDS
        return self.predictor.neural.is_outdated

    def _unload_idle_languages(self) -> None:
        if self._predictor:
            self._predictor.unload_idle_languages()

    def show_warning(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"Foreword: {message}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        if isinstance(error, ForewordError):
            self.show_warning(str(error))
            return
        # An exception's own message may quote the document, so only its type and traceback are logged.
        stack_trace = "".join(traceback.format_tb(error.__traceback__))
        print(f"A message failed with {type(error).__name__}:\n{stack_trace}", file=sys.stderr, flush=True)

    def apply_settings(self) -> None:
        config = self.settings.to_config(self.workspace_folders)
        old_stamps, self._model_stamps = self._model_stamps, get_file_stamps(config.models)
        if self._predictor:
            self._predictor.configure(config, reopen_models=self._model_stamps != old_stamps)
        else:
            self._predictor = Predictor(
                **vars(config),
                on_problem=self.show_warning,
                on_neural_status=self.status_reporter.update_neural,
                on_workspace_status=self.status_reporter.update_workspace,
                is_superseded=lambda: self._reader is not None and self._reader.has_pending_input(),
            )
