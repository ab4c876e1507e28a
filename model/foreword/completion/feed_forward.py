"""A small feed-forward language model. It tells the reranker how well a word suits a context that no n-gram covers."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.completion.context import Context
from foreword.index.array_types import Floats
from foreword.languages.coverage import has_token_coverage

INPUT_SIZE, OUTPUT_SIZE = 80, 112
CONTEXT_LENGTH = 6
# It is trained on running text, and on the broad store's trigrams, which have only two words of context.
TRIGRAM_CONTEXT_LENGTH = 2
TOPIC_LENGTH = 32
TOPIC_WEIGHTS = np.asarray(0.92 ** np.arange(TOPIC_LENGTH) / 4, np.float32)  # nearest token first
PADDING_ROW, RARE_WORD_ROW = 0, 1
# A word without a row of its own shares one with the words of the same suffix, which indicates its part of speech.
SUFFIX_LENGTH = 3

type Int8Array = NDArray[np.int8]


class HiddenState(NamedTuple):
    """A row of `projection` times a word's vector is log(P(word | context) / P(word))."""

    projection: Floats  # Row 0: full context. Row 1: trigram context.
    last_word_vectors: Floats  # of the two preceding tokens, concatenated


class FeedForwardModel:
    def __init__(self, path: Path, vocabulary: list[str], aliases: Mapping[str, str]) -> None:
        """Each key of `aliases` gets the vectors of its value."""
        with np.load(path) as file:
            self._arrays = dict(file)
        rows = self._arrays.pop("rows")
        suffixes = self._arrays.pop("suffixes").tolist()
        self._row_by_suffix = dict(zip(suffixes, count(len(self._arrays["inputs"]) - len(suffixes))))
        common_ids = np.flatnonzero(rows != RARE_WORD_ROW)
        common_words = map(vocabulary.__getitem__, common_ids.tolist())
        self._row_by_word = row_by_word = dict(zip(common_words, rows[common_ids].tolist(), strict=True))
        row_by_word |= {alias: row_by_word[word] for alias, word in aliases.items() if word in row_by_word}

    def compute_hidden_state(self, context: Context) -> HiddenState | None:
        """Return None if the text seems to be in another language."""
        arrays, tokens = self._arrays, context.get_preceding_tokens(TOPIC_LENGTH)
        if not has_token_coverage(tokens, self._row_by_word.__contains__):
            return None
        vectors = arrays["inputs"].take(self._get_rows(tokens), axis=0).astype(np.float32)
        inputs = np.zeros((CONTEXT_LENGTH + 1, INPUT_SIZE), np.float32)
        history_length = min(len(context.history), CONTEXT_LENGTH, len(vectors))
        inputs[:history_length] = vectors[:history_length]
        inputs[CONTEXT_LENGTH] = TOPIC_WEIGHTS[: len(vectors)] @ vectors

        split = TRIGRAM_CONTEXT_LENGTH * INPUT_SIZE
        last_words, earlier_words = inputs.ravel()[:split], inputs.ravel()[split:]
        hidden = arrays["hidden_biases"] + last_words @ arrays["hidden"][:split]
        hidden[0] += earlier_words @ arrays["hidden"][split:]
        # Two matrix-vector products are faster than one product with a matrix of two rows.
        states = [(row + np.maximum(row @ arrays["second"], 0)) @ arrays["projection"] for row in np.maximum(hidden, 0)]
        return HiddenState(np.array(states), last_words)

    def get_output_vectors(self, words: list[str]) -> Int8Array:
        """Return a row for each word. That of a rare word with a rare suffix is zero."""
        vectors: Int8Array = self._arrays["outputs"].take(self._get_rows(words), axis=0)
        return vectors

    def _get_rows(self, words: list[str]) -> list[int]:
        get_word_row, get_suffix_row = self._row_by_word.get, self._row_by_suffix.get
        return [get_word_row(word) or get_suffix_row(word[-SUFFIX_LENGTH:], RARE_WORD_ROW) for word in words]
