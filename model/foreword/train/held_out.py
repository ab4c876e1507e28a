"""Fitting of interpolation weights on held-out sentences.

The held-out sentences are counted with the rest, and their counts are subtracted here. One counting pass therefore
suffices: the weights are fitted on text that the frequencies exclude, and the final model includes all of it.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids
from foreword.train.counting import CorpusCounts, CountedPartition
from foreword.train.executor import Executor
from foreword.train.ngrams import Integers, NgramCounts, pack_keys
from foreword.train.options import ModelOptions
from foreword.train.partitions import sample_sentence_rows
from foreword.train.smoothing import Floats

HELD_OUT_STEP = 10
_MAX_HELD_OUT_TOKENS = 100_000
_EM_ITERATIONS = 200


def fit_weights(counts: CorpusCounts, options: ModelOptions, executor: Executor) -> list[float]:
    corpus = counts.corpus
    rows = sample_sentence_rows(corpus, options.order, max(HELD_OUT_STEP, corpus.token_count // _MAX_HELD_OUT_TOKENS))
    frequencies = np.zeros((options.order, 2, len(rows)))
    frequencies[0] = _compute_frequencies(counts.unigrams, np.zeros(len(rows), np.int64), rows[:, -1], options)
    partition_row_indices = [
        np.flatnonzero((rows[:, -2] >= partition.word_range.start) & (rows[:, -2] < partition.word_range.stop))
        for partition in counts.partitions
    ]
    jobs = [
        (partition, rows[row_indices])
        for partition, row_indices in zip(counts.partitions, partition_row_indices, strict=True)
    ]
    compute_frequencies = partial(_compute_partition_frequencies, options=options)
    for partition_frequencies, row_indices in zip(
        executor.map("Fitting", compute_frequencies, jobs), partition_row_indices, strict=True
    ):
        frequencies[1:, :, row_indices] = partition_frequencies
    return maximize_likelihood(frequencies[:, 0], frequencies[:, 1], 1 / (len(corpus.words) - 1))


def maximize_likelihood(frequencies: Floats, kept_shares: Floats, uniform_probability: float) -> list[float]:
    """Fit one weight per order by expectation maximization.

    Both arrays are indexed by order and held-out token. `frequencies` is the token's relative frequency in its context,
    and `kept_shares` is the total relative frequency of that context's unpruned followers.
    """
    weights = np.full(len(frequencies), 0.5)
    for _ in range(_EM_ITERATIONS):
        probabilities = [np.full(frequencies.shape[1], uniform_probability)]
        for weight, frequency, kept_share in zip(weights, frequencies, kept_shares, strict=True):
            probabilities.append(weight * frequency + (1 - weight * kept_share) * probabilities[-1])
        posterior_scale = 1 / probabilities.pop()
        for index in reversed(range(len(weights))):
            weight, kept_share, lower_probability = weights[index], kept_shares[index], probabilities.pop()
            selected_probability = frequencies[index] + (1 - kept_share) * lower_probability
            selected_count = (posterior_scale * weight * selected_probability)[kept_share > 0].sum()
            backoff_count = (posterior_scale * (1 - weight) * lower_probability)[kept_share > 0].sum()
            # A pseudocount on each side keeps the weight strictly between 0 and 1, and at 0.5 without data.
            weights[index] = (selected_count + 1) / (selected_count + backoff_count + 2)
            posterior_scale = posterior_scale * (1 - weight * kept_share)
    return [float(weight) for weight in weights]


def _compute_partition_frequencies(job: tuple[CountedPartition, Ids], options: ModelOptions) -> Floats:
    partition, rows = job
    frequencies = np.zeros((options.order - 1, 2, len(rows)))
    bigram_context_indices = rows[:, -2].astype(np.int64) - partition.word_range.start
    frequencies[0] = _compute_frequencies(partition.load_bigrams(), bigram_context_indices, rows[:, -1], options)
    for levels in partition.iter_higher_orders():
        row_indices, context_indices = np.arange(len(rows)), bigram_context_indices
        for level in levels:
            query_keys = pack_keys(context_indices, rows[row_indices, -level.order])
            matches, context_indices = _find_keys(pack_keys(level.parent_indices, level.contexts[:, -1]), query_keys)
            row_indices = row_indices[matches]
            frequencies[level.order - 2][:, row_indices] = _compute_frequencies(
                level, context_indices, rows[row_indices, -1], options
            )
    return frequencies


def _compute_frequencies(
    level: NgramCounts, context_indices: Integers, follower_ids: Ids, options: ModelOptions
) -> Floats:
    """Return the inputs of `maximize_likelihood` for one order, under a pruned model of the other sentences."""
    matches, ngram_indices = _find_keys(level.keys, pack_keys(context_indices, follower_ids))
    counts = level.counts - np.bincount(ngram_indices, minlength=len(level.keys))
    counts[counts <= options.get_threshold(level.order)] = 0
    totals = np.maximum(level.totals - np.bincount(context_indices, minlength=len(level.totals)), 1)
    ngram_counts = np.zeros(len(context_indices))
    ngram_counts[matches] = counts[ngram_indices]
    return np.asarray(np.stack([ngram_counts, level.sum_by_context(counts)[context_indices]]) / totals[context_indices])


def _find_keys(keys: Integers, query_keys: Integers) -> tuple[NDArray[np.intp], Integers]:
    """Return the indices of the `query_keys` that occur in the sorted `keys`, and their indices in `keys`."""
    key_indices = keys.searchsorted(query_keys)
    matches = np.flatnonzero(np.append(keys, -1)[key_indices] == query_keys)
    return matches, key_indices[matches]
