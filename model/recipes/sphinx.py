"""Parser for CMU Sphinx binary trigram models. Sphinx's own exporters crash on the English model.

The file is little-endian, uses logarithms to base 1.0001, and keys each n-gram by its last word first.
"""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Scores
from recipes.ngrams import NgramModel, NgramTable, Rows, pack_rows

_MAGIC = b"Trie Language Model\x03"
_INDEX_BITS = 16
_UNIGRAM = np.dtype([("score", "<f4"), ("backoff", "<f4"), ("first_bigram", "<u4")])


def read_sphinx(path: Path) -> NgramModel:
    file = io.BytesIO(path.read_bytes())
    if file.read(len(_MAGIC)) != _MAGIC:
        raise ValueError(f"{path} is not a Sphinx trigram model")
    word_count, bigram_count, trigram_count, _ = np.frombuffer(file.read(16), "<u4").tolist()
    tables = np.frombuffer(file.read(3 * 4 << _INDEX_BITS), "<f4").reshape(3, -1)
    bigram_scores, bigram_backoffs, trigram_scores = _to_probabilities(tables)
    unigrams = np.frombuffer(file.read(_UNIGRAM.itemsize * (word_count + 1)), _UNIGRAM)
    word_bits = word_count.bit_length()
    previous_words, backoff_indices, score_indices, trigram_offsets = _read_packed(
        file, bigram_count + 1, [word_bits, _INDEX_BITS, _INDEX_BITS, trigram_count.bit_length()]
    )
    first_words, trigram_score_indices = _read_packed(file, trigram_count + 1, [word_bits, _INDEX_BITS])
    words = file.read()[4:].decode().split("\0")[:word_count]

    # The header overstates the counts. The sentinel rows give the true ones.
    last_words = _get_parent_indices(unigrams["first_bigram"])
    valid_rows = slice(len(last_words))
    bigrams = np.column_stack([previous_words[valid_rows], last_words])
    trigram_suffixes = bigrams[_get_parent_indices(trigram_offsets[: len(bigrams) + 1])]
    trigrams = np.column_stack([trigram_suffixes[:, 0], first_words[: len(trigram_suffixes)], trigram_suffixes[:, 1]])

    backoffs = bigram_backoffs[backoff_indices[valid_rows]]
    contexts = bigrams[:, ::-1]
    has_followers = np.isin(pack_rows(contexts), pack_rows(trigrams[:, :2]))
    has_context = np.isin(pack_rows(trigrams[:, :2]), pack_rows(contexts))
    scores = trigram_scores[trigram_score_indices[: len(trigram_suffixes)]]
    unigram_contexts = np.arange(word_count).reshape(-1, 1)
    orders = [
        NgramTable(
            bigrams,
            bigram_scores[score_indices[valid_rows]],
            unigram_contexts,
            _to_probabilities(unigrams["backoff"][:-1]),
        ),
        NgramTable(trigrams[has_context], scores[has_context], contexts[has_followers], backoffs[has_followers]),
    ]
    return NgramModel(words, _to_probabilities(unigrams["score"][:-1]), orders)


def _to_probabilities(log_values: NDArray[np.float32]) -> Scores:
    return np.asarray(np.exp(log_values * np.log(1.0001)), np.float32)


def _get_parent_indices(child_offsets: NDArray[np.integer]) -> Rows:
    return np.repeat(np.arange(len(child_offsets) - 1), np.diff(child_offsets))


def _read_packed(file: io.BytesIO, row_count: int, widths: list[int]) -> list[Rows]:
    """Return the columns of a table of bit fields with the given `widths`."""
    data = file.read((row_count * sum(widths) + 7) // 8 + 8)
    int64_view = np.ndarray(len(data) - 7, "<i8", data, strides=(1,))
    columns = []
    bit_offsets = np.arange(row_count) * sum(widths)
    for width in widths:
        columns.append(int64_view[bit_offsets // 8] >> (bit_offsets % 8) & (1 << width) - 1)
        bit_offsets += width
    return columns
