"""Estimates the share of each language in a corpus, and attributes each word to a language.

The corpus is modelled as a mixture of per-language unigram distributions, with weights fitted by expectation
maximisation. So "die" is English in an English text, and "no" is Spanish in a Spanish one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foreword.analysis.report.languages import ReportLanguage
from foreword.languages.codes import ENGLISH, LANGUAGES
from foreword.languages.frequencies import load_word_frequencies, to_wordfreq_key
from foreword.train.ngrams import Integers

# The last column is for names, typos and other words that belong to no language.
LANGUAGE_COLUMNS = (*LANGUAGES, None)
ENGLISH_COLUMN = LANGUAGE_COLUMNS.index(ENGLISH)

_SHORT_LIST_LENGTH, _ENGLISH_LIST_LENGTH, _LONG_LIST_LENGTH = 10_000, 50_000, 200_000
# The long list is slow to load, so it is used only for languages with at least this share.
_MIN_LONG_LIST_SHARE = 0.02
# Approximately the frequencies at ranks `_ENGLISH_LIST_LENGTH` and `_SHORT_LIST_LENGTH`.
_DICTIONARY_FREQUENCY, _NO_LANGUAGE_FREQUENCY = 3e-7, 5e-6
# A word that is this many times more frequent in another language is in the English list only through quotations.
_MIN_FOREIGN_RATIO = 1000
_EM_ITERATIONS = 40
_MIN_WEIGHT = 1e-12  # prevents underflow to zero
# With fewer distinct words, the matches may be homographs of English words.
_MIN_DISTINCT_WORDS = 3
# A language is detected if it has this word count and this share, provided that the shares of all such languages
# sum to `_MIN_TOTAL_SHARE`.
_MIN_WORD_COUNT, _MIN_SHARE, _MIN_TOTAL_SHARE = 20, 0.1, 0.5


@dataclass(frozen=True)
class FrequencyTable:
    rows: NDArray[np.intp]  # by word id. Unlisted words map to row 0, or to row 1 if in the English dictionary
    table: NDArray[np.float32]  # shape (row count, len(LANGUAGE_COLUMNS))

    def select_words(self, ids: NDArray[np.intp]) -> FrequencyTable:
        return FrequencyTable(self.rows[ids], self.table)

    def estimate_shares(self, counts: Integers) -> NDArray[np.float32]:
        """Return the share of word occurrences for each of `LANGUAGE_COLUMNS`."""
        row_counts = np.bincount(self.rows, counts, len(self.table))
        table = self.table[row_counts > 0]
        row_weights = (row_counts[row_counts > 0] / row_counts.sum()).astype(np.float32)
        shares = np.full(len(LANGUAGE_COLUMNS), 1 / len(LANGUAGE_COLUMNS), np.float32)
        for _ in range(_EM_ITERATIONS):
            shares = np.maximum(shares * ((row_weights / (table @ shares)) @ table), _MIN_WEIGHT)
        return shares

    def classify_words(self, counts: Integers) -> NDArray[np.intp]:
        """Return, by word id, the index in `LANGUAGE_COLUMNS` of the word's most probable language."""
        scores = self.table * self.estimate_shares(counts)
        distinct_word_counts = np.bincount(
            scores.argmax(axis=1)[self.rows[counts > 0]], minlength=len(LANGUAGE_COLUMNS)
        )
        is_excluded = distinct_word_counts < _MIN_DISTINCT_WORDS
        is_excluded[[ENGLISH_COLUMN, -1]] = False
        columns: NDArray[np.intp] = np.where(is_excluded, 0, scores).argmax(axis=1)[self.rows]
        return columns

    def detect_languages(self, counts: Integers) -> tuple[ReportLanguage, ...]:
        """Return the languages of the corpus by descending share, or English if the evidence is insufficient."""
        min_share = max(_MIN_SHARE, _MIN_WORD_COUNT / counts.sum())
        share_by_code = {
            code: share
            for code, share in zip(LANGUAGE_COLUMNS, self.estimate_shares(counts), strict=True)
            if code and share >= min_share
        }
        if sum(share_by_code.values()) < _MIN_TOTAL_SHARE:
            return (ReportLanguage(),)
        return tuple(map(ReportLanguage, sorted(share_by_code, key=share_by_code.__getitem__, reverse=True)))


def look_up_frequencies(folded_words: list[str], counts: Integers, in_dictionary: NDArray[np.bool_]) -> FrequencyTable:
    keys = set(map(to_wordfreq_key, folded_words))

    def load_list(code: str, max_count: int) -> dict[str, float]:
        return {word: frequency for word, frequency in load_word_frequencies(code, max_count).items() if word in keys}

    lists = {
        code: load_list(code, _ENGLISH_LIST_LENGTH if code == ENGLISH else _SHORT_LIST_LENGTH) for code in LANGUAGES
    }
    initial_table = _build_table(lists, folded_words, in_dictionary)
    shares = dict(zip(LANGUAGE_COLUMNS, initial_table.estimate_shares(counts), strict=True))
    frequent_codes = [code for code in LANGUAGES if code != ENGLISH and shares[code] >= _MIN_LONG_LIST_SHARE]
    long_lists = {
        code: load_list(code, _LONG_LIST_LENGTH)
        for code in frequent_codes
        if shares[code] * counts.sum() >= _MIN_WORD_COUNT
    }
    return _build_table(lists | long_lists, folded_words, in_dictionary) if long_lists else initial_table


def _build_table(
    lists: dict[str, dict[str, float]], words: list[str], in_dictionary: NDArray[np.bool_]
) -> FrequencyTable:
    row_by_word = {word: row for row, word in enumerate(sorted(set().union(*lists.values())), 2)}
    table = np.zeros((len(row_by_word) + 2, len(LANGUAGE_COLUMNS)), np.float32)
    for code, frequencies in lists.items():
        table[[row_by_word[word] for word in frequencies], LANGUAGE_COLUMNS.index(code)] = list(frequencies.values())
    rows = np.fromiter((row_by_word.get(to_wordfreq_key(word), 0) for word in words), np.intp, len(words))
    rows[(rows == 0) & in_dictionary] = 1
    english_frequencies, dictionary_rows = table[:, ENGLISH_COLUMN], np.append(rows[in_dictionary], 1)
    is_quoted = _MIN_FOREIGN_RATIO * english_frequencies < table.max(axis=1)
    is_quoted[dictionary_rows] = False
    english_frequencies[is_quoted] = 0
    english_frequencies[dictionary_rows] = np.maximum(english_frequencies[dictionary_rows], _DICTIONARY_FREQUENCY)
    table[english_frequencies == 0, -1] = _NO_LANGUAGE_FREQUENCY
    return FrequencyTable(rows, table)
