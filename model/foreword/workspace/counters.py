"""Counts of words or terms over many files, from which one file's counts can be subtracted."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.index.prefix_search import find_prefix_range, select_top_indexes
from foreword.text.tokens import fold_case

# One file's counts: a uint32 for each key, with the id in the high bits and the count, saturated, in the low bits.
type PackedCounts = bytes
_COUNT_BITS = 12
_MAX_COUNT = (1 << _COUNT_BITS) - 1
KEY_ID_LIMIT = 1 << (32 - _COUNT_BITS)

type Integers = NDArray[np.int32]


class CountSnapshot(NamedTuple):
    """A copy of a `KeyCounter`'s counts, sorted by folded key."""

    keys: list[str]
    ranks: Integers  # by id, the index into the other fields
    counts: Integers
    file_counts: Integers  # the number of files that contain each key

    def count_as_one_file(self, files: list[PackedCounts]) -> None:
        """Reduce `file_counts` in place, so that `files` together add at most 1 for each key."""
        ids, file_counts = np.unique(_unpack_counts(b"".join(files))[0], return_counts=True)
        self.file_counts[self.ranks[ids]] -= file_counts - 1

    def subtract_file(self, packed_counts: PackedCounts) -> CountSnapshot:
        """Return a copy without the counts of one file."""
        ids, subtracted_counts = _unpack_counts(packed_counts)
        indexes, counts, file_counts = self.ranks[ids], self.counts.copy(), self.file_counts.copy()
        counts[indexes] -= subtracted_counts
        file_counts[indexes] -= 1
        return self._replace(counts=counts, file_counts=file_counts)

    def find_most_frequent(self, prefix: str, max_count: int) -> dict[str, float]:
        """Return up to `max_count` of the most frequent keys with the folded `prefix`, and their counts."""
        if not (span := find_prefix_range(self.keys, prefix, key=fold_case)):
            return {}
        counts = self.counts[span.start : span.stop]
        indexes = select_top_indexes(counts, max_count).tolist()
        return {self.keys[span[index]]: count for index in indexes if (count := counts.item(index))}

    def get_form_counts(self, word: str) -> dict[str, int]:
        """Return the count of each key that folds to `word`."""
        form_counts, index = {}, bisect_left(self.keys, word, key=fold_case)
        while index < len(self.keys) and fold_case(self.keys[index]) == word:
            if count := self.counts.item(index):
                form_counts[self.keys[index]] = count
            index += 1
        return form_counts


class KeyTable:
    """Strings by id. An id is never reused, since other tables refer to it."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._sorted_keys: list[str] = []
        self._sorted_ids: Integers = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self._keys)

    def add_key(self, key: str) -> int:
        """Return the new id of `key`, which must not be in the table yet."""
        self._keys.append(key)
        return len(self._keys) - 1

    def get_keys(self, ids: Iterable[int]) -> Iterator[str]:
        return map(self._keys.__getitem__, ids)

    def sort_keys(self, pause: Callable[[], None]) -> tuple[list[str], Integers]:
        """Return the keys, sorted by their folded form, and their ids."""
        if new_keys := self._keys[len(self._sorted_keys) :]:
            keys = self._sorted_keys + new_keys
            folded = np.array([key if key.islower() else fold_case(key) for key in keys], object)
            pause()
            order = folded.argsort(kind="stable")
            pause()
            new_ids = np.arange(len(self._sorted_keys), len(keys), dtype=np.int32)
            self._sorted_ids = np.concatenate([self._sorted_ids, new_ids])[order]
            self._sorted_keys = np.array(keys, object)[order].tolist()
        return self._sorted_keys, self._sorted_ids


class KeyCounter:
    """For each key of a `KeyTable`, its number of occurrences and the number of files that contain it."""

    def __init__(self, keys: KeyTable) -> None:
        self._keys = keys
        self._table = np.zeros((2, 0), np.int32)  # by id; row 0: occurrences, row 1: files

    def add_file(self, key_ids: NDArray[np.int64]) -> PackedCounts:
        """Count one file, given the id of each occurrence. Pass the result to `remove_file` to undo this."""
        if not len(key_ids):
            return b""
        ids, counts = np.unique(key_ids[key_ids < KEY_ID_LIMIT], return_counts=True)
        counts = np.minimum(counts, _MAX_COUNT)
        packed_counts: PackedCounts = (ids << _COUNT_BITS | counts).astype(np.uint32).tobytes()
        self._add_counts(ids, counts, 1)
        return packed_counts

    def remove_file(self, packed_counts: PackedCounts) -> None:
        self._add_counts(*_unpack_counts(packed_counts), -1)

    def create_snapshot(self, pause: Callable[[], None]) -> CountSnapshot:
        self._ensure_capacity()
        keys, ids = self._keys.sort_keys(pause)
        ranks = np.empty_like(ids)
        ranks[ids] = np.arange(len(ids))
        counts, file_counts = self._table
        return CountSnapshot(keys, ranks, counts[ids], file_counts[ids])

    def _add_counts(self, ids: NDArray[np.intp], added_counts: NDArray[np.integer], sign: int) -> None:
        self._ensure_capacity()
        counts, file_counts = self._table
        counts[ids] += sign * added_counts
        file_counts[ids] += sign

    def _ensure_capacity(self) -> None:
        if (missing_count := len(self._keys) - self._table.shape[1]) > 0:
            self._table = np.pad(self._table, ((0, 0), (0, missing_count + len(self._keys) // 8)))


def _unpack_counts(packed_counts: PackedCounts) -> tuple[NDArray[np.intp], Integers]:
    """Return the key ids and their counts."""
    packed = np.frombuffer(packed_counts, np.uint32)
    return (packed >> _COUNT_BITS).astype(np.intp), (packed & _MAX_COUNT).astype(np.int32)
