"""The ranges of a document that the user typed, as opposed to opened, pasted or reloaded."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

# Editors do not report an insertion's origin. One within these limits is a keystroke, or a few sent together.
_MAX_TYPED_WORD_COUNT = 3
_MAX_TYPED_LENGTH = 48
# Bounds the cost of an edit, which shifts every later span.
_MAX_SPAN_COUNT = 2000
_START, _END = attrgetter("start"), attrgetter("end")


class Span(NamedTuple):
    start: int
    end: int
    last_forget_time: float = 0  # the time of the last forget command before this span was typed


def is_keystroke_sized(inserted: str) -> bool:
    return len(inserted) <= _MAX_TYPED_LENGTH and len(inserted.split()) <= _MAX_TYPED_WORD_COUNT


class TypedSpans:
    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self.spans = list(spans)  # sorted and disjoint

    def clip_spans(self, start: int, end: int) -> list[Span]:
        overlapping = self.spans[bisect_right(self.spans, start, key=_END) : bisect_left(self.spans, end, key=_START)]
        return [Span(max(low, start), min(high, end), forget_time) for low, high, forget_time in overlapping]

    def get_last_forget_time(self, start: int, end: int) -> float | None:
        """Return the minimum `last_forget_time` from `start` to `end`, or None unless the whole range was typed."""
        spans = self.clip_spans(start, end)
        is_covered = spans and sum(high - low for low, high, _ in spans) == end - start
        return min(span.last_forget_time for span in spans) if is_covered else None

    def apply_edit(self, start: int, end: int, inserted_length: int, typed: Iterable[Span]) -> None:
        """Replace the range from `start` to `end` by `inserted_length` characters. `typed` is relative to `start`."""
        first, stop = bisect_left(self.spans, start, key=_END), bisect_right(self.spans, end, key=_START)
        shift, overlapping = inserted_length - (end - start), self.spans[first:stop]
        pieces = [
            *(Span(low, min(high, start), forget_time) for low, high, forget_time in overlapping),
            *(Span(low + start, high + start, forget_time) for low, high, forget_time in typed),
            *(Span(max(low, end) + shift, high + shift, forget_time) for low, high, forget_time in overlapping),
        ]
        merged: list[Span] = []
        for piece in pieces:
            if piece.start < piece.end:
                previous = merged[-1] if merged else None
                if previous and previous.end == piece.start and previous.last_forget_time == piece.last_forget_time:
                    merged[-1] = previous._replace(end=piece.end)
                else:
                    merged.append(piece)
        self.spans[first:] = merged + [
            Span(low + shift, high + shift, forget_time) for low, high, forget_time in self.spans[stop:]
        ]
        if len(self.spans) > 2 * _MAX_SPAN_COUNT:
            self.spans = sorted(sorted(self.spans, key=lambda span: span.start - span.end)[:_MAX_SPAN_COUNT])

    def compute_complement(self, length: int) -> TypedSpans:
        """Return the untyped ranges of a text of `length` characters."""
        starts, ends = [0, *map(_END, self.spans)], [*map(_START, self.spans), length]
        return TypedSpans(Span(start, end) for start, end in zip(starts, ends, strict=True) if start < end)
