"""Tracks a document across URIs. Save As, a first save or a language change closes it and opens another."""

import time
from collections import deque
from collections.abc import Mapping

from foreword.learning.state import LearningState
from foreword_ls.documents import OpenDocument
from foreword_ls.uris import get_save_path

# The didOpen directly follows the didClose, but a notebook sends one of each for every cell.
_RETENTION_SECONDS = 60
_MAX_CLOSED_DOCUMENT_COUNT = 500


class RenameTracker:
    def __init__(self) -> None:
        self._closed: deque[tuple[float, str, LearningState]] = deque(maxlen=_MAX_CLOSED_DOCUMENT_COUNT)

    def record_close(self, uri: str, document: OpenDocument) -> None:
        self._evict_expired()
        if document.is_learnable and (learning := document.draft.learning).has_unsaved_typing:
            learning.close()
            self._closed.append((time.monotonic(), uri, learning))

    def detect_rename(self, document: OpenDocument, documents: Mapping[str, OpenDocument]) -> None:
        """Give `document` the unsaved typing of an open or recently closed document with identical text.

        Call this after a didOpen or a bulk insertion.
        """
        self._evict_expired()
        candidates = [(uri, learning) for _, uri, learning in reversed(self._closed)]
        candidates += [(uri, other.draft.learning) for uri, other in documents.items() if other.is_learnable]
        for uri, other in candidates:
            if other.has_unsaved_typing and document.draft.learning.continue_from(other, get_save_path(uri)):
                return

    def _evict_expired(self) -> None:
        while self._closed and time.monotonic() - self._closed[0][0] > _RETENTION_SECONDS:
            self._closed.popleft()
