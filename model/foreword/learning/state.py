"""The events that a draft reports to the learner: edits, offered suggestions and saves."""

import time
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from foreword.learning.edit_session import EditSession, SavedDocument
from foreword.learning.learner import Learner
from foreword.learning.snapshot import DocumentSnapshot
from foreword.learning.typed_spans import is_keystroke_sized
from foreword.learning.typing_history import Edit
from foreword.text.blocks import normalize_line_endings
from foreword.text.document import Change, Document

# Edits are sent to the learner's thread in batches of about this many characters. The small first batch warms it up.
_FIRST_BATCH_LENGTH = 20
_BATCH_LENGTH = 2000


class LearningState:
    """A keystroke is only appended to a list here. The learner's thread replays the edits."""

    def __init__(self, learner: Learner, document: Document[Any]) -> None:
        self._learner = learner
        self._document: Document[Any] | None = document  # None after `close`
        self._closed_text = ""
        self._session = EditSession()
        self._edits: list[Edit] = []
        self._remaining_batch_length = _FIRST_BATCH_LENGTH
        self._last_offer = ""
        self._shown_offers: list[str] = []
        self._is_reload = False
        self._has_typing = False
        self.has_unsaved_typing = False
        # While True, no edit counts as typed and no save is learned, as with a disabled learner.
        self.is_paused = False

    @property
    def _is_enabled(self) -> bool:
        return self._learner.enabled and not self.is_paused

    def record_offer(self, text: str) -> None:
        """Record a suggestion. If it is accepted it counts as typed, however long it is."""
        self._last_offer = text

    def record_shown(self, texts: Iterable[str]) -> None:
        """Record the suggestions on screen. Accepting one of these adds to the keys saved."""
        self._shown_offers = list(texts) or self._shown_offers

    def announce_edits(self, insertions: Collection[str]) -> None:
        """Announce the `insertions` of one message. An editor may send a reload as many small edits."""
        long_insertions = {text for text in insertions if len(text.strip()) > 1} if len(insertions) > 1 else ()
        self._is_reload = len(long_insertions) > 1 and not is_keystroke_sized(" ".join(long_insertions))

    def record_edit(self, change: Change, text: str, is_user_edit: bool) -> None:
        """Record that `change` has inserted `text`. `is_user_edit` is false for a reload."""
        is_typed = (
            is_user_edit
            and self._is_enabled
            and not self._is_reload
            and (is_keystroke_sized(text) or _is_part_of_offer([self._last_offer, *self._shown_offers], text))
        )
        added_length = len(text) - len(change.removed_text)
        if is_typed and added_length > 1 and _is_part_of_offer(self._shown_offers, text):
            self._learner.record_accept(added_length)
        if is_typed and text:
            self._has_typing = self.has_unsaved_typing = True
        if self._has_typing:
            typed_at = time.monotonic() if is_typed else None
            self._edits.append(Edit(change.start, change.removed_text, normalize_line_endings(text), typed_at))
            self._remaining_batch_length -= len(change.removed_text) + len(text)
            if self._remaining_batch_length < 0:
                self._send_edits()

    def record_save(self, path: Path) -> None:
        if self._is_enabled and self._has_typing and self._document:
            self._send_edits()
            self._learner.queue_save(self._session, SavedDocument(path, DocumentSnapshot.from_document(self._document)))
            self.has_unsaved_typing = False

    def close(self) -> None:
        """Release the document, keeping only the text that `continue_from` compares."""
        self._closed_text = self._read_text() if self.has_unsaved_typing else ""
        self._document = None

    def continue_from(self, other: LearningState, path: Path | None) -> bool:
        """If `other` has the same text, treat this document as its rename from `path`. Return whether it did."""
        if self.has_unsaved_typing or not other.has_unsaved_typing or other._read_text() != self._read_text():
            return False
        self._send_edits()
        other._send_edits()
        self._learner.transfer_session(other._session, path, self._session)
        self._has_typing = self.has_unsaved_typing = True
        return True

    def _read_text(self) -> str:
        return self._document.text if self._document else self._closed_text

    def _send_edits(self) -> None:
        if self._edits:
            self._learner.queue_edits(self._session, self._edits)
            self._edits, self._remaining_batch_length = [], _BATCH_LENGTH


def _is_part_of_offer(offers: list[str], text: str) -> bool:
    """Return whether `text` is part of one of `offers`. Whitespace is ignored, since an editor may indent lines."""
    if text.isspace():
        return False
    long_offers = (offer for offer in offers if len(text) <= 2 * len(offer))
    return any(_collapse_whitespace(text) in _collapse_whitespace(offer) for offer in long_offers)


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
