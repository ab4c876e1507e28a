"""The page codec: n-grams of neighbouring contexts packed into one compressed blob. See docs/store-format.md."""

import struct
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

type Ids = NDArray[np.uint32]
type Scores = NDArray[np.float32]
type Counts = NDArray[np.uint64]

NGRAMS_PER_PAGE = 256
_HEADER = struct.Struct("<II")
_MAX_BLOB_SIZE = 1 << 28

# A score is a byte on a log scale that is finest near 1, where the order of near-ties matters most.
_FIRST_STEP, _STEP_GROWTH = 0.025, 0.00019
_CODES = np.arange(256)
_SCORES = np.exp(-(_FIRST_STEP + _STEP_GROWTH * _CODES) * _CODES).astype(np.float32)
_BACKOFF_STEP, _UNIT_BACKOFF_CODE = 0.05, 48
_BACKOFFS = np.exp((_UNIT_BACKOFF_CODE - _CODES) * _BACKOFF_STEP).astype(np.float32)


@dataclass(frozen=True)
class NgramLevel:
    """N-grams of one order above the first, grouped by context."""

    contexts: Ids  # one row per context, nearest word first, in ascending order
    backoffs: Scores  # per context: multiplies the lower-order score of a word that is not a follower
    follower_counts: Ids  # per context; may be 0
    follower_ids: Ids  # ascending within each context
    scores: Scores  # per follower; linear, at most 1
    counts: Counts | None = None  # per follower


class Page(NamedTuple):
    """A row of the `pages` table. The context ranges of two pages must not overlap."""

    key: bytes
    ngram_count: int
    data: bytes
    counts: bytes | None


class StoredFollowers(NamedTuple):
    """The words seen after one context."""

    ids: NDArray[np.intp]
    scores: Scores
    backoff: float


def encode_page_key(context: Sequence[int]) -> bytes:
    return struct.pack(f">B{len(context)}I", len(context), *context)


def encode_pages(level: NgramLevel) -> Iterator[Page]:
    ends = np.cumsum(level.follower_counts, dtype=np.int64)
    starts = ends - level.follower_counts
    gaps = np.diff(level.follower_ids, prepend=np.uint32(0))
    first_followers = starts[level.follower_counts > 0]
    gaps[first_followers] = level.follower_ids[first_followers]
    first_contexts = _find_page_starts(starts, level.follower_counts)
    context_deltas = level.contexts.copy()
    context_deltas[1:] ^= level.contexts[:-1]
    context_deltas[first_contexts] = level.contexts[first_contexts]
    score_codes, backoff_codes = _encode_scores(level.scores), _encode_backoffs(level.backoffs)

    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    for first, stop in pairwise([*first_contexts.tolist(), len(starts)]):
        ngrams = slice(int(starts[first]), int(ends[stop - 1]))
        ngram_count = ngrams.stop - ngrams.start
        numbers = np.concatenate(
            [context_deltas[first:stop].T.ravel(), level.follower_counts[first:stop], gaps[ngrams]], dtype="<u4"
        )
        body = [
            _HEADER.pack(stop - first, ngram_count),
            numbers.view(np.uint8).reshape(-1, 4).T.tobytes(),
            backoff_codes[first:stop].tobytes(),
            score_codes[ngrams].tobytes(),
        ]
        counts = None if level.counts is None else compressor.compress(level.counts[ngrams].astype("<u8").tobytes())
        yield Page(
            encode_page_key(level.contexts[first].tolist()), ngram_count, compressor.compress(b"".join(body)), counts
        )


def _find_page_starts(starts: NDArray[np.int64], sizes: Ids) -> NDArray[np.intp]:
    """Return the first context index of each page. A large context starts a page, to keep its neighbours fast."""
    page_numbers = (starts + np.cumsum(sizes == 0)) // NGRAMS_PER_PAGE
    return np.flatnonzero((np.diff(page_numbers, prepend=-1) > 0) | (sizes > 2 * NGRAMS_PER_PAGE))


def _encode_scores(scores: Scores) -> NDArray[np.uint8]:
    surprisals = -np.log(np.clip(scores, _SCORES[-1], 1), dtype=np.float32)
    codes = (np.sqrt(_FIRST_STEP**2 + 4 * _STEP_GROWTH * surprisals) - _FIRST_STEP) / (2 * _STEP_GROWTH)
    return np.asarray(np.rint(codes), dtype=np.uint8)


def _encode_backoffs(backoffs: Scores) -> NDArray[np.uint8]:
    codes = _UNIT_BACKOFF_CODE - np.log(np.clip(backoffs, _BACKOFFS[-1], _BACKOFFS[0])) / _BACKOFF_STEP
    return np.asarray(np.rint(codes), dtype=np.uint8)


class _ThreadLocals(threading.local):
    """Creating a decompressor takes longer than decompressing a page, and one is not thread-safe."""

    def __init__(self) -> None:
        self.decompressor = zstandard.ZstdDecompressor()


_THREAD_LOCALS = _ThreadLocals()


def decompress_blob(blob: bytes) -> bytes:
    """Raise ValueError if `blob` is corrupt, or declares a size over `_MAX_BLOB_SIZE`."""
    try:
        if not 0 <= zstandard.frame_content_size(blob) <= _MAX_BLOB_SIZE:
            raise ValueError("a blob declares an invalid size")
        return _THREAD_LOCALS.decompressor.decompress(blob)
    except (zstandard.ZstdError, TypeError) as error:
        raise ValueError(str(error)) from error


class DecodedPage:
    """The arrays of one page. Every method raises ValueError if they are inconsistent."""

    def __init__(self, data: bytes, context_length: int, vocabulary_size: int) -> None:
        body = decompress_blob(data)
        contexts, ngrams = _HEADER.unpack_from(body.ljust(_HEADER.size))
        context_ids = contexts * context_length
        number_count = context_ids + contexts + ngrams
        if len(body) != _HEADER.size + 4 * number_count + contexts + ngrams:
            raise ValueError("a page has the wrong length")
        numbers = _join_planes(body, number_count)
        codes = np.frombuffer(body, np.uint8, offset=len(body) - contexts - ngrams)
        self._contexts = np.bitwise_xor.accumulate(numbers[:context_ids].reshape(context_length, -1), axis=1).T
        self._follower_counts = numbers[context_ids : context_ids + contexts]
        self._gaps = numbers[context_ids + contexts :]
        self._backoff_codes, self._score_codes = codes[:contexts], codes[contexts:]
        self._ends = _compute_prefix_sums(self._follower_counts)
        self._vocabulary_size = vocabulary_size
        if not contexts or self._ends.item(-1) != ngrams:
            raise ValueError("a page's follower counts do not sum to its n-gram count")

    def find_followers(self, context: Sequence[int]) -> StoredFollowers | None:
        rows, key = self._contexts.tobytes(), struct.pack(f"={len(context)}I", *context)
        offset = rows.find(key)
        while offset > 0 and offset % len(key):
            offset = rows.find(key, offset + 1)
        if offset < 0:
            return None
        row = offset // len(key)
        end = self._ends.item(row)
        span = slice(end - self._follower_counts.item(row), end)
        ids = _compute_prefix_sums(self._gaps[span])
        if len(ids) and ids.item(-1) >= self._vocabulary_size:
            raise ValueError("a page has a word id outside the vocabulary")
        return StoredFollowers(
            ids, _SCORES.take(self._score_codes[span]), _BACKOFFS.item(self._backoff_codes.item(row))
        )

    def decode_level(self, counts: bytes | None) -> NgramLevel:
        totals = np.concatenate([[0], _compute_prefix_sums(self._gaps)])
        ids = totals[1:] - np.repeat(totals[self._ends - self._follower_counts], self._follower_counts)
        raw_counts = None if counts is None else np.frombuffer(decompress_blob(counts), "<u8")
        if max(ids.max(initial=0), self._contexts.max()) >= self._vocabulary_size:
            raise ValueError("a page has a word id outside the vocabulary")
        if raw_counts is not None and len(raw_counts) != len(ids):
            raise ValueError("a page has the wrong number of counts")
        backoffs, scores = _BACKOFFS[self._backoff_codes], _SCORES[self._score_codes]
        return NgramLevel(self._contexts, backoffs, self._follower_counts, ids.astype(np.uint32), scores, raw_counts)


def _join_planes(body: bytes, count: int) -> Ids:
    """Decode `count` integers from byte planes: the lowest byte of every integer, then the next byte, and so on."""
    interleaved = bytearray(4 * count)
    # This is faster than numpy's transposition, on small pages and on large ones.
    for byte in range(4):
        start = _HEADER.size + byte * count
        interleaved[byte::4] = body[start : start + count]
    return np.frombuffer(interleaved, "<u4")


def _compute_prefix_sums(numbers: Ids) -> NDArray[np.intp]:
    return np.add.accumulate(numbers.astype(np.intp))
