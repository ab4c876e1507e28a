"""Identifies a language by its frequent words, and by the suffixes of other words."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.languages.codes import LANGUAGES
from foreword.languages.frequencies import load_word_frequencies, to_wordfreq_key
from foreword.languages.sample import Sample
from foreword.languages.table import EvidenceTable, write_table

CODES = tuple(LANGUAGES)
# The maximum log10 likelihood ratio that one word contributes between two languages, so that no single word decides.
MAX_WORD_EVIDENCE = 3.0

_WORDS_PER_LANGUAGE = 15_000
# The log10 frequency assumed for a word that is not among a language's most frequent words.
_UNLISTED_LOG_FREQUENCY = -6.3
# The last letter is the fallback if no language has the longer suffix. It identifies at least the script.
_SUFFIX_LENGTHS = (3, 1)
_UNLISTED_SUFFIX_LOG_FREQUENCY = -4.3
_SUFFIX_WEIGHT = 0.5
# Score bonuses for the current language and for recent ones. The first slightly exceeds the evidence of any one word.
_CURRENT_BONUS, _RECENT_BONUS = MAX_WORD_EVIDENCE + 0.1, 1.0
# A switch needs _MIN_MARGIN over the second-best language, which may be closely related, or _FORCED_SWITCH_MARGIN over
# the current one.
_MIN_MARGIN, _FORCED_SWITCH_MARGIN = 0.7, 8.0
# Text with less evidence per word than this is in none of the supported languages.
_MIN_MEAN_EVIDENCE = 0.9

type Evidence = NDArray[np.float64]  # indexed like CODES


def build_table(path: Path) -> None:
    write_table(path, map(_compute_language_evidence, CODES))


def _compute_language_evidence(code: str) -> dict[str, float]:
    frequencies = load_word_frequencies(code, _WORDS_PER_LANGUAGE)
    suffix_counts = Counter(f"-{word[-length:]}" for length in _SUFFIX_LENGTHS for word in frequencies)
    suffix_evidence = {
        key: math.log10(count / len(frequencies)) - _UNLISTED_SUFFIX_LOG_FREQUENCY
        for key, count in suffix_counts.items()
    }
    word_evidence = {word: math.log10(frequency) - _UNLISTED_LOG_FREQUENCY for word, frequency in frequencies.items()}
    return word_evidence | suffix_evidence


class LanguageIdentifier:
    def __init__(self, path: Path) -> None:
        self._table = EvidenceTable(path)
        self.get_evidence = lru_cache(4096)(self._compute_evidence)

    def close(self) -> None:
        self._table.close()
        self.get_evidence.cache_clear()  # it refers to `self`, so reference counting alone would not free it

    def choose_language(
        self, samples: Sequence[Sample], current: str, recent: Collection[str] = (), candidates: Collection[str] = CODES
    ) -> str:
        """Return the language of the last of `samples`, which are in document order, starting from `current`."""
        for sample in filter(None, samples):
            words, weights = zip(*sample, strict=True)
            evidence = dict(zip(CODES, (np.array(weights) @ list(map(self.get_evidence, words))).tolist(), strict=True))
            scores = {code: evidence[code] + _RECENT_BONUS * (code in recent) for code in candidates}
            scores[current] = evidence[current] + _CURRENT_BONUS + _RECENT_BONUS
            best, second, *_ = *sorted(scores, key=scores.__getitem__, reverse=True), current
            best_score = scores[best]
            is_decisive = (
                best_score - scores[second] > _MIN_MARGIN or best_score - scores[current] > _FORCED_SWITCH_MARGIN
            )
            if (is_decisive or second == current) and evidence[best] >= _MIN_MEAN_EVIDENCE * sum(weights):
                current = best
        return current

    def _compute_evidence(self, folded_word: str) -> Evidence:
        """Return the word's evidence for each language, from 0 (ruled out) to MAX_WORD_EVIDENCE."""
        key = to_wordfreq_key(folded_word)
        evidence = self._read_evidence(key)
        for length in _SUFFIX_LENGTHS:
            if not evidence.any():
                evidence = _SUFFIX_WEIGHT * self._read_evidence(f"-{key[-length:]}")
        capped: Evidence = np.maximum(evidence - max(evidence.max() - MAX_WORD_EVIDENCE, 0), 0)
        return capped

    def _read_evidence(self, key: str) -> Evidence:
        values = self._table.get_values(key)
        return np.array([values.get(index, 0.0) for index in range(len(CODES))])
