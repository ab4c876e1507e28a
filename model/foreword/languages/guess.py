"""Guesses a language from its stop words, during the seconds in which the identifier's table is first built."""

from collections.abc import Collection, Sequence
from functools import cache

from foreword.languages.sample import Sample
from foreword.languages.word_lists import get_stop_words

# Of distinct stop words: their number, their lead over any other language, and their share of all distinct words.
# English has no list, and its short words are stop words elsewhere, so a few are no evidence.
_MIN_COUNT, _MIN_MARGIN, _MIN_SHARE = 5, 2, 0.3


def guess_language(samples: Sequence[Sample], candidates: Collection[str]) -> str | None:
    """Return None unless one of `candidates` is clearly ahead."""
    words = {word for sample in samples for word, _ in sample}
    counts = sorted(((len(words & _load_stop_words(code)), code) for code in candidates), reverse=True)
    (count, code), (second_count, _), *_ = *counts, (0, ""), (0, "")
    return code if count >= max(_MIN_COUNT, second_count + _MIN_MARGIN, _MIN_SHARE * len(words)) else None


@cache
def _load_stop_words(code: str) -> frozenset[str]:
    return frozenset(get_stop_words(code))
