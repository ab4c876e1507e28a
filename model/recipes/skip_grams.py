"""The skip-gram store, which predicts a word from the word two positions before it."""

from collections.abc import Iterable

import numpy as np

from recipes.ngrams import NgramModel, NgramTable, pack_rows

_MAX_FOLLOWER_COUNT = 100


def build_skip_gram_model(models: Iterable[NgramModel]) -> NgramModel:
    """Return a bigram model whose context skips one word. A pair counts once per distinct word between the two."""
    models = list(models)
    words = models[0].words
    trigrams = np.concatenate([model.orders[1].ngrams for model in models])
    trigrams = trigrams[np.unique(pack_rows(trigrams), return_index=True)[1]]
    pairs = trigrams[trigrams[:, 2] >= words.index("a"), 1:]
    _, first_indices, counts = np.unique(pack_rows(pairs), return_index=True, return_counts=True)
    pairs = pairs[first_indices]
    scores = counts / np.bincount(pairs[:, 0], counts)[pairs[:, 0]]

    sort_indices = np.lexsort([-counts, pairs[:, 0]])
    ranks = np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0])
    kept_indices = sort_indices[(ranks < _MAX_FOLLOWER_COUNT) & (counts[sort_indices] > 1)]
    contexts = np.unique(pairs[kept_indices, :1], axis=0)
    table = NgramTable(
        pairs[kept_indices], scores[kept_indices].astype(np.float32), contexts, np.ones(len(contexts), np.float32)
    )
    return NgramModel(words, np.zeros(len(words), np.float32), [table])
