"""Tracking typed text through a document's edits, even when it is removed and inserted again."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from foreword.learning.typed_spans import Span, TypedSpans

# Formatters change whitespace and punctuation, so restored text is matched by its letters and digits only.
_TERM = re.compile(r"[^\W_]+")
_PHRASE_LENGTH = 3


class Edit(NamedTuple):
    start: int
    removed: str
    inserted: str
    typed_at: float | None  # by time.monotonic(); None if it was not typed


class TypingHistory:
    def __init__(self) -> None:
        self.typed = TypedSpans()
        # The `last_forget_time` of each typed phrase that was removed. Undo, a move or a formatter may restore it.
        self._removed_phrases: dict[tuple[str, ...], float] = {}

    def replay_edits(self, edits: Iterable[Edit], forget_times: Sequence[float]) -> None:
        """`forget_times` are the times of the forget commands, in ascending order."""
        for start, removed, inserted, typed_at in _merge_keystrokes(edits, forget_times):
            if typed_at is None and removed == inserted:
                continue  # a reload that changes nothing
            if len(removed) > 1:
                self._record_removal(start, removed)
            if typed_at is None:
                typed = list(self._find_restored_spans(inserted))
            else:
                earlier_count = bisect_left(forget_times, typed_at)
                typed = [Span(0, len(inserted), forget_times[earlier_count - 1] if earlier_count else 0)]
            self.typed.apply_edit(start, start + len(removed), len(inserted), typed)

    def _record_removal(self, start: int, removed: str) -> None:
        for low, high, forget_time in self.typed.clip_spans(start, start + len(removed)):
            words = _TERM.findall(removed, low - start, high - start)
            for index in range(max(len(words) - _PHRASE_LENGTH, 0) + 1 if words else 0):
                self._removed_phrases[tuple(words[index : index + _PHRASE_LENGTH])] = forget_time

    def _find_restored_spans(self, inserted: str) -> Iterator[Span]:
        """Yield the ranges of `inserted` that were typed earlier, each with its surrounding punctuation."""
        words = list(_TERM.finditer(inserted)) if self._removed_phrases else []
        texts = [word[0] for word in words]
        matched: dict[int, float] = {}
        for length in range(_PHRASE_LENGTH, 0, -1):
            for index, phrase in enumerate(zip(*(texts[shift:] for shift in range(length)), strict=False)):
                # A shorter phrase may occur anywhere in a long text, so it is matched only once.
                if phrase in self._removed_phrases and (length == _PHRASE_LENGTH or index not in matched):
                    forget_time = (
                        self._removed_phrases[phrase] if length == _PHRASE_LENGTH else self._removed_phrases.pop(phrase)
                    )
                    matched |= dict.fromkeys(range(index, index + length), forget_time)
        if not _TERM.search(inserted):
            yield Span(0, len(inserted), float("inf"))
        for index, forget_time in sorted(matched.items()):
            start = words[index].start() if index - 1 in matched else words[index - 1].end() if index else 0
            yield Span(start, words[index + 1].start() if index + 1 < len(words) else len(inserted), forget_time)


def _merge_keystrokes(edits: Iterable[Edit], forget_times: Sequence[float]) -> list[Edit]:
    """Merge adjacent typed insertions with no forget command between them. Replaying each one would hold the GIL."""
    merged: list[Edit] = []
    for edit in edits:
        if merged and not edit.removed and edit.typed_at is not None:
            start, removed, inserted, typed_at = merged[-1]
            if (
                typed_at is not None
                and edit.start == start + len(inserted)
                and bisect_left(forget_times, typed_at) == bisect_left(forget_times, edit.typed_at)
            ):
                merged[-1] = Edit(start, removed, inserted + edit.inserted, typed_at)
                continue
        merged.append(edit)
    return merged
