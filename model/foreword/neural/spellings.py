"""The token sequences that spell each known word, with weights for dividing a token's probability among words."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.neural.messages import VocabularyWord, WordQuery
from foreword.neural.tokenizer import MAX_WORD_TOKENS, SubwordTokenizer, TokenIdArray

NO_TOKEN = -1
# A weight is the word's n-gram probability to this power, times the share of its case.
_NGRAM_EXPONENT = 0.6
_CASE_SMOOTHING = 0.03
_UPPERCASE_WEIGHT = 0.1
# A word that is not a candidate is less probable in this context than its unigram probability.
_BACKOFF = 0.4
# Each word has three spellings: lowercase, capitalized, and its own form (GitHub) or else uppercase.
_CASE_COUNT = 3


class Spellings(NamedTuple):
    """Parallel arrays with one row per spelling."""

    tokens: NDArray[np.int32]  # padded with at least one NO_TOKEN
    weights: NDArray[np.float64]
    matches_prefix: NDArray[np.bool_]
    is_candidate: NDArray[np.bool_]


class SpellingIndex:
    def __init__(self, tokenizer: SubwordTokenizer, words: Sequence[VocabularyWord]) -> None:
        self._tokenizer = tokenizer
        words = sorted(words)
        self._texts = [word.text for word in words]
        self._weights = {
            starts_sentence: _compute_weights(words, starts_sentence) * _BACKOFF**_NGRAM_EXPONENT
            for starts_sentence in (False, True)
        }
        self._tokens = {
            space: np.empty((len(words) * _CASE_COUNT, MAX_WORD_TOKENS + 1), np.int32) for space in ("", " ")
        }
        for space, tokens in self._tokens.items():
            for row, word in zip(tokens.reshape(-1, _CASE_COUNT, MAX_WORD_TOKENS + 1), words, strict=True):
                row[:] = self._encode_spellings(space, word.text, word.form)
        self._first_tokens = {space: tokens[:, 0].astype(np.intp) for space, tokens in self._tokens.items()}
        self._encode_cached = lru_cache(2048)(lambda *spelling: np.array(self._encode_spellings(*spelling), np.int32))

    def find_spellings(self, query: WordQuery, space: str, first_tokens: TokenIdArray) -> Spellings:
        """Return the candidates' spellings, and all others whose first token is in `first_tokens` or a candidate's."""
        candidate_spellings = [self._encode_cached(space, word.text, word.form) for word in query.candidates]
        candidate_tokens = np.concatenate([self._tokens[space][:0], *candidate_spellings])
        is_requested = np.zeros(len(self._tokenizer.texts) + 1, bool)
        is_requested[first_tokens] = is_requested[candidate_tokens[:, 0]] = True
        is_requested[NO_TOKEN] = False
        is_selected = is_requested.take(self._first_tokens[space])
        for word in query.candidates:
            is_selected[self._get_row_slice(word.text, word.text + "\0")] = False
        rows = np.flatnonzero(is_selected)
        prefix_rows = self._get_row_slice(query.typed.lower(), query.typed.lower() + "\U0010ffff")
        return Spellings(
            np.concatenate([candidate_tokens, self._tokens[space][rows]]),
            np.concatenate(
                [_compute_weights(query.candidates, query.starts_sentence), self._weights[query.starts_sentence][rows]]
            ),
            np.concatenate(
                [candidate_tokens[:, 0] != NO_TOKEN, (rows >= prefix_rows.start) & (rows < prefix_rows.stop)]
            ),
            np.arange(len(candidate_tokens) + len(rows)) < len(candidate_tokens),
        )

    def _get_row_slice(self, first_word: str, end: str) -> slice:
        return slice(_CASE_COUNT * bisect_left(self._texts, first_word), _CASE_COUNT * bisect_left(self._texts, end))

    def _encode_spellings(self, space: str, word: str, form: str) -> list[list[int]]:
        """Return the padded tokens of each case. A spelling that is too long or a duplicate has only padding."""
        texts = word, word[:1].title() + word[1:], form or word.upper()
        rows = [[] if text in texts[:case] else self._tokenizer.encode(space + text) for case, text in enumerate(texts)]
        rows = [tokens if len(tokens) <= MAX_WORD_TOKENS else [] for tokens in rows]
        return [tokens + [NO_TOKEN] * (MAX_WORD_TOKENS + 1 - len(tokens)) for tokens in rows]


def _compute_weights(words: Sequence[VocabularyWord], starts_sentence: bool) -> NDArray[np.float64]:
    priors = np.array([word.probability for word in words]) ** _NGRAM_EXPONENT
    capital_shares = np.array([word.capital_share for word in words])
    lower = 1 - capital_shares + _CASE_SMOOTHING
    capital = np.ones(len(words)) if starts_sentence else capital_shares + _CASE_SMOOTHING
    special = (capital_shares + _CASE_SMOOTHING) * np.array([1 if word.form else _UPPERCASE_WEIGHT for word in words])
    return np.asarray(np.stack([lower, capital, special], axis=1) * priors[:, None]).ravel()
