"""The shuffle: each token and its context form a row, which is routed to a partition by the nearest context word.

All n-grams that share a context, or that back off to one another, are then in one partition. A partition is read in
slices of bounded size. Only the partition of a single very frequent word has several slices; its rows are assigned to
them by the second-nearest word.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids
from foreword.text.tokens import END, START
from foreword.train.corpus import Corpus
from foreword.train.executor import Executor, load_pickle, save_pickle
from foreword.train.shards import BOUNDARY, Shard

_QUANTILE_BITS = 16
_WRITE_BATCH_ROWS = 1 << 15


@dataclass(frozen=True)
class Partition:
    word_range: range  # the ids of the nearest context words
    order: int
    start_id: int
    end_id: int
    row_paths: list[str]  # by shard
    offsets: NDArray[np.int64]  # by shard: the start row of each slice, then the end row of the last
    counts_path: Path

    def iter_slices(self) -> Iterator[Ids]:
        """Yield each slice as rows of `order` word ids in text order. Ids before a START in a row are meaningless."""
        for start_rows, stop_rows in pairwise(self.offsets.T):
            rows = np.empty(((stop_rows - start_rows).sum(), self.order), np.uint32)
            row_count = 0
            for path, start, stop in zip(self.row_paths, start_rows.tolist(), stop_rows.tolist(), strict=True):
                if stop > start:
                    _read_rows(Path(path), start, rows[row_count : row_count + stop - start])
                    row_count += stop - start
            yield _restore_end_tokens(rows, self.start_id, self.end_id)


def _read_rows(path: Path, start: int, destination: Ids) -> None:
    """Fill `destination` with the rows of `path`, beginning at row `start`."""
    with path.open("rb") as file:
        file.seek(start * destination.strides[0])
        if file.readinto(destination.data) < destination.nbytes:
            raise OSError(f"{path} is truncated")


@dataclass(frozen=True)
class _RoutingTable:
    """Arrays, indexed by global word index, that determine the slice of each row."""

    word_ids: Ids
    first_slices: Ids
    slice_counts: Ids
    quantiles: Ids  # the fixed-point share of all tokens that have a lower id
    total_slice_count: int


def shuffle_corpus(corpus: Corpus, order: int, executor: Executor) -> list[Partition]:
    """Write the rows of each shard, grouped by partition. `order` must be at least 2."""
    start_id, end_id = corpus.get_word_id(START), corpus.get_word_id(END)
    context_counts = corpus.counts.copy()
    context_counts[[start_id, end_id]] = context_counts[[end_id, start_id]]
    first_word_ids, slice_counts = _plan_partitions(context_counts, executor.limits.slice_rows)
    first_slices = np.concatenate([[0], slice_counts.cumsum()])
    word_ids = _get_context_ids(corpus)
    partition_indices = np.searchsorted(first_word_ids, word_ids, "right") - 1
    quantiles = ((context_counts.cumsum() - context_counts) << _QUANTILE_BITS) // (context_counts.sum() + 1)
    routes_path = executor.directory / "routes"
    first_slice_by_word, slice_count_by_word, quantile_by_word = (
        column.astype(np.uint32)
        for column in (first_slices[partition_indices], slice_counts[partition_indices], quantiles[word_ids])
    )
    save_pickle(
        routes_path,
        _RoutingTable(word_ids, first_slice_by_word, slice_count_by_word, quantile_by_word, int(first_slices[-1])),
    )

    scatter = partial(_scatter_shard, routes_path=routes_path, order=order)
    offsets = np.array(list(executor.map("Sorting", scatter, list(corpus.shards))))
    row_paths = [str(shard.rows_path) for shard in corpus.shards]
    bounds = zip(
        pairwise([*first_word_ids.tolist(), len(context_counts)]), pairwise(first_slices.tolist()), strict=True
    )
    return [
        Partition(
            range(*word_bounds),
            order,
            start_id,
            end_id,
            row_paths,
            offsets[:, first_slice : stop_slice + 1],
            routes_path.with_name(f"{first_slice}.counts"),
        )
        for word_bounds, (first_slice, stop_slice) in bounds
    ]


def _plan_partitions(context_counts: NDArray[np.int64], slice_rows: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Return the first word id and the slice count of each partition."""
    is_frequent = context_counts > slice_rows
    starts_partition = np.diff((context_counts.cumsum() - context_counts) // slice_rows, prepend=-1) > 0
    first_word_ids = np.flatnonzero(starts_partition | is_frequent)
    slice_counts = np.where(is_frequent[first_word_ids], context_counts[first_word_ids] // slice_rows + 1, 1)
    return first_word_ids, np.minimum(slice_counts, 1 << (_QUANTILE_BITS - 1))


def _get_context_ids(corpus: Corpus) -> Ids:
    """Map global word indices to ids. In a context, a sentence boundary is START, not END."""
    start_id, end_id = corpus.get_word_id(START), corpus.get_word_id(END)
    return np.where(corpus.id_by_global_index == end_id, np.uint32(start_id), corpus.id_by_global_index)


def _scatter_shard(shard: Shard, routes_path: Path, order: int) -> NDArray[np.int64]:
    """Write the rows of `shard`, sorted by slice, and return the start offset of each slice."""
    routes: _RoutingTable = load_pickle(routes_path)
    global_indices, tokens = load_pickle(shard.global_indices_path), load_pickle(shard.tokens_path)
    nearest_tokens = tokens[:-1]
    slice_dtype = np.min_scalar_type(routes.total_slice_count)
    slice_indices = routes.first_slices[global_indices].astype(slice_dtype).take(nearest_tokens)
    slice_counts = routes.slice_counts[global_indices]
    split_rows = np.flatnonzero((slice_counts > 1).take(nearest_tokens))
    quantiles = routes.quantiles[global_indices].take(tokens.take(split_rows - 1))
    slice_offsets = quantiles * slice_counts.take(nearest_tokens.take(split_rows)) >> _QUANTILE_BITS
    slice_indices[split_rows] += slice_offsets.astype(slice_dtype)

    sort_indices = slice_indices.argsort(kind="stable")
    rows = _create_row_view(routes.word_ids[global_indices].take(tokens), order)
    with shard.rows_path.open("wb") as file:
        for start in range(0, len(sort_indices), _WRITE_BATCH_ROWS):
            file.write(rows[sort_indices[start : start + _WRITE_BATCH_ROWS]].data)
    return np.concatenate([[0], np.bincount(slice_indices, minlength=routes.total_slice_count).cumsum()])


def _create_row_view(word_ids: Ids, order: int) -> NDArray[np.void]:
    """Return a sliding window that ends at each token but the first. Void items are the fastest for numpy to copy."""
    padded = np.concatenate([np.full(order - 2, word_ids[0]), word_ids])
    return np.ndarray(len(word_ids) - 1, f"V{order * word_ids.itemsize}", padded, strides=word_ids.strides)


def _restore_end_tokens(rows: Ids, start_id: int, end_id: int) -> Ids:
    """Replace START with END in the last column: a predicted boundary ends the sentence."""
    rows[np.flatnonzero(rows[:, -1] == start_id), -1] = end_id
    return rows


def sample_sentence_rows(corpus: Corpus, order: int, step: int) -> Ids:
    """Return the rows of every `step`-th sentence, in the format of `Partition.iter_slices`."""
    word_ids = _get_context_ids(corpus)
    width = max(order, 2)
    sampled_rows = []
    for shard, sentence_offset in corpus.shards.items():
        tokens = load_pickle(shard.tokens_path)
        sentence_indices = (tokens[:-1] == BOUNDARY).cumsum() + sentence_offset
        rows = _create_row_view(word_ids[load_pickle(shard.global_indices_path)].take(tokens), width)
        sampled_rows.append(rows[sentence_indices % step == 0].view(np.uint32).reshape(-1, width))
    start_id, end_id = corpus.get_word_id(START), corpus.get_word_id(END)
    return _restore_end_tokens(np.concatenate(sampled_rows), start_id, end_id)[:, -order:]
