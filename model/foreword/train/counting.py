"""The counting pass over all partitions, shared by every smoothing method and the corpus report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from foreword.store.pages import Ids
from foreword.train.corpus import Corpus
from foreword.train.executor import Executor, load_pickle, save_pickle
from foreword.train.ngrams import Integers, NgramCounts, count_rows, find_run_starts, merge_bigrams
from foreword.train.partitions import Partition, shuffle_corpus

_SPECTRUM_LENGTH = 6


@dataclass(frozen=True)
class CountedPartition:
    """The on-disk counts of one partition. Each context belongs to exactly one partition and one slice."""

    word_range: range
    stem: Path
    slice_count: int

    def load_bigrams(self) -> NgramCounts:
        return _load_levels(self.stem)[0]

    def iter_higher_orders(self) -> Iterator[list[NgramCounts]]:
        """Yield the counts of orders 3 and above for each slice."""
        return (_load_levels(self.get_slice_path(slice_index)) for slice_index in range(self.slice_count))

    def iter_levels(self) -> Iterator[NgramCounts]:
        yield self.load_bigrams()
        for levels in self.iter_higher_orders():
            yield from levels

    def get_slice_path(self, slice_index: int) -> Path:
        return self.stem.with_suffix(f".{slice_index}")


@dataclass(frozen=True)
class CorpusCounts:
    corpus: Corpus
    unigrams: NgramCounts  # one empty context, with every word as a follower
    partitions: list[CountedPartition]
    spectra: Integers  # row order - 1: the number of n-grams with an adjusted count of 0, 1, 2, 3, 4 and more


def count_ngrams(corpus: Corpus, order: int, executor: Executor, max_singleton_order: int = 5) -> CorpusCounts:
    """Count n-grams up to `order`.

    At orders above both `max_singleton_order` and 2, singletons are included in the totals but are not listed.
    """
    spectra = np.zeros((order, _SPECTRUM_LENGTH), np.int64)
    adjusted_counts = corpus.counts if order == 1 else np.zeros_like(corpus.counts)
    partitions = []
    if order > 1:
        count_partition = partial(_count_partition, max_singleton_order=max_singleton_order)
        for partition, partition_spectra, follower_ids, context_counts in executor.map(
            "Counting", count_partition, shuffle_corpus(corpus, order, executor)
        ):
            partitions.append(partition)
            spectra += partition_spectra
            adjusted_counts[follower_ids] += context_counts
        for shard in corpus.shards:
            shard.rows_path.unlink()
    spectra[0] = _compute_spectrum(adjusted_counts)
    empty_context, word_ids = np.zeros((1, 0), np.uint32), np.arange(len(adjusted_counts))
    totals, adjusted_totals = corpus.counts.sum(keepdims=True), adjusted_counts.sum(keepdims=True)
    unigrams = NgramCounts(
        empty_context, word_ids[:1], totals, adjusted_totals, word_ids, corpus.counts, adjusted_counts
    )
    return CorpusCounts(corpus, unigrams, partitions, spectra)


def _count_partition(partition: Partition, max_singleton_order: int) -> tuple[CountedPartition, Integers, Ids, Ids]:
    """Return the counted partition, its spectra, its follower ids, and each follower's number of bigram contexts."""
    counted = CountedPartition(partition.word_range, partition.counts_path, partition.offsets.shape[1] - 1)
    spectra = np.zeros((partition.order, _SPECTRUM_LENGTH), np.int64)
    bigrams = None
    for slice_index, rows in enumerate(partition.iter_slices()):
        slice_bigrams, *higher_levels = count_rows(rows, partition.word_range, partition.start_id, max_singleton_order)
        bigrams = slice_bigrams if bigrams is None else merge_bigrams(bigrams, slice_bigrams)
        _save_levels(counted.get_slice_path(slice_index), higher_levels)
        is_long_enough = np.ones(len(rows), bool)
        for level in higher_levels:
            is_long_enough &= rows[:, 1 - level.order] != partition.start_id
            spectra[level.order - 1] += _compute_spectrum(level.adjusted_counts)
            spectra[level.order - 1, 1] += np.count_nonzero(is_long_enough) - level.counts.sum()
    assert bigrams is not None, "a partition has at least one slice"
    _save_levels(counted.stem, [bigrams])
    spectra[1] = _compute_spectrum(bigrams.adjusted_counts)
    follower_ids = np.sort(bigrams.followers.astype(np.uint32))
    run_starts = find_run_starts(follower_ids)
    return counted, spectra, follower_ids[run_starts], np.diff(run_starts, append=len(follower_ids)).astype(np.uint32)


def _save_levels(path: Path, levels: list[NgramCounts]) -> None:
    """Save with the narrowest dtypes: most counts fit in two bytes, and a large run's files exceed the page cache."""
    save_pickle(
        path, [_cast_columns(level, lambda column: np.min_scalar_type(column.max(initial=0))) for level in levels]
    )


def _load_levels(path: Path) -> list[NgramCounts]:
    return [_cast_columns(level, lambda column: np.int64) for level in load_pickle(path)]


def _cast_columns(level: NgramCounts, get_dtype: Callable[[Integers], DTypeLike]) -> NgramCounts:
    columns = level.parent_indices, level.totals, level.adjusted_totals, level.keys, level.counts, level.adjusted_counts
    return NgramCounts(level.contexts, *(column.astype(get_dtype(column), copy=False) for column in columns))


def _compute_spectrum(adjusted_counts: Integers) -> Integers:
    """Return the count of counts. The last bin includes all higher counts."""
    return np.bincount(np.minimum(adjusted_counts, _SPECTRUM_LENGTH - 1), minlength=_SPECTRUM_LENGTH)
