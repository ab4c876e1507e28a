"""A fast, approximate search of a whole vocabulary for the words that resemble some letters."""

from bisect import bisect_right
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from foreword.completion.spelling.letters import CodePoints, encode_letters, encode_sound
from foreword.index.array_types import Floats
from foreword.index.prefix_search import select_top_indexes

# A signature is stored for the prefixes of these lengths.
_PREFIX_LENGTHS = (2, 4, 6, 8, 10, 13)
_MAX_LENGTH = 16
# In a pair of adjacent letters, those of one group are not told apart.
_SOUND_GROUPS = ("aeiouy", "cksqxz", "fpv", "gj", "dt", "mn")
_BATCH_SIZE, _SAMPLE_STEP = 5000, 8
# The cost of each difference. A word that is e times rarer costs 1 more. The sum fits in a byte.
_BIT_COST, _LENGTH_COST, _INITIAL_COST, _SOUND_COST = 3, 2, 3, 9
_MAX_RARITY = 20
_SOUND_CODES = np.array(
    [next((ord(group[0]) for group in _SOUND_GROUPS if chr(code) in group), code) for code in range(128)], np.uint32
)


class SignatureIndex:
    """A signature has a bit for each letter of a text, and for each pair of adjacent sounds in either order.

    Only the first `completable_count` of `words` are found by a prefix.
    """

    def __init__(self, words: Sequence[str], frequencies: Floats, completable_count: int) -> None:
        self._signatures = np.empty(len(words), np.uint64)
        self._prefix_signatures = np.empty((len(_PREFIX_LENGTHS), completable_count), np.uint64)
        self._initials = np.empty(len(words), np.uint8)
        for start in range(0, len(words), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            codes = encode_letters(words[batch], _MAX_LENGTH)
            signatures, prefix_signatures = _compute_signatures(codes), self._prefix_signatures[:, batch]
            prefix_signatures[:] = signatures[np.subtract(_PREFIX_LENGTHS, 1), : prefix_signatures.shape[1]]
            self._signatures[batch], self._initials[batch] = signatures[-1], _get_sounds(codes[0])
        self._lengths = np.fromiter(map(len, words), np.intp, len(words)).clip(max=_MAX_LENGTH).astype(np.int8)
        self._sound_hashes = np.fromiter(map(_hash_sound, words), np.uint32, len(words))
        self._rarities = np.minimum(-np.log(frequencies), _MAX_RARITY).astype(np.uint8)

    def find_similar_words(self, typed: str, count: int, prefix_count: int) -> set[int]:
        """Return the indexes of about `count` words that resemble `typed`, and of `prefix_count` whose start does."""
        codes = encode_letters([typed], _MAX_LENGTH)
        signature, initial = _compute_signatures(codes)[-1], _get_sounds(codes[0]).astype(np.uint8)
        base_costs = self._rarities + _INITIAL_COST * (self._initials != initial).view(np.uint8)
        length_costs = _LENGTH_COST * np.abs(self._lengths - min(len(typed), _MAX_LENGTH)).view(np.uint8)
        bit_costs = _BIT_COST * np.bitwise_count(self._signatures ^ signature)
        sound_costs = _SOUND_COST * (self._sound_hashes != _hash_sound(typed)).view(np.uint8)
        indexes = _select_cheapest(base_costs + length_costs + bit_costs + sound_costs, count)
        if prefix_count and len(typed) < _PREFIX_LENGTHS[-1]:
            # Each typed letter should be in a longer prefix, and each letter of a shorter one should be typed.
            row = bisect_right(_PREFIX_LENGTHS, len(typed))
            shorter, longer = self._prefix_signatures[row - 1 : row + 1]
            bit_costs = _BIT_COST * np.bitwise_count((shorter | (longer & signature)) ^ signature)
            indexes |= _select_cheapest(base_costs[: len(shorter)] + bit_costs, prefix_count)
        return indexes


def _hash_sound(word: str) -> int:
    return crc32(encode_sound.__wrapped__(word).encode())


def _get_sounds(codes: CodePoints) -> CodePoints:
    return np.where(codes < len(_SOUND_CODES), _SOUND_CODES.take(codes, mode="clip"), codes)


def _compute_signatures(codes: CodePoints) -> NDArray[np.uint64]:
    """Return the signature of each prefix of each column."""
    sounds = _get_sounds(codes)
    bits = (codes > 0).astype(np.uint64) << (codes % 32)
    pair_hashes = ((sounds[1:] * sounds[:-1] + sounds[1:] + sounds[:-1]) * np.uint32(0x9E3779B1)) >> 27
    bits[1:] |= ((codes[1:] > 0) & (sounds[1:] != sounds[:-1])).astype(np.uint64) << (32 + pair_hashes)
    return np.bitwise_or.accumulate(bits)


def _select_cheapest(costs: NDArray[np.uint8], count: int) -> set[int]:
    # A sample gives a bound that most words exceed, which is faster than partitioning all of them.
    step = _SAMPLE_STEP if len(costs) > _BATCH_SIZE else 1
    indexes = np.flatnonzero(costs <= int(np.bincount(costs[::step]).cumsum().searchsorted(count // step)))
    return set(indexes[select_top_indexes(-costs[indexes].astype(np.int32), count)].tolist())
