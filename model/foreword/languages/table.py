"""An on-disk hash table from a word or suffix to its evidence for each language.

It is read one bucket at a time. Mapping or loading it would cost an English-only user 4 MB at the first line of jargon.
"""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from foreword.io.atomic import write_atomically

# Layout: the start index of each bucket, then the entries sorted by the checksum of their key.
_BUCKET_BITS = 12
_BUCKET_START = np.dtype("<u4")
_ENTRY = np.dtype([("checksum", "<u4"), ("language", "u1"), ("value", "u1")])
_HEADER_BYTES = _BUCKET_START.itemsize * (2**_BUCKET_BITS + 1)
_VALUE_SCALE = 32  # values from 0 to 8 are quantized to one byte


def write_table(path: Path, by_language: Iterable[Mapping[str, float]]) -> None:
    parts = []
    for language, values in enumerate(by_language):
        parts.append(part := np.empty(len(values), _ENTRY))
        part["checksum"], part["language"] = list(map(zlib.crc32, map(str.encode, values))), language
        part["value"] = (_VALUE_SCALE * np.array(list(values.values()))).clip(0, 255)
    entries = np.concatenate(parts)
    entries = entries[entries["checksum"].argsort()]
    starts = np.searchsorted(entries["checksum"] >> (32 - _BUCKET_BITS), np.arange(2**_BUCKET_BITS + 1))
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(starts.astype(_BUCKET_START).tobytes() + entries.tobytes())


class EvidenceTable:
    """A reader for the table. The constructor raises OSError or ValueError if the file is missing or damaged."""

    def __init__(self, path: Path) -> None:
        start_indexes = np.fromfile(path, _BUCKET_START, 2**_BUCKET_BITS + 1).astype(np.int64)
        self._starts = start_indexes * _ENTRY.itemsize + _HEADER_BYTES
        size = path.stat().st_size
        if size < _HEADER_BYTES or size != self._starts[-1] or (np.diff(self._starts) <= 0).any():
            raise ValueError(f"{path.name} is damaged")
        self._file = path.open("rb", buffering=0)

    def close(self) -> None:
        self._file.close()

    def get_values(self, key: str) -> dict[int, float]:
        """Return the values of `key`, by language index."""
        checksum = zlib.crc32(key.encode(errors="replace"))
        bucket = checksum >> (32 - _BUCKET_BITS)
        start, stop = self._starts[bucket : bucket + 2].tolist()
        self._file.seek(start)
        entries = np.frombuffer(self._file.read(stop - start), _ENTRY)
        matches = entries[entries["checksum"] == checksum].tolist()
        return {language: value / _VALUE_SCALE for _, language, value in matches}
