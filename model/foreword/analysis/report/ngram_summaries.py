"""Reduces the trainer's n-gram counts, one partition at a time, to a small summary per order."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from foreword.analysis.report.figures import Predictability
from foreword.analysis.report.spectrum import FrequencySpectrum, build_count_histogram
from foreword.analysis.report.words import Mask, WordAttributes, find_top_indices
from foreword.store.format import MAX_ORDER
from foreword.store.pages import Ids
from foreword.train.corpus import Corpus
from foreword.train.counting import CountedPartition, count_ngrams
from foreword.train.executor import Executor, load_pickle, save_pickle
from foreword.train.ngrams import Integers, NgramCounts

TOP_NGRAM_COUNT = 50
MAX_COVERAGE_ORDER = 3

type Summarizer[Summary] = Callable[[NgramCounts, Mask, Mask], Summary]
# (-count, *context from the nearest word, follower). Ties sort in the trainer's order, so the top n-grams do not
# depend on the partitioning.
type NgramSortKey = tuple[int, ...]


def get_word_ids(ngram: NgramSortKey) -> list[int]:
    """Return the word ids of `ngram` in text order."""
    return [*reversed(ngram[1:-1]), ngram[-1]]


@dataclass
class OrderSummary:
    """The summary of one order. The first three fields cover n-grams of words only; the rest cover all tokens."""

    count_histogram: Counter[int] = field(default_factory=Counter)
    top_ngrams: list[NgramSortKey] = field(default_factory=list)
    top_content_ngrams: list[NgramSortKey] = field(default_factory=list)
    follower_histogram: Counter[int] = field(default_factory=Counter)
    token_count: int = 0
    singleton_context_count: int = 0
    total_bits: float = 0.0

    def merge(self, other: OrderSummary) -> None:
        self.count_histogram.update(other.count_histogram)
        self.top_ngrams = sorted(self.top_ngrams + other.top_ngrams)[:TOP_NGRAM_COUNT]
        self.top_content_ngrams = sorted(self.top_content_ngrams + other.top_content_ngrams)[:TOP_NGRAM_COUNT]
        self.follower_histogram.update(other.follower_histogram)
        self.token_count += other.token_count
        self.singleton_context_count += other.singleton_context_count
        self.total_bits += other.total_bits

    def compute_predictability(self, order: int) -> Predictability:
        followers = FrequencySpectrum(self.follower_histogram)
        return Predictability(
            order,
            contexts=followers.entry_count,
            mean_followers=followers.occurrence_count / followers.entry_count,
            most_followers=max(self.follower_histogram),
            one_follower_share=self.follower_histogram[1] / followers.entry_count,
            entropy=max(self.total_bits / self.token_count, 0.0),
            lone_context_share=self.singleton_context_count / self.token_count,
        )


def summarize_orders(corpus: Corpus, attributes: WordAttributes, executor: Executor) -> dict[int, OrderSummary]:
    summaries = {order: OrderSummary() for order in range(1, MAX_ORDER + 1)}
    for order, summary in _iter_summaries(_summarize_level, corpus, attributes, executor, MAX_ORDER, MAX_ORDER):
        summaries[order].merge(summary)
    return summaries


def compute_merged_spectra(
    corpus: Corpus, attributes: WordAttributes, group_ids: Ids, occurrence_counts: dict[int, int], executor: Executor
) -> dict[int, FrequencySpectrum]:
    """Return the spectrum of each order, counting words with the same group id as one word.

    `occurrence_counts` is the total per order, which merging does not change.
    """
    _, first_ids, group_indices = np.unique(group_ids, return_index=True, return_inverse=True)
    merged_ids = first_ids[group_indices].astype(np.uint32)
    counts = np.bincount(merged_ids, corpus.counts, len(merged_ids)).astype(np.int64)
    merged_corpus = replace(corpus, counts=counts, id_by_global_index=merged_ids[corpus.id_by_global_index])
    histograms: defaultdict[int, Counter[int]] = defaultdict(Counter)
    # Counting is much faster without the trigram singletons. Their number is the remainder of `occurrence_counts`.
    partial_histograms = _iter_summaries(
        _build_word_histogram, merged_corpus, attributes, executor, MAX_COVERAGE_ORDER, max_singleton_order=2
    )
    for order, histogram in partial_histograms:
        histograms[order].update(histogram)
    for order, histogram in histograms.items():
        histogram[1] += occurrence_counts[order] - FrequencySpectrum(histogram).occurrence_count
    return {order: FrequencySpectrum(+histogram) for order, histogram in histograms.items()}


def _iter_summaries[Summary](
    summarize: Summarizer[Summary],
    corpus: Corpus,
    attributes: WordAttributes,
    executor: Executor,
    order: int,
    max_singleton_order: int,
) -> Iterator[tuple[int, Summary]]:
    """Count n-grams up to `order`, and yield (order, summary) for each level of each partition."""
    counting_executor = replace(executor, directory=executor.directory / "counts")
    counting_executor.directory.mkdir()
    masks = attributes.is_word, attributes.is_word & ~attributes.is_stop_word
    save_pickle(counting_executor.directory / "masks", masks)
    counts = count_ngrams(corpus, order, counting_executor, max_singleton_order)
    yield 1, summarize(counts.unigrams, *masks)
    job = partial(_summarize_partition, summarize=summarize, masks_path=counting_executor.directory / "masks")
    for summaries in counting_executor.map("Measuring", job, counts.partitions):
        yield from summaries
    shutil.rmtree(counting_executor.directory)


def _summarize_partition[Summary](
    partition: CountedPartition, summarize: Summarizer[Summary], masks_path: Path
) -> list[tuple[int, Summary]]:
    masks = load_pickle(masks_path)
    return [(level.order, summarize(level, *masks)) for level in partition.iter_levels()]


def _build_word_histogram(level: NgramCounts, is_word: Mask, is_content: Mask) -> Counter[int]:
    return build_count_histogram(_mask_counts(level, is_word))


def _summarize_level(level: NgramCounts, is_word: Mask, is_content: Mask) -> OrderSummary:
    word_counts = _mask_counts(level, is_word)
    return OrderSummary(
        count_histogram=build_count_histogram(word_counts),
        top_ngrams=_find_top_ngrams(level, word_counts),
        top_content_ngrams=_find_top_ngrams(level, _mask_counts(level, is_content)),
        follower_histogram=build_count_histogram(np.bincount(level.context_indices[level.counts > 0])),
        token_count=int(level.totals.sum()),
        singleton_context_count=int(np.count_nonzero(level.totals == 1)),
        total_bits=_sum_n_log_n(level.totals) - _sum_n_log_n(level.counts),
    )


def _mask_counts(level: NgramCounts, is_allowed: Mask) -> Integers:
    """Return the counts of `level`, with 0 for each n-gram that contains a token outside `is_allowed`."""
    is_context_allowed = np.ones(len(level.contexts), bool)
    for column in level.contexts.T:
        is_context_allowed &= is_allowed.take(column)
    is_ngram_allowed = is_context_allowed.take(level.context_indices) & is_allowed.take(level.followers)
    counts: Integers = level.counts * is_ngram_allowed
    return counts


def _find_top_ngrams(level: NgramCounts, counts: Integers) -> list[NgramSortKey]:
    return [
        (-int(counts[index]), *level.contexts[level.context_indices[index]].tolist(), int(level.followers[index]))
        for index in find_top_indices(counts, TOP_NGRAM_COUNT)
    ]


def _sum_n_log_n(counts: Integers) -> float:
    repeated = counts[counts > 1]
    return float((repeated * np.log2(repeated)).sum())
