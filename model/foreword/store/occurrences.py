"""The table of occurrences: which save of which document had each hash. A row packs all those of one bucket."""

import sqlite3
from collections.abc import Callable, Iterator
from itertools import batched
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from foreword.store.batched_queries import query_in_batches
from foreword.store.ngram_hasher import Hashes

# A hash's top 16 bits are its bucket. An entry has the other 48, and 24 bits for the save's id and the vote.
_BUCKET_SHIFT = 48
_ENTRY = np.dtype([("hash_low", "<u4"), ("hash_high", "<u2"), ("source_low", "<u2"), ("source_high", "u1")])
_VOTE_BITS = 2
MAX_SAVE_ID = (1 << (24 - _VOTE_BITS)) - 1
_BUCKETS_PER_READ = 2048


class Occurrences(NamedTuple):
    hashes: Hashes
    save_ids: NDArray[np.int32]
    capital_votes: NDArray[np.int8]  # 1 for a word with capitals, -1 for one without, 0 if that is not known

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        empty = np.zeros(0, np.uint64), np.zeros(0, np.int32), np.zeros(0, np.int8)
        return cls(*(np.concatenate(column) for column in zip(empty, *parts, strict=True)))

    def select(self, selector: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return type(self)(self.hashes[selector], self.save_ids[selector], self.capital_votes[selector])


class OccurrenceTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def find_occurrences(self, hashes: Hashes) -> tuple[NDArray[np.int32], Occurrences]:
        """Return the index in `hashes` of each matching occurrence, and the occurrences."""
        order = hashes.argsort().astype(np.int32)
        sorted_hashes, indexes, parts = hashes[order], [order[:0]], []
        for _, stored in self._read_buckets(sorted_hashes):
            positions = sorted_hashes.searchsorted(stored.hashes).clip(max=len(hashes) - 1)
            is_match = sorted_hashes[positions] == stored.hashes
            indexes.append(order[positions[is_match]])
            parts.append(stored.select(is_match))
        return np.concatenate(indexes), Occurrences.concatenate(parts)

    def add_occurrences(self, occurrences: Occurrences) -> None:
        statement = """insert into occurrences values (?, ?)
        on conflict (bucket) do update set entries = cast(entries || excluded.entries as blob)"""
        self._connection.executemany(statement, _pack_buckets(occurrences))

    def remove_occurrences(
        self, is_removed: Callable[[Occurrences], NDArray[np.bool_]], hashes: Hashes | None = None
    ) -> None:
        """Remove the occurrences that `is_removed` marks, from the buckets of `hashes` or else from all."""
        for buckets, stored in self._read_buckets(hashes):
            if (mask := is_removed(stored)).any():
                query_in_batches(self._connection, "delete from occurrences where bucket in ({})", buckets)
                self.add_occurrences(stored.select(~mask))

    def _read_buckets(self, hashes: Hashes | None) -> Iterator[tuple[tuple[int, ...], Occurrences]]:
        requested = (
            range(1 << 64 - _BUCKET_SHIFT) if hashes is None else np.flatnonzero(_count_by_bucket(hashes)).tolist()
        )
        query = "select bucket, entries from occurrences where bucket in ({})"
        for buckets in batched(requested, _BUCKETS_PER_READ, strict=False):
            if rows := query_in_batches(self._connection, query, buckets):
                yield buckets, _unpack_buckets(rows)


def _count_by_bucket(hashes: Hashes) -> NDArray[np.intp]:
    return np.bincount((hashes >> _BUCKET_SHIFT).astype(np.intp))


def _pack_buckets(occurrences: Occurrences) -> Iterator[tuple[int, bytes]]:
    # The top half of the hash gives the bucket, and hides the text's order. `sort` is much faster than `argsort`.
    sort_keys = np.sort(occurrences.hashes >> 32 << 32 | np.arange(len(occurrences.hashes), dtype=np.uint64))
    hashes, save_ids, capital_votes = occurrences.select(sort_keys.astype(np.uint32).astype(np.intp))
    sources = save_ids << _VOTE_BITS | capital_votes + 1
    entries = np.empty(len(hashes), _ENTRY)
    entries["hash_low"], entries["hash_high"] = hashes, hashes >> 32
    entries["source_low"], entries["source_high"] = sources, sources >> 16
    sizes = _count_by_bucket(hashes)
    buckets = np.flatnonzero(sizes)
    data, offsets = entries.tobytes(), [0, *(sizes[buckets].cumsum() * _ENTRY.itemsize).tolist()]
    return ((bucket, data[offsets[index] : offsets[index + 1]]) for index, bucket in enumerate(buckets.tolist()))


def _unpack_buckets(rows: list[tuple[int, bytes]]) -> Occurrences:
    buckets, blobs = zip(*rows, strict=True)
    if not all(isinstance(blob, bytes) and len(blob) % _ENTRY.itemsize == 0 for blob in blobs):
        raise sqlite3.DatabaseError("could not decode a bucket of occurrences")
    entries = np.frombuffer(b"".join(blobs), _ENTRY)
    hashes = np.array(buckets, np.uint64).repeat([len(blob) // _ENTRY.itemsize for blob in blobs]) << _BUCKET_SHIFT
    hashes |= entries["hash_high"].astype(np.uint64) << 32 | entries["hash_low"]
    sources = entries["source_high"].astype(np.int32) << 16 | entries["source_low"]
    return Occurrences(hashes.view(np.uint64), sources >> _VOTE_BITS, (sources % (1 << _VOTE_BITS) - 1).astype(np.int8))
