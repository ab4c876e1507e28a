"""The part of the candidate table that holds the sparse components."""

import sys
from collections.abc import Sequence
from copy import copy

import numpy as np

from foreword.completion.components import SparseComponent
from foreword.index.array_types import Floats, WordIds
from foreword.index.word_ids import WordIdCodec


class SparseRows:
    """A row of probabilities for each name of each component, and a column for each word that any of them has.

    `ids` is ascending, so the lexicon's words with a prefix are a range of columns. The last column is a sentinel.
    """

    def __init__(self, components: Sequence[SparseComponent], shares: Sequence[float], codec: WordIdCodec) -> None:
        self._components, self._codec = components, codec
        self.names = [name for component in components for name in component.names]
        ids_by_component = [codec.encode_words(component.weights) for component in components]
        self.ids: WordIds = np.array([*sorted(set().union(*ids_by_component)), sys.maxsize])
        self.rows: Floats = np.zeros((len(self.names), len(self.ids)), np.float32)
        # All entries are scattered at once, since each numpy call costs more than a small row does.
        entry_ids: list[int] = []
        entry_weights: list[float] = []
        row_lengths, row_totals, row_shares = [], [], []
        for component, share, ids in zip(components, shares, ids_by_component, strict=True):
            for index, weights in enumerate(component.get_rows()):
                entry_ids += ids
                entry_weights += weights
                row_lengths.append(len(ids))
                row_totals.append([component.total])
                row_shares.append(share if index == 0 else 0)
        if entry_ids:
            self.rows[np.arange(len(self.names)).repeat(row_lengths), self.ids.searchsorted(entry_ids)] = entry_weights
            self.rows /= np.array(row_totals, np.float32)
        self.row_shares: Floats = np.array(row_shares, np.float32)
        self.probabilities: Floats = self.row_shares @ self.rows  # each column's contribution to the mixture
        self._overflow_ids = dict(codec.overflow_ids)

    def mask_withheld_words(self) -> SparseRows:
        """Return these rows with zeros for each component's withheld words."""
        withheld_by_component = [component.withheld_words for component in self._components]
        if not any(withheld_by_component):
            return self
        masked, start = copy(self), 0
        masked.rows = self.rows.copy()
        for component, words in zip(self._components, withheld_by_component, strict=True):
            if words:
                columns = self.ids.searchsorted(self._codec.encode_words(words))
                masked.rows[start : start + len(component.names), columns] = 0
            start += len(component.names)
        masked.probabilities = self.row_shares @ masked.rows
        return masked

    def find_columns(self, ids: WordIds) -> WordIds:
        """Return the column of each id, or the sentinel's for an id that no component has."""
        columns = self.ids.searchsorted(ids)
        np.putmask(columns, self.ids.take(columns) != ids, -1)
        return columns

    def find_overflow_words(self, prefix: str) -> dict[int, float]:
        """Return the probability of each word that is outside the lexicon and starts with `prefix`, by id."""
        # Overflow ids are consecutive, so their columns are the last ones before the sentinel.
        offset = len(self.ids) - 1 - len(self._overflow_ids) - self._codec.first_overflow_id
        return {
            word_id: probability
            for word, word_id in self._overflow_ids.items()
            if word.startswith(prefix) and (probability := self.probabilities.item(word_id + offset))
        }
