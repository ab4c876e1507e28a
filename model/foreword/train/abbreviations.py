"""Abbreviation detection: finding the words after whose period the sentence continues.

The first pass treats every unknown period as a sentence boundary and records its position. After the whole corpus has
been read, the boundaries that follow detected abbreviations are removed.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids
from foreword.text.tokens import NUMBER, is_word

_MAX_ABBREVIATION_LENGTH = 6
_MIN_CONTINUED_COUNT = 4
_MIN_CONTINUED_SHARE = 0.7
# An abbreviation rarely occurs without its period, unlike a word that often ends informal sentences (lol).
_MIN_PERIOD_SHARE = 0.25
# Relative to the corpus baseline, which is high if sentences start in lowercase. By chance: under 1 in 20,000.
_MIN_LOG_LIKELIHOOD_RATIO = 10
_CONTINUATION_TOKENS = frozenset({",", ":", "(", NUMBER})


@dataclass(frozen=True)
class PeriodCounts:
    """Counts of the periods inside a post, keyed by the case-folded word before them."""

    totals: Counter[str] = field(default_factory=Counter)
    continuations: Counter[str] = field(default_factory=Counter)  # followed by lowercase or _CONTINUATION_TOKENS

    def update(self, other: PeriodCounts) -> None:
        self.totals.update(other.totals)
        self.continuations.update(other.continuations)


def count_periods(
    period_positions: NDArray[np.intp], tokens: Ids, spellings: list[str], folded: list[str]
) -> PeriodCounts:
    """`period_positions` are indices into `tokens`, whose values are indices into `spellings` and `folded`."""
    preceding_ids, following_ids = tokens[period_positions - 1], tokens[period_positions + 1]
    distinct_following_ids = np.flatnonzero(np.bincount(following_ids)).tolist()
    is_continuation = np.zeros(len(spellings), bool)
    is_continuation[distinct_following_ids] = [
        spellings[index][0].islower() or spellings[index] in _CONTINUATION_TOKENS for index in distinct_following_ids
    ]
    continued_ids = preceding_ids[is_continuation[following_ids]]
    return PeriodCounts(_count_words(preceding_ids, folded), _count_words(continued_ids, folded))


def _count_words(spelling_ids: Ids, folded: list[str]) -> Counter[str]:
    spelling_counts = np.bincount(spelling_ids)
    distinct_ids = np.flatnonzero(spelling_counts)
    word_counts: Counter[str] = Counter()
    for spelling_id, count in zip(distinct_ids.tolist(), spelling_counts[distinct_ids].tolist(), strict=True):
        word_counts[folded[spelling_id]] = word_counts.get(folded[spelling_id], 0) + count
    return word_counts


def detect_abbreviations(
    counts: PeriodCounts, word_counts: NDArray[np.int64], index_by_word: dict[str, int]
) -> frozenset[str]:
    """Return the likely abbreviations. `word_counts[index_by_word[word]]` is the corpus count of `word`."""
    baseline_share = (counts.continuations.total() + 1) / (counts.totals.total() + 2)

    def is_abbreviation(word: str, continued_count: int) -> bool:
        period_count = counts.totals[word]
        share = continued_count / period_count
        if share < max(_MIN_CONTINUED_SHARE, baseline_share):
            return False
        if period_count < _MIN_PERIOD_SHARE * word_counts[index_by_word[word]]:
            return False
        log_likelihood_ratio = continued_count * math.log(share / baseline_share)
        if share < 1:
            log_likelihood_ratio += (period_count - continued_count) * math.log((1 - share) / (1 - baseline_share))
        return log_likelihood_ratio >= _MIN_LOG_LIKELIHOOD_RATIO and is_word(word)

    return frozenset(
        word
        for word, continued_count in counts.continuations.items()
        if continued_count >= _MIN_CONTINUED_COUNT
        and len(word) <= _MAX_ABBREVIATION_LENGTH
        and is_abbreviation(word, continued_count)
    )
