"""Estimates the cost of each edit from how often misspellings have it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Levenshtein

from foreword.completion.spelling.channel import EditCosts
from foreword.completion.spelling.letters import ALPHABET, BOUNDARY_INDEX, OTHER_LETTER_INDEX
from foreword.completion.spelling.segments import find_replacements
from foreword.index.array_types import Floats
from recipes.spelling_errors import ErrorPair

_KINDS = ("substitution", "omission", "insertion", "transposition")
_SIZE = BOUNDARY_INDEX + 1
_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYBOARD_ROW_OFFSETS = (0, 0.25, 0.75)
# Each rate is smoothed towards the mean of its kind, as if by this many opportunities for the edit.
_PRIOR_STRENGTH = 1000
# The prior rate of a substitution or an insertion is this many times the mean if the two keys touch.
_NEIGHBOR_FACTOR = 4
_MIN_SEGMENT_COUNT, _SEGMENT_PRIOR_STRENGTH = 3, 100

type _Table = NDArray[Any]
type _Edit = tuple[str, int, int]


def estimate_edit_costs(pairs: Iterable[ErrorPair]) -> EditCosts:
    counts = {kind: np.zeros((_SIZE, _SIZE)) for kind in _KINDS}
    bigram_counts = np.zeros((_SIZE, _SIZE))
    for typed, word in pairs:
        indexes = _encode_word(word)
        np.add.at(bigram_counts, (indexes[:-1], indexes[1:]), 1)
        for kind, row, column in _iterate_edits(typed, word):
            counts[kind][row, column] += 1
    letter_counts = np.tile(bigram_counts.sum(axis=1), (_SIZE, 1))
    neighbor_factors = np.where(_mark_keyboard_neighbors(), _NEIGHBOR_FACTOR, 1)
    doubling_rates = [
        counts["omission"].trace() / bigram_counts.trace(),
        counts["insertion"].trace() / bigram_counts.sum(),
    ]
    return EditCosts(
        substitution=_compute_costs(counts["substitution"], letter_counts, neighbor_factors),
        omission=_compute_costs(counts["omission"], bigram_counts, np.ones((_SIZE, _SIZE))),
        insertion=_compute_costs(counts["insertion"], letter_counts.T, neighbor_factors),
        transposition=_compute_costs(counts["transposition"], bigram_counts, np.ones((_SIZE, _SIZE))),
        doubling=-np.log(np.array(doubling_rates, np.float32)),
    )


def estimate_segment_costs(pairs: Sequence[ErrorPair]) -> dict[str, float]:
    counts = Counter(replacement for typed, word in pairs for replacement in find_replacements(typed, word))
    words = " ".join(word for _, word in pairs)
    count_opportunities = cache(lambda segment: words.count(segment) if segment else len(pairs))
    return {
        f"{segment}>{replacement}": math.log((count_opportunities(segment) + _SEGMENT_PRIOR_STRENGTH) / (count - 1))
        for (segment, replacement), count in sorted(counts.items())
        if count >= _MIN_SEGMENT_COUNT
    }


def _encode_word(word: str) -> list[int]:
    """Return the boundary and the letters, so that the letter before `word[index]` is at `index`."""
    return [BOUNDARY_INDEX, *(ALPHABET.index(letter) if letter in ALPHABET else OTHER_LETTER_INDEX for letter in word)]


def _iterate_edits(typed: str, word: str) -> Iterator[_Edit]:
    # Levenshtein alignments have no transpositions, so those are undone first.
    for index in range(len(word) - 1):
        swapped = word[:index] + word[index + 1] + word[index] + word[index + 2 :]
        if OSA.distance(swapped, typed) < OSA.distance(word, typed) < Levenshtein.distance(word, typed):
            _, first, second = _encode_word(word[index : index + 2])
            yield "transposition", first, second
            word = swapped
    typed_indexes, word_indexes = _encode_word(typed), _encode_word(word)
    for edit in Levenshtein.editops(word, typed):
        tag, word_index, typed_index = edit.tag, edit.src_pos, edit.dest_pos
        if tag == "replace":
            yield "substitution", typed_indexes[typed_index + 1], word_indexes[word_index + 1]
            continue
        kind, indexes, index = (
            ("omission", word_indexes, word_index) if tag == "delete" else ("insertion", typed_indexes, typed_index)
        )
        # Of a doubled letter, it is the second that is omitted or inserted.
        index += indexes[index + 1 : index + 2] == indexes[index + 2 : index + 3]
        yield kind, indexes[index], indexes[index + 1]


def _mark_keyboard_neighbors() -> NDArray[np.bool_]:
    positions = np.full(_SIZE, np.nan, complex)
    for row, (keys, offset) in enumerate(zip(_KEYBOARD_ROWS, _KEYBOARD_ROW_OFFSETS, strict=True)):
        positions[_encode_word(keys)[1:]] = np.arange(len(keys)) + offset + row * 1j
    return np.asarray(np.abs(positions[:, None] - positions) < 1.3)


def _compute_costs(counts: _Table, opportunity_counts: _Table, prior_factors: _Table) -> Floats:
    """A letter outside the alphabet has no data, and gets the mean rate."""
    mean_rate = counts.sum() / opportunity_counts.sum()
    rates = (counts + _PRIOR_STRENGTH * mean_rate * prior_factors) / (opportunity_counts + _PRIOR_STRENGTH)
    rates[OTHER_LETTER_INDEX] = rates[:, OTHER_LETTER_INDEX] = mean_rate
    return np.asarray(-np.log(rates), np.float32)
