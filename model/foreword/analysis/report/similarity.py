"""Similarity measures for two texts, given as count arrays over the same vocabulary."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from foreword.analysis.report.figures import Comparison, TypicalWord, WordCountPair
from foreword.analysis.report.words import WordFormatter, find_top_indices
from foreword.text.tokens import END
from foreword.train.corpus import Corpus
from foreword.train.ngrams import Integers
from foreword.train.partitions import sample_sentence_rows

COMPARED_WORD_COUNT = 1000
TYPICAL_WORD_COUNT = 15
# In a shorter text, the topic of a few sentences dominates, and per-million rates are meaningless.
MIN_WORD_COUNT = 1000
MIN_TYPICAL_OCCURRENCES = 3
# Added to both per-million rates before they are divided, so that sampling noise in rare words does not dominate.
RATE_SMOOTHING = 100


def count_first_half(corpus: Corpus) -> Integers:
    """Return the count of each token id in the first half of the sentences."""
    counts = np.zeros_like(corpus.counts)
    half_sentence_count = corpus.sentence_count // 2
    for shard, sentences_before in corpus.shards.items():
        if sentences_before < half_sentence_count:
            ids = sample_sentence_rows(replace(corpus, shards={shard: sentences_before}), order=1, step=1)[:, 0]
            end_offsets = np.flatnonzero(ids == corpus.get_word_id(END))[: half_sentence_count - sentences_before]
            counts += np.bincount(ids[: end_offsets.max(initial=-1) + 1], minlength=len(counts))
    return counts


def compare_counts(
    names: tuple[str, str], first_counts: Integers, second_counts: Integers, formatter: WordFormatter
) -> Comparison | None:
    if _is_too_short(first_counts, second_counts):
        return None
    rates = np.array([_scale_per_million(first_counts), _scale_per_million(second_counts)])
    top_word_ids = find_top_indices(rates.sum(axis=0), COMPARED_WORD_COUNT)
    rates = rates[:, rates.any(axis=0)]
    return Comparison(
        *names,
        first_words=int(first_counts.sum()),
        second_words=int(second_counts.sum()),
        correlation=_compute_correlation(rates),
        overlap=compute_morisita_overlap(first_counts, second_counts),
        points=[
            WordCountPair(formatter.format_word(word_id), int(first_counts[word_id]), int(second_counts[word_id]))
            for word_id in top_word_ids
        ],
    )


def find_typical_words(counts: Integers, other_counts: Integers, formatter: WordFormatter) -> list[TypicalWord]:
    if _is_too_short(counts, other_counts):
        return []
    rates, other_rates = _scale_per_million(counts), _scale_per_million(other_counts)
    excess = ((rates + RATE_SMOOTHING) / (other_rates + RATE_SMOOTHING) - 1) * (counts >= MIN_TYPICAL_OCCURRENCES)
    return [
        TypicalWord(formatter.format_word(word_id), float(rates[word_id]), float(other_rates[word_id]))
        for word_id in find_top_indices(excess, TYPICAL_WORD_COUNT)
    ]


def compute_morisita_overlap(first_counts: Integers, second_counts: Integers) -> float:
    """Return P(two words match | one from each text) / P(two words match | both from one text), capped at 1.

    Both estimates are unbiased, so the index does not depend on the size of either text.
    """
    between = _normalize_counts(first_counts) @ _normalize_counts(second_counts)
    within = [_normalize_counts(counts) @ (counts - 1) / (counts.sum() - 1) for counts in (first_counts, second_counts)]
    return float(between / max(np.mean(within), between)) if between else 0.0


def _is_too_short(*count_arrays: Integers) -> bool:
    return any(counts.sum() < MIN_WORD_COUNT for counts in count_arrays)


def _normalize_counts(counts: Integers) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = counts / counts.sum()
    return shares


def _scale_per_million(counts: Integers) -> NDArray[np.float64]:
    return 1e6 * _normalize_counts(counts)


def _compute_correlation(rates: NDArray[np.float64]) -> float | None:
    """Return Pearson's correlation of the two rows of `rates`, or None if either row is constant."""
    return float(np.corrcoef(rates[0], rates[1])[0, 1]) if np.ptp(rates, axis=1).all() else None
