"""Word counts that can be searched by prefix."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping

import numpy as np

from foreword.index.prefix_search import find_prefix_range, select_top_indexes

# For a shorter range, selecting the largest counts takes longer than returning them all.
_MAX_UNSELECTED_LENGTH = 32


class SortedCounts:
    def __init__(self, counts: Mapping[str, float] | None = None) -> None:
        self.by_word = dict(counts or {})
        self.words = sorted(self.by_word)
        self.counts = array("f", map(self.by_word.__getitem__, self.words))
        self.total = sum(self.by_word.values())

    def add(self, word: str, change: float) -> None:
        """Add `change` to the count of `word`, and delete the word if its count is no longer positive."""
        index = bisect_left(self.words, word)
        if word not in self.by_word:
            self.words.insert(index, word)
            self.counts.insert(index, 0)
        self.counts[index] = self.by_word[word] = self.by_word.get(word, 0) + change
        self.total += change
        if self.by_word[word] <= 0:
            del self.by_word[word], self.words[index], self.counts[index]

    def find_most_frequent(self, prefix: str, count: int) -> tuple[dict[str, float], float]:
        """Return at least the `count` most frequent words with `prefix`, and the total count of all words with it."""
        if not (span := find_prefix_range(self.words, prefix)):
            return {}, 0.0
        counts = self.counts[span.start : span.stop]
        if len(span) <= max(count, _MAX_UNSELECTED_LENGTH):
            return dict(zip(self.words[span.start : span.stop], counts, strict=True)), sum(counts)
        weights = np.frombuffer(counts, np.float32)
        top_indexes = select_top_indexes(weights, count).tolist()
        return {self.words[span[index]]: counts[index] for index in top_indexes}, float(weights.sum())
