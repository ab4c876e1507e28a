"""Words as arrays of letters without accents."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from jellyfish import metaphone
from numpy.typing import NDArray

type CodePoints = NDArray[np.uint32]

# Each of these has its own edit costs. All other letters share those at OTHER_LETTER_INDEX.
ALPHABET = "abcdefghijklmnopqrstuvwxyz'"
OTHER_LETTER_INDEX = len(ALPHABET)
# Stands for the missing neighbor of a word's first or last letter.
BOUNDARY_INDEX = OTHER_LETTER_INDEX + 1
# Latin, Greek and Cyrillic, up to the end of Vietnamese. The marks of other scripts are not accents.
_ACCENT_RANGES = (range(0xC0, 0x500), range(0x1E00, 0x1F00))
# Consecutive keys compare mostly the same words.
_SOUND_CACHE_SIZE = 4096
# Unicode does not decompose these.
_BASE_BY_STROKED_LETTER = {"ł": "l", "ı": "i", "đ": "d", "ø": "o"}


@cache
def _get_base_letters() -> dict[int, str]:
    bases = {code: unicodedata.normalize("NFD", chr(code))[0] for span in _ACCENT_RANGES for code in span}
    return bases | str.maketrans(_BASE_BY_STROKED_LETTER)


@cache
def _get_base_code_points() -> CodePoints:
    return np.array([ord(remove_accents(chr(code))) for code in range(_ACCENT_RANGES[-1].stop)], np.uint32)


def remove_accents(text: str) -> str:
    """Return a string of the same length."""
    return text if text.isascii() else text.translate(_get_base_letters())


@lru_cache(_SOUND_CACHE_SIZE)
def encode_sound(text: str) -> str:
    """Metaphone has no code for other scripts, whose letters then stand for themselves."""
    plain = remove_accents(text)
    return metaphone(plain) if plain.isascii() else plain


def encode_letters(words: Sequence[str], length: int) -> CodePoints:
    """Return a column of `length` unaccented letters for each word, truncated or padded with zeros."""
    codes = np.array(words, f"U{length}").view(np.uint32).reshape(len(words), length).T.copy()
    bases = _get_base_code_points()
    is_accented = (codes >= _ACCENT_RANGES[0].start) & (codes < len(bases))
    codes[is_accented] = bases[codes[is_accented]]
    return codes


_ALPHABET_INDEXES = np.array([ALPHABET.find(chr(code)) % (OTHER_LETTER_INDEX + 1) for code in range(128)])


def get_alphabet_indexes(codes: CodePoints) -> NDArray[np.intp]:
    return _ALPHABET_INDEXES.take(codes, mode="clip")
