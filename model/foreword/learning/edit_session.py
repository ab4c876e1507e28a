"""The learner thread's state for one open document, and the rules by which its saves change the store."""

import secrets
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from foreword.learning.snapshot import DocumentSnapshot
from foreword.learning.typed_spans import TypedSpans
from foreword.learning.typing_history import Edit, TypingHistory
from foreword.store.digests import hash_document_path
from foreword.store.personal import Ngram
from foreword.text.markup import COMMIT

if TYPE_CHECKING:
    from foreword.learning.forget_clock import ForgetClock
    from foreword.learning.masked_snapshot import MaskCache
    from foreword.store.personal_writer import PersonalWriter

# Near-duplicate detection compares this many characters at each end of a text.
_COMPARED_LENGTH = 100_000


class SavedDocument(NamedTuple):
    path: Path
    snapshot: DocumentSnapshot


class EditSession:
    def __init__(self) -> None:
        self.history = TypingHistory()
        self._names: set[str] = set()  # the hashed path of every file that this text was saved as
        self._name = ""  # the most recent of those
        self._added_ngrams: set[Ngram] = set()  # what this session has added to that document
        self._versions: list[bytes] | None = None  # stored near-duplicates; None until they are looked up
        self._mask_cache: MaskCache | None = None
        # Git uses the same file for every commit message, and each must count as a new document.
        self._commit_salt = secrets.token_hex()

    def replay_edits(self, edits: Sequence[Edit], forget_times: Sequence[float]) -> None:
        self.history.replay_edits(edits, forget_times)
        if any(edit.typed_at is None for edit in edits):
            self._versions = None

    def continue_from(self, other: EditSession) -> None:
        self.history, self._names = deepcopy(other.history), other._names

    def record_save(
        self, writer: PersonalWriter, forget_clock: ForgetClock, save: SavedDocument, typed: TypedSpans
    ) -> None:
        """Add what was typed. Remove only what this session added and the text no longer contains."""
        # These take 35 ms to import, which the first suggestion should not wait for.
        from foreword.index.near_duplicates import find_stored_duplicates
        from foreword.learning.extraction import SpanExtractor
        from foreword.learning.masked_snapshot import MaskCache, MaskedSnapshot

        name = hash_document_path(save.path, self._commit_salt if save.snapshot.markup is COMMIT else "")
        added = self._added_ngrams if name == self._name else set()
        self._mask_cache = self._mask_cache or MaskCache()
        text = MaskedSnapshot(save.snapshot, self._mask_cache)
        extractor = SpanExtractor(text)
        with writer.write_transaction():
            forgotten = forget_clock.read_words(writer)
            ngrams = extractor.extract_typed(typed, forgotten.get_latest_time if forgotten else None)
            forms = ngrams.to_forms()
            if forms and self._versions is None:
                untyped_ngrams = extractor.extract_typed(_select_compared_spans(typed, text.length))
                with writer.record_batch([untyped_ngrams, ngrams]) as recorder:
                    self._versions = find_stored_duplicates(recorder, 0, 1)
            missing = added - forms.keys()
            deleted = missing - extractor.find_contained(missing)
            writer.remove_ngrams(name, deleted)
            versions = [*(self._versions or ()), *map(writer.digests.hash_text, self._names)]
            new_ngrams = writer.record_ngrams(name, forms, versions) if forms else []
        self._name, self._added_ngrams = name, (added - deleted).union(new_ngrams)
        self._names.add(name)


def _select_compared_spans(typed: TypedSpans, length: int) -> TypedSpans:
    """Return the untyped spans within `_COMPARED_LENGTH` of either end of a text of `length` characters."""
    untyped = typed.compute_complement(length)
    if length <= 2 * _COMPARED_LENGTH:
        return untyped
    return TypedSpans(untyped.clip_spans(0, _COMPARED_LENGTH) + untyped.clip_spans(length - _COMPARED_LENGTH, length))
