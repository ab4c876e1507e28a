"""Measures ghost text with a simulated touch typist, counting every key. See docs/evaluation.md."""

import re
from dataclasses import dataclass

from foreword.session.draft import Draft
from foreword.text.positions import PositionEncoding
from foreword.text.spacing import is_deferred_space

# The minimum number of characters for which the typist presses Tab: normally, and directly after another accept.
MIN_ACCEPT_GAIN, MIN_CHAINED_ACCEPT_GAIN = 4, 2
_WORD_CONTINUATION = re.compile(r"['’]?\w")
_FIRST_WORD = re.compile(r" ?[\w'’]*")
_PADDING = re.compile(r"[ \t]{2,}")


@dataclass(frozen=True)
class GhostMetrics:
    keys_saved: float  # percentage of all keys in prose
    taken: float  # ghost texts accepted whole, per 100 words
    wasted: float  # wrong or too short ones, per 100 words; one that is typed through counts once


class TouchTypist:
    def __init__(self) -> None:
        self._key_count = self._character_count = self._accept_count = self._wasted_count = 0

    def compute_metrics(self, word_count: int) -> GhostMetrics:
        saved_fraction = (self._character_count - self._key_count) / max(self._character_count, 1)
        return GhostMetrics(
            100 * saved_fraction, 100 * self._accept_count / word_count, 100 * self._wasted_count / word_count
        )

    def type_text(self, draft: Draft, text: str, prose: str) -> None:
        """Type `text` into an empty `draft`. `prose` is `text` with its code and markup masked, at the same offsets."""
        prose = mask_padding(prose)
        cursor, offset, remaining_ghost, min_gain, pending_length = draft.end, 0, "", MIN_ACCEPT_GAIN, 0
        while offset < len(text):
            accept_length, is_whole = 0, False
            if prose[offset] == text[offset] or text[offset] == "\n":
                ghost = suggestion.text[len(suggestion.typed) :] if (suggestion := draft.ghost(cursor)) else ""
                accept_length = choose_accept_length(ghost, text, offset, min_gain + pending_length)
                is_whole = 0 < accept_length == len(ghost)
                typed_length = accept_length or 1 + pending_length
                self._accept_count += is_whole
                self._wasted_count += bool(ghost) and ghost != remaining_ghost and not is_whole
                self._key_count += 1
                self._character_count += typed_length
                remaining_ghost, min_gain = (
                    ghost[typed_length:],
                    MIN_CHAINED_ACCEPT_GAIN if accept_length else MIN_ACCEPT_GAIN,
                )
            keys = text[offset : offset + (accept_length or 1 + pending_length)]
            draft.edit(cursor, cursor, keys)
            cursor, offset = PositionEncoding.UTF32.advance_position(cursor, keys), offset + len(keys)
            pending_length = int(is_whole and is_deferred_space(text, offset))


def mask_padding(prose: str) -> str:
    """Runs of spaces are layout, and are not counted as typed."""
    return _PADDING.sub(lambda padding: "\0" * len(padding[0]), prose)


def choose_accept_length(ghost: str, text: str, offset: int, min_gain: int) -> int:
    """Return how many characters one key accepts at `offset`: all of `ghost`, its first word, or none."""
    end = offset + len(ghost)
    if _is_correct(ghost, text, offset) and len(ghost) + is_deferred_space(text, end) >= min_gain:
        return len(ghost)
    first_word = match[0] if (match := _FIRST_WORD.match(ghost)) else ""
    return len(first_word) if _is_correct(first_word, text, offset) and len(first_word) >= min_gain else 0


def _is_correct(completion: str, text: str, offset: int) -> bool:
    """Return whether `text` continues with `offer` at `offset`, up to a word boundary."""
    is_inside_word = completion[-1:].isalnum() and _WORD_CONTINUATION.match(text, offset + len(completion))
    return bool(completion) and text.startswith(completion, offset) and not is_inside_word
