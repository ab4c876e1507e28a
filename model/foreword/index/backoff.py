"""One n-gram store as a back-off model over the lexicon's ids."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from foreword.index.array_types import Floats, WordIds
from foreword.index.lexicon import NO_ID, Lexicon
from foreword.index.prefix_search import select_top_indexes
from foreword.store.reader import Store, StoreError
from foreword.store.side_tables import SideTables
from foreword.text.tokens import END, PUNCTUATION, START, UNKNOWN

STORE_FEATURE_COUNT = 6
# The number of words that each context proposes before a letter is typed.
TOP_WORD_COUNT = 12
_CONTEXT_CACHE_SIZE = 1024
_BIGRAM_CACHE_SIZE = 1024


@dataclass(slots=True, frozen=True)
class Distribution:
    """A store's next-token scores after one context.

    A token in `ids` has its own score. Any other has `backoff` times its score in `parent`, whose context is one token
    shorter. The unigram distribution has no parent, and its `scores` are indexed by id.
    """

    parent: Distribution | None
    ids: WordIds  # ascending
    scores: Floats
    backoff: float
    special_scores: Floats  # of every token that is not a word, by id
    special_mass: float
    top_ids: list[int]  # of the most probable words in `ids`
    top_score: float

    @classmethod
    def from_scores(
        cls, parent: Distribution | None, ids: WordIds, scores: Floats, backoff: float, first_word_id: int
    ) -> Self:
        special_count = int(ids.searchsorted(first_word_id))
        special_scores = parent.special_scores * backoff if parent else np.zeros(first_word_id, np.float32)
        if special_count:
            special_scores[ids[:special_count]] = scores[:special_count]
        word_ids, word_scores = ids[special_count:], scores[special_count : len(ids)]
        if len(word_ids) > TOP_WORD_COUNT:
            top_indexes = select_top_indexes(word_scores, TOP_WORD_COUNT)
            word_ids, word_scores = word_ids[top_indexes], word_scores[top_indexes]
        top_score = max(word_scores.tolist(), default=0.0)
        return cls(
            parent, ids, scores, backoff, special_scores, float(special_scores.sum()), word_ids.tolist(), top_score
        )

    def score_id(self, word_id: int) -> float:
        if not self.parent:
            return self.scores.item(min(word_id, len(self.scores) - 1))
        index = self.ids.searchsorted(word_id)
        if index < len(self.ids) and self.ids.item(index) == word_id:
            return self.scores.item(index)
        return self.backoff * self.parent.score_id(word_id)

    def score_ids(self, ids: WordIds) -> Floats:
        if not self.parent:
            return self.scores.take(ids, mode="clip")
        scores = self.parent.score_ids(ids)
        scores *= self.backoff
        if len(self.ids):
            indexes = self.ids.searchsorted(ids)
            np.putmask(scores, self.ids.take(indexes, mode="clip") == ids, self.scores.take(indexes, mode="clip"))
        return scores


class BackoffModel:
    """If the store proves to be damaged, `on_error` is called once and only its unigrams are used."""

    def __init__(
        self,
        store: Store,
        store_index: int,
        lexicon: Lexicon,
        side_tables: SideTables,
        on_error: Callable[[StoreError], None],
    ) -> None:
        self._store, self._lexicon, self._side_tables, self._on_error = store, lexicon, side_tables, on_error
        self._lexicon_ids = lexicon.ids_by_store[store_index]
        self._store_ids = None
        if self._lexicon_ids is not None:
            # If the store has a word in several cases, the most probable one is assigned last, and wins.
            by_score = np.argsort(store.vocabulary.scores)
            self._store_ids = np.full(len(lexicon.words) + 1, NO_ID)
            self._store_ids[self._lexicon_ids[by_score]] = by_score
        all_ids, scores = np.arange(len(lexicon.words)), lexicon.scores[store_index]
        self._unigrams = Distribution.from_scores(None, all_ids, scores, 1.0, lexicon.first_word_id)
        self._is_damaged = False
        self._get_distribution = lru_cache(_CONTEXT_CACHE_SIZE)(self._read_distribution)
        self.get_bigram_probability = lru_cache(_BIGRAM_CACHE_SIZE)(self._compute_bigram_probability)

    def find_distribution(self, history: Sequence[str]) -> tuple[Distribution, tuple[float, ...]]:
        """Return the distribution after the longest known part of `history`, and features of its reliability."""
        distribution, backoff, has_skipped_punctuation = self._unigrams, 1.0, False
        context: tuple[int, ...] = ()
        for token in history:
            if len(context) + 1 >= self._store.metadata.order:
                break
            store_id = self._get_store_id(START if token == END else token)
            if store_id == NO_ID and token in PUNCTUATION:
                # A store made from speech, or from text stripped of punctuation, counted the words across it.
                has_skipped_punctuation |= not context
                continue
            if store_id == NO_ID:
                store_id = self._find_substitute_id(token)
            if store_id == NO_ID or not (longer := self._get_distribution((*context, store_id))):
                break
            distribution, backoff, context = longer, backoff * longer.backoff, (*context, store_id)
        depth, successor_count = len(context), len(distribution.ids) if context else 0
        features = depth > 0, depth > 1, depth > 2, math.log(backoff), math.log1p(successor_count)
        return distribution, (*features, has_skipped_punctuation)

    def _compute_bigram_probability(self, word: str, next_word_id: int) -> float:
        distribution, _ = self.find_distribution([word])
        return distribution.score_id(next_word_id)

    def _get_store_id(self, token: str) -> int:
        word_id = self._lexicon.ids[token]
        if not self._unigrams.scores.item(word_id) and token != START:
            return NO_ID
        return word_id if self._store_ids is None else self._store_ids.item(word_id)

    def _find_substitute_id(self, word: str) -> int:
        store_ids = map(self._get_store_id, [*self._side_tables.find_substitutes(word), UNKNOWN])
        return next((store_id for store_id in store_ids if store_id != NO_ID), NO_ID)

    def _read_distribution(self, context: tuple[int, ...]) -> Distribution | None:
        try:
            followers = None if self._is_damaged else self._store.read_followers(context)
        except StoreError as error:
            self._is_damaged = True
            self._on_error(error)
            return None
        if followers is None:
            return None
        ids, scores, backoff = followers
        if self._lexicon_ids is not None:
            ids = self._lexicon_ids[ids]
            if (ids[1:] <= ids[:-1]).any():
                ids, indexes = np.unique(ids, return_inverse=True)
                scores = np.bincount(indexes, scores).astype(np.float32)
        parent = self._get_distribution(context[:-1]) if len(context) > 1 else self._unigrams
        return Distribution.from_scores(parent, ids, scores, backoff, self._lexicon.first_word_id)
