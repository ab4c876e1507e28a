"""Interning of whitespace-separated byte runs, without creating a Python object for each occurrence."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from random import Random

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids

type Offsets = NDArray[np.int32]

_CHUNK_BYTES = 1 << 18
_MAX_VECTORIZED_LENGTH = 32
_PREFIX_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


def intern_items[Item: Hashable](items: Sequence[Item], first: Item | None = None) -> tuple[list[Item], Ids]:
    """Return the distinct items, starting with `first` if given, and each item's index in that list."""
    index_by_item: defaultdict[Item, int] = defaultdict(count().__next__)
    if first is not None:
        index_by_item[first]
    indices = np.fromiter(map(index_by_item.__getitem__, items), np.uint32, len(items))
    return list(index_by_item), indices


def intern_runs(text: bytes) -> tuple[bytes, Ids]:
    """Like `intern_items(text.split())`, but return the distinct runs as one bytes object with a run per line.

    As in KenLM, a form feed is not whitespace. A trailing NUL in a run is ignored.
    """
    padded = b"".join([b" ", text, b" " * 8])
    starts, lengths = _find_runs(np.frombuffer(padded, np.uint8))
    representatives = _find_representative_runs(padded, starts, lengths)
    is_representative = np.zeros(len(starts), bool)
    is_representative[representatives] = True
    distinct_runs = np.flatnonzero(is_representative)
    run_ids = np.empty(len(starts), np.uint32)
    run_ids[distinct_runs] = np.arange(len(distinct_runs))
    return _join_runs(padded, starts[distinct_runs], lengths[distinct_runs]), run_ids.take(representatives)


def concatenate_spans[Value: np.generic](values: NDArray[Value], starts: Offsets, lengths: Offsets) -> NDArray[Value]:
    value_indices = np.repeat(starts - (lengths.cumsum(dtype=np.int32) - lengths), lengths)
    value_indices += np.arange(len(value_indices), dtype=np.int32)
    return values.take(value_indices)


def _find_runs(text: NDArray[np.uint8]) -> tuple[Offsets, Offsets]:
    """Return the start offset and length of each run. `text` must start and end with whitespace."""
    edges = []
    for offset in range(0, len(text), _CHUNK_BYTES):
        chunk = text[offset : offset + _CHUNK_BYTES + 1]
        is_space = (chunk == ord(" ")) | (chunk - ord("\t") <= ord("\n") - ord("\t")) | (chunk == ord("\r"))
        edges.append(np.flatnonzero(is_space[1:] != is_space[:-1]).astype(np.int32) + (offset + 1))
    starts, stops = np.concatenate(edges).reshape(-1, 2).T
    return starts.copy(), stops - starts


def _find_representative_runs(text: bytes, starts: Offsets, lengths: Offsets) -> Offsets:
    """Map each run to the index of one equal run, the same for all of them. Compares eight bytes at a time."""
    uint64_view = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    representatives = np.empty(len(starts), np.int32)
    long_runs = np.flatnonzero(lengths > _MAX_VECTORIZED_LENGTH)
    spans = zip(starts[long_runs].tolist(), lengths[long_runs].tolist(), strict=True)
    _, long_run_ids = intern_items([text[start : start + length] for start, length in spans])
    representatives[long_runs] = long_runs[_find_representative_rows([long_run_ids.astype(np.uint64)])]
    for min_length in range(0, _MAX_VECTORIZED_LENGTH, 8):
        run_indices = np.flatnonzero((lengths > min_length) & (lengths <= min_length + 8))
        run_starts = starts.take(run_indices)
        columns = [uint64_view[run_starts + offset] for offset in range(0, min_length + 8, 8)]
        columns[-1] &= _PREFIX_MASKS.take(lengths.take(run_indices) - min_length)
        representatives[run_indices] = run_indices.take(_find_representative_rows(columns))
    return representatives


def _find_representative_rows(columns: list[NDArray[np.uint64]], attempt: int = 0) -> Offsets:
    """Map each row to the index of one equal row, with a hash table. Rows that collide are rehashed recursively."""
    row_count = len(columns[0])
    hash_bits = min(row_count.bit_length() + 1, 19)
    rng = Random(attempt)
    hashes = np.zeros(row_count, np.uint64)
    for column in columns:
        hashes += column * np.uint64(rng.getrandbits(64) | 1)
    hashes >>= np.uint64(64 - hash_bits)
    slots = hashes.view(np.int64)
    table = np.empty(1 << hash_bits, np.int32)
    table[slots] = np.arange(row_count, dtype=np.int32)
    representatives = table.take(slots)
    collided_rows = np.flatnonzero(np.logical_or.reduce([column.take(representatives) != column for column in columns]))
    if len(collided_rows):
        representatives[collided_rows] = collided_rows.take(
            _find_representative_rows([column.take(collided_rows) for column in columns], attempt + 1)
        )
    return representatives


def _join_runs(text: bytes, starts: Offsets, lengths: Offsets) -> bytes:
    lines = concatenate_spans(np.frombuffer(text, np.uint8), starts, lengths + 1)
    lines[(lengths + 1).cumsum() - 1] = ord("\n")
    return lines.tobytes()
