"""The n-gram occurrences of a workspace directory, as one 64-bit row each.

A row packs the hash of the context, the word id and the file id, from the high bits to the low. Rows are sorted, so
those of one context are contiguous, and within them those of one word. One binary search finds a context's successors,
and a file's rows can be excluded from a result or removed from the table.
"""

import mmap
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_CONTEXT_LENGTH = 3
_FILE_BITS = 14
_WORD_BITS = 20
FILE_ID_LIMIT = 1 << _FILE_BITS
WORD_ID_LIMIT = 1 << _WORD_BITS
_CONTEXT_SHIFT = _FILE_BITS + _WORD_BITS
# The top bits of the hash select a shard, so that an update copies only a small part of the table at a time.
_SHARD_BITS = 6
_UINT64_MASK = (1 << 64) - 1
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15

type Rows = NDArray[np.uint64]
# An int for one lookup, or a uint64 array for a batch.
type _Hash = Any
# By file id, the id that a group of near-duplicates shares. A file that has not been compared yet has NO_GROUP.
type GroupIds = NDArray[np.int16]
NO_GROUP = -1

NO_ROWS = np.zeros(0, np.uint64)


class TokenBatch(NamedTuple):
    """The concatenated tokens of some files, as parallel arrays. The first token of a file is never a word."""

    ids: NDArray[np.uint32]
    file_ids: NDArray[np.uint16]
    is_word: NDArray[np.bool_]
    starts_file: NDArray[np.bool_]


class SuccessorArrays(NamedTuple):
    """Parallel arrays with one element for each word that follows a context."""

    word_ids: NDArray[np.intp]
    counts: NDArray[np.intp]
    is_multi_file: NDArray[np.bool_]  # near-duplicates count as one file


class NgramTable:
    """One thread may update it while others read it."""

    def __init__(self) -> None:
        self._shards: list[Rows] = [NO_ROWS] * (1 << _SHARD_BITS)

    def update_files(self, removed_file_ids: Collection[int], added: TokenBatch, pause: Callable[[], None]) -> None:
        is_kept = np.ones(FILE_ID_LIMIT, np.bool_)
        is_kept[list(removed_file_ids)] = False
        shard_indexes, new_rows = map(np.concatenate, zip(*_build_rows(added), strict=True))
        new_rows = new_rows[shard_indexes.argsort(kind="stable")]
        new_rows_by_shard = np.split(new_rows, np.bincount(shard_indexes, minlength=len(self._shards)).cumsum())
        for index, rows in enumerate(self._shards):
            pause()
            if removed_file_ids:
                rows = rows[is_kept[_get_file_ids(rows)]]
            self._shards[index] = _merge_rows(rows, new_rows_by_shard[index])

    def find_rows(
        self, history: Sequence[int | None], excluded_file_id: int | None, word_id: int | None = None
    ) -> Rows:
        """Return the rows of a context or, given `word_id`, only those of that successor.

        `history` has the context's token ids, most recent first. None stands for a token that is in no file.
        """
        context_hash = 0
        for token_id in history:
            if token_id is None:
                return NO_ROWS
            context_hash = _extend_hash(context_hash, token_id)
        shard, min_row = self._shards[_get_shard_index(context_hash)], _get_context_bits(context_hash)
        if word_id is None:
            max_row = min_row | ((1 << _CONTEXT_SHIFT) - 1)
        else:
            min_row |= word_id << _FILE_BITS
            max_row = min_row | (FILE_ID_LIMIT - 1)
        start, stop = shard.searchsorted(np.array([min_row, max_row], np.uint64)).tolist()
        rows = shard[start:stop]
        return rows if start == stop or excluded_file_id is None else rows[_get_file_ids(rows) != excluded_file_id]


def count_successors(rows: Rows, group_ids: GroupIds) -> SuccessorArrays:
    """Count the words in the `rows` of one context."""
    word_ids = (rows.view(np.int64) >> _FILE_BITS) & (WORD_ID_LIMIT - 1)
    is_boundary = np.ones(len(rows) + 1, np.bool_)
    np.not_equal(word_ids[1:], word_ids[:-1], out=is_boundary[1:-1])
    boundaries = is_boundary.nonzero()[0]
    starts, stops = boundaries[:-1], boundaries[1:]
    # A word's rows are sorted by file id, so its first and last rows suffice unless their groups are equal or unknown.
    first_file_ids, last_file_ids = _get_file_ids(rows[starts]), _get_file_ids(rows[stops - 1])
    first_groups, last_groups = group_ids[first_file_ids], group_ids[last_file_ids]
    is_multi_file = first_file_ids != last_file_ids
    if (is_multi_file & ((first_groups == last_groups) | (np.minimum(first_groups, last_groups) == NO_GROUP))).any():
        groups = get_group_ids(rows, group_ids)
        # As an unsigned value, NO_GROUP is never the minimum.
        is_multi_file = np.maximum.reduceat(groups, starts) > np.minimum.reduceat(groups.view(np.uint16), starts)
    return SuccessorArrays(word_ids[starts], stops - starts, is_multi_file)


def get_group_ids(rows: Rows, group_ids: GroupIds) -> GroupIds:
    """Return the group id of each row's file."""
    return group_ids[_get_file_ids(rows)]


def sample_file_ids(rows: Rows, group_ids: GroupIds, max_count: int) -> list[int]:
    """Return the file ids of about `max_count` evenly spaced rows, with at most one file from each group."""
    file_ids = _get_file_ids(rows[:: len(rows) // (max_count + 1) + 1])
    return list(dict(zip(group_ids[file_ids].tolist(), file_ids.tolist(), strict=True)).values())


def _merge_rows(sorted_rows: Rows, new_rows: Rows) -> Rows:
    length = len(sorted_rows) + len(new_rows)
    # Mapped memory is returned to the system. Replaced shards would fragment the heap, as each is larger than the last.
    buffer = mmap.mmap(-1, max(length, 1) * sorted_rows.itemsize, access=mmap.ACCESS_COPY)
    merged = np.frombuffer(buffer, np.uint64, length)
    np.concatenate([sorted_rows, np.sort(new_rows)], out=merged)
    merged.sort(kind="stable")  # a stable sort merges two sorted runs in one pass
    return merged


def _build_rows(tokens: TokenBatch) -> Iterator[tuple[NDArray[np.uint8], Rows]]:
    """For each context length, yield the shard indexes and the rows of the n-grams in `tokens`."""
    positions = np.flatnonzero(tokens.is_word)
    hashes = np.zeros(len(positions), np.uint64)
    for distance in range(1, MAX_CONTEXT_LENGTH + 1):
        hashes = _extend_hash(hashes, tokens.ids[positions - distance].astype(np.uint64))
        word_bits = tokens.ids[positions].astype(np.uint64) << _FILE_BITS
        rows = _get_context_bits(hashes) | word_bits | tokens.file_ids[positions]
        yield _get_shard_index(hashes).astype(np.uint8), rows
        has_longer_context = ~tokens.starts_file[positions - distance]
        positions, hashes = positions[has_longer_context], hashes[has_longer_context]


def _extend_hash(context_hash: _Hash, token_id: _Hash) -> _Hash:
    """Return the hash of the context with the earlier token `token_id` added."""
    return ((context_hash ^ (context_hash >> 29)) + token_id + 1) * _HASH_MULTIPLIER & _UINT64_MASK


def _get_shard_index(context_hash: _Hash) -> _Hash:
    return context_hash >> (64 - _SHARD_BITS)


def _get_context_bits(context_hash: _Hash) -> _Hash:
    """Return the context's row with a word id and file id of 0. It omits the bits that select the shard."""
    return (context_hash >> (_CONTEXT_SHIFT - _SHARD_BITS) << _CONTEXT_SHIFT) & _UINT64_MASK


def _get_file_ids(rows: Rows) -> NDArray[np.int64]:
    return rows.view(np.int64) & (FILE_ID_LIMIT - 1)
