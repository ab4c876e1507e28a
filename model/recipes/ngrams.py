"""In-memory n-gram models, used to give the bundled stores one vocabulary."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import NgramLevel, Page, Scores, encode_pages
from foreword.store.reader import Store
from foreword.text.tokens import END, START

type Rows = NDArray[np.int64]
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


@dataclass(frozen=True)
class NgramTable:
    """The n-grams of one order. Contexts list the nearest word first, and may have no followers."""

    ngrams: Rows  # the context, then the follower
    scores: Scores
    contexts: Rows
    backoffs: Scores


@dataclass(frozen=True)
class NgramModel:
    words: list[str]
    scores: Scores
    orders: list[NgramTable]  # from 2 up

    @classmethod
    def from_store(cls, store: Store) -> NgramModel:
        orders = []
        for order in range(2, store.metadata.order + 1):
            levels = list(store.iterate_levels(order))
            contexts, sizes, backoffs, followers, scores = (
                np.concatenate([getattr(level, column) for level in levels])
                for column in ("contexts", "follower_counts", "backoffs", "follower_ids", "scores")
            )
            ngrams = np.column_stack([np.repeat(contexts, sizes, axis=0), followers])
            orders.append(NgramTable(ngrams.astype(np.int64), scores, contexts.astype(np.int64), backoffs))
        return cls(store.vocabulary.words, store.vocabulary.scores, orders)

    def with_words(self, words: list[str]) -> NgramModel:
        """Return the model remapped to `words`, without the n-grams that contain any other word."""
        id_by_word = {word: index for index, word in enumerate(words)}
        new_ids = np.array([id_by_word.get(word, -1) for word in self.words])
        scores = np.zeros(len(words), np.float32)
        scores[new_ids[new_ids >= 0]] = self.scores[new_ids >= 0]
        orders = []
        for table in self.orders:
            ngrams, contexts = new_ids[table.ngrams], new_ids[table.contexts]
            is_ngram_kept, is_context_kept = (ngrams >= 0).all(axis=1), (contexts >= 0).all(axis=1)
            orders.append(
                NgramTable(
                    ngrams[is_ngram_kept],
                    table.scores[is_ngram_kept],
                    contexts[is_context_kept],
                    table.backoffs[is_context_kept],
                )
            )
        return NgramModel(words, scores, orders)

    def iter_pages(self) -> Iterator[Page]:
        for table in self.orders:
            yield from encode_pages(_build_level(table))


def pack_rows(rows: Rows) -> NDArray[np.uint64]:
    """Pack each row of up to three ids into one integer that preserves the lexicographic order."""
    assert rows.shape[1] <= 3
    keys = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        keys = keys << np.uint64(21) | column.astype(np.uint64)
    return keys


def _build_level(table: NgramTable) -> NgramLevel:
    context_sort_indices = np.argsort(pack_rows(table.contexts))
    context_keys = pack_rows(table.contexts)[context_sort_indices]
    context_indices = np.searchsorted(context_keys, pack_rows(table.ngrams[:, :-1]))
    ngram_sort_indices = np.lexsort([table.ngrams[:, -1], context_indices])
    return NgramLevel(
        contexts=table.contexts[context_sort_indices].astype(np.uint32),
        backoffs=table.backoffs[context_sort_indices],
        follower_counts=np.bincount(context_indices, minlength=len(context_keys)).astype(np.uint32),
        follower_ids=table.ngrams[ngram_sort_indices, -1].astype(np.uint32),
        scores=table.scores[ngram_sort_indices],
    )


def sample_trigrams(model: NgramModel, count: int, rng: np.random.Generator) -> Rows:
    """Sample trigrams from a model loaded from a store. Each row is the context, nearest first, then the word."""
    start_id, end_id = model.words.index(START), model.words.index(END)
    chain_count = max(count // 100, 1)
    contexts = np.full((chain_count, 2), start_id)
    keyed_tables = [(pack_rows(table.ngrams[:, :-1]), table) for table in model.orders[:2]]
    cumulative_scores = [np.concatenate([[0], np.cumsum(table.scores, dtype=np.float64)]) for _, table in keyed_tables]
    word_scores = model.scores.astype(np.float64)
    sample = []
    for _ in range(count // chain_count):
        word_ids = rng.choice(len(model.words), chain_count, p=word_scores / word_scores.sum())
        # A longer context overrides the sampled word with a probability equal to the sum of its followers' scores.
        for length, ((keys, table), totals) in enumerate(zip(keyed_tables, cumulative_scores, strict=True), 1):
            start, stop = (np.searchsorted(keys, pack_rows(contexts[:, :length]), side) for side in _SIDES)
            drawn_indices = np.searchsorted(totals, totals[start] + rng.random(chain_count), "right") - 1
            word_ids[drawn_indices < stop] = table.ngrams[drawn_indices[drawn_indices < stop], -1]
        sample.append(np.column_stack([contexts, word_ids]))
        contexts = np.where((word_ids == end_id)[:, None], start_id, np.column_stack([word_ids, contexts[:, 0]]))
    return np.concatenate(sample)
