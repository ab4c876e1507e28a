"""The noisy channel: how improbable it is that a writer who means a word types some other letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.completion.spelling.letters import BOUNDARY_INDEX, CodePoints, encode_letters, get_alphabet_indexes
from foreword.index.array_types import Floats

# The typed letters stand for at most this many more letters of a word.
MAX_OMITTED_LENGTH = 5


class Alignments(NamedTuple):
    """The cheapest edits that turn each word into the typed letters."""

    word_costs: Floats  # infinite for a word that is too long
    prefix_costs: Floats  # if the rest of the word is still to be typed; infinite if it cannot have a rest
    prefix_lengths: NDArray[np.intp]


@dataclass(frozen=True)
class EditCosts:
    """Negative log probabilities, by alphabet index."""

    substitution: Floats  # [typed letter, intended letter]
    omission: Floats  # [previous intended letter, omitted letter]
    insertion: Floats  # [previous typed letter, inserted letter]
    transposition: Floats  # [first intended letter, second intended letter]
    doubling: Floats  # of any letter: omitting its repetition, and inserting one

    def align_words(self, typed: str, words: Sequence[str]) -> Alignments:
        """Compute the weighted Damerau-Levenshtein distance from `typed` to every prefix of all `words` at once."""
        max_length = len(typed) + MAX_OMITTED_LENGTH
        costs = self._compute_prefix_costs(encode_letters([typed], len(typed)), encode_letters(words, max_length))
        lengths, columns = np.fromiter(map(len, words), np.intp, len(words)), np.arange(len(words))
        word_costs = np.where(lengths <= max_length, costs[lengths.clip(max=max_length), columns], np.inf)
        costs[np.arange(max_length + 1)[:, None] >= lengths] = np.inf
        prefix_lengths = costs.argmin(axis=0)
        return Alignments(word_costs, costs[prefix_lengths, columns], prefix_lengths)

    def _compute_prefix_costs(self, typed: CodePoints, words: CodePoints) -> Floats:
        """Return a row for each prefix length, and a column for each word."""
        typed_indexes, word_indexes = get_alphabet_indexes(typed)[:, 0].tolist(), get_alphabet_indexes(words)
        insertions = _look_up_pairs(self.insertion, self.doubling[1], typed)[:, 0].tolist()
        omitted = np.zeros((len(words) + 1, words.shape[1]), np.float32)
        _look_up_pairs(self.omission, self.doubling[0], words).cumsum(axis=0, out=omitted[1:])
        matches = words == typed[:, :, None]
        previous = current = omitted
        for index, letter in enumerate(typed_indexes):
            costs = current + insertions[index]
            substitutions = self.substitution[letter].take(word_indexes) * ~matches[index]
            np.minimum(costs[1:], current[:-1] + substitutions, out=costs[1:])
            if index:
                swapped = previous[:-2] + self.transposition[letter, typed_indexes[index - 1]]
                np.minimum(costs[2:], swapped, out=costs[2:], where=matches[index, :-1] & matches[index - 1, 1:])
            # A run of omissions costs the difference of two cumulative sums, so a running minimum finds the best one.
            previous, current = current, np.minimum.accumulate(costs - omitted) + omitted
        return current


def _look_up_pairs(table: Floats, doubling_cost: float, codes: CodePoints) -> Floats:
    """Return the cost in `table` of each letter, given the one before it."""
    indexes = get_alphabet_indexes(codes)
    costs = np.vstack([table[BOUNDARY_INDEX, indexes[0]], table[indexes[:-1], indexes[1:]]])
    np.minimum(costs[1:], doubling_cost, out=costs[1:], where=codes[1:] == codes[:-1])
    return costs
