"""Sort-based n-gram counting for one slice of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids

type Integers = NDArray[np.int64]

ID_BITS = 32
ID_MASK = (1 << ID_BITS) - 1


@dataclass(frozen=True)
class NgramCounts:
    """The n-grams of one order, sorted by context and then by follower.

    An adjusted count is the Kneser-Ney continuation count: the number of distinct words that precede the n-gram. At the
    highest order, and at the start of a sentence, it equals the raw count.
    """

    contexts: Ids  # one row per context, nearest word first
    parent_indices: Integers  # by context: the index, in the next lower order, of the context without its farthest word
    totals: Integers  # by context: the total count of its followers, including unlisted ones
    adjusted_totals: Integers
    keys: Integers  # by n-gram: see `pack_keys`
    counts: Integers
    adjusted_counts: Integers

    @property
    def order(self) -> int:
        return int(self.contexts.shape[1]) + 1

    @cached_property
    def context_indices(self) -> Integers:
        return self.keys >> ID_BITS

    @cached_property
    def followers(self) -> Integers:
        return self.keys & ID_MASK

    def sum_by_context(self, values: NDArray[np.integer | np.floating]) -> NDArray[np.float64]:
        return np.bincount(self.context_indices, values, len(self.contexts)).astype(np.float64, copy=False)

    def find_suffix_indices(self, lower_level: NgramCounts) -> NDArray[np.intp]:
        """Return the index in `lower_level` of each n-gram without its first word."""
        return lower_level.keys.searchsorted(pack_keys(self.parent_indices.take(self.context_indices), self.followers))


def pack_keys(context_indices: NDArray[np.integer], word_ids: NDArray[np.integer]) -> Integers:
    """Pack each context index and word id into one sortable 64-bit key."""
    keys: Integers = np.left_shift(context_indices, ID_BITS, dtype=np.int64)
    keys |= word_ids
    return keys


def find_run_starts(sorted_values: NDArray[np.integer]) -> NDArray[np.intp]:
    is_start = np.ones(len(sorted_values), bool)
    np.not_equal(sorted_values[1:], sorted_values[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


def count_rows(rows: Ids, word_range: range, start_id: int, max_singleton_order: int) -> list[NgramCounts]:
    """Return the counts of orders 2 and above. Order 2 has a context for every id in `word_range`, even if unseen.

    At orders above both `max_singleton_order` and 2, singletons and contexts that have only singletons are not listed.
    This makes pruned models fast to train: most rows are dropped before the higher orders are sorted.
    """
    contexts = np.arange(word_range.start, word_range.stop, dtype=np.uint32)[:, None]
    context_index_by_row = np.subtract(rows[:, -2], word_range.start, dtype=np.int64)
    totals = np.bincount(context_index_by_row, minlength=len(word_range))
    keys, counts = _count_keys(pack_keys(context_index_by_row, rows[:, -1]), keep_singletons=True)
    levels = [NgramCounts(contexts, np.zeros_like(totals), totals, totals.copy(), keys, counts, counts.copy())]
    row_indices = np.arange(len(rows))
    for order in range(3, rows.shape[1] + 1):
        lower_level = levels[-1]
        is_extendable = (lower_level.contexts[:, -1] != start_id) & (lower_level.totals > 0)
        extendable_rows = np.flatnonzero(is_extendable.take(context_index_by_row))
        level, row_indices, context_index_by_row = _count_next_order(
            rows,
            row_indices.take(extendable_rows),
            context_index_by_row.take(extendable_rows),
            lower_level,
            order <= max_singleton_order,
        )
        _adjust_counts(lower_level, level)
        levels.append(level)
    return levels


def _count_next_order(
    rows: Ids, row_indices: Integers, parent_index_by_row: Integers, lower_level: NgramCounts, keep_singletons: bool
) -> tuple[NgramCounts, Integers, Integers]:
    """Count the next order for `rows[row_indices]`.

    Return the counts, the indices of the rows whose contexts are listed, and the context index of each such row.
    """
    parent_index_by_row, farthest_ids, row_indices = _sort_rows(
        parent_index_by_row, rows[:, -lower_level.order - 1][row_indices], row_indices
    )
    run_starts = find_run_starts(pack_keys(parent_index_by_row, farthest_ids))
    totals = np.diff(run_starts, append=len(row_indices))
    context_index_by_row = np.repeat(np.arange(len(run_starts)), totals)
    keys, counts = _count_keys(pack_keys(context_index_by_row, rows[:, -1][row_indices]), keep_singletons)
    if not keep_singletons:
        is_listed = np.zeros(len(run_starts), bool)
        is_listed[keys >> ID_BITS] = True
        row_indices = row_indices.compress(is_listed.take(context_index_by_row))
        listed_contexts = np.flatnonzero(is_listed)
        run_starts, totals = run_starts.take(listed_contexts), totals.take(listed_contexts)
        context_index_by_row = np.repeat(np.arange(len(run_starts)), totals)
        keys = pack_keys(listed_contexts.searchsorted(keys >> ID_BITS), keys & ID_MASK)
    parent_indices = parent_index_by_row.take(run_starts)
    contexts = np.column_stack(
        [lower_level.contexts.take(parent_indices, axis=0), farthest_ids.take(run_starts).astype(np.uint32)]
    )
    level = NgramCounts(contexts, parent_indices, totals, totals.copy(), keys, counts, counts.copy())
    return level, row_indices, context_index_by_row


def _sort_rows(context_indices: Integers, word_ids: Ids, row_indices: Integers) -> tuple[Integers, Integers, Integers]:
    """Sort three columns by the first two. If they fit in 63 bits, a packed sort is 3 times as fast as argsort."""
    context_bits, word_bits, index_bits = (
        int(column.max(initial=0)).bit_length() for column in (context_indices, word_ids, row_indices)
    )
    if context_bits + word_bits + index_bits > 63:
        sort_indices = pack_keys(context_indices, word_ids).argsort()
        return context_indices[sort_indices], word_ids[sort_indices].astype(np.int64), row_indices[sort_indices]
    packed = context_indices << word_bits
    packed |= word_ids
    packed <<= index_bits
    packed |= row_indices
    packed.sort()
    row_indices = packed & ((1 << index_bits) - 1)
    packed >>= index_bits
    return packed >> word_bits, packed & ((1 << word_bits) - 1), row_indices


def _count_keys(keys: Integers, keep_singletons: bool) -> tuple[Integers, Integers]:
    keys.sort()
    if not keep_singletons:
        keys = keys[1:].compress(keys[1:] == keys[:-1])
    run_starts = find_run_starts(keys)
    return keys.take(run_starts), np.diff(run_starts, append=len(keys)) + (not keep_singletons)


def _adjust_counts(lower_level: NgramCounts, level: NgramCounts) -> None:
    """Convert the counts of `lower_level` to continuation counts, by subtracting the repeats in `level`.

    Singletons have no repeats, so the result is correct even if they are not listed.
    """
    repeated_indices = np.flatnonzero(level.counts > 1)
    keys, repeat_counts = level.keys.take(repeated_indices), level.counts.take(repeated_indices) - 1
    parent_indices = level.parent_indices.take(keys >> ID_BITS)
    suffix_indices = lower_level.keys.searchsorted(pack_keys(parent_indices, keys & ID_MASK))
    np.subtract.at(lower_level.adjusted_counts, suffix_indices, repeat_counts)
    np.subtract.at(lower_level.adjusted_totals, parent_indices, repeat_counts)


def merge_bigrams(first: NgramCounts, second: NgramCounts) -> NgramCounts:
    """Sum the bigram counts of two slices of one partition."""
    all_keys = np.concatenate([first.keys, second.keys])
    sort_indices = all_keys.argsort(kind="stable")
    run_starts = find_run_starts(all_keys.take(sort_indices))
    counts, adjusted_counts = (
        np.add.reduceat(np.concatenate(pair).take(sort_indices), run_starts)
        for pair in [(first.counts, second.counts), (first.adjusted_counts, second.adjusted_counts)]
    )
    totals, adjusted_totals = first.totals + second.totals, first.adjusted_totals + second.adjusted_totals
    return NgramCounts(
        first.contexts,
        first.parent_indices,
        totals,
        adjusted_totals,
        all_keys[sort_indices[run_starts]],
        counts,
        adjusted_counts,
    )
