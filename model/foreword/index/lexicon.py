"""The words of several stores under one numbering, with each word's context-free statistics."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from foreword.index.array_types import Floats, WordIds
from foreword.index.prefix_search import find_prefix_range
from foreword.store.vocabulary import StoreVocabulary, find_word
from foreword.text.tokens import CODE, END, NUMBER, PUNCTUATION, START, UNKNOWN, fold_case

NO_ID = -1
_SPECIAL_TOKENS = sorted({START, END, UNKNOWN, NUMBER, CODE, *PUNCTUATION})
_MAX_CACHED_ID_COUNT = 20_000
# Case folding takes twelve bytes a letter while it runs, so a vocabulary is checked in batches.
_FOLDING_BATCH_SIZE = 5000


class Lexicon:
    """Folded words in sorted order, so that a prefix is a range of ids. Special tokens lie below `first_word_id`.

    Each array has a zero after its last word. NO_ID selects it, and so does an overflow id under `mode="clip"`.
    """

    def __init__(self, vocabularies: Sequence[StoreVocabulary]) -> None:
        self.words, self.ids_by_store = _merge_word_lists([vocabulary.words for vocabulary in vocabularies])
        self.ids = _IdCache(self.words)
        self.first_word_id = bisect_left(self.words, "a")
        self.scores: Floats = np.zeros((len(vocabularies), len(self.words) + 1), np.float32)  # a row for each store
        capital_scores = np.zeros(len(self.words) + 1, np.float32)
        self.forms: dict[str, str] = {}
        for row, vocabulary, ids in zip(self.scores, vocabularies, self.ids_by_store, strict=True):
            self.forms = {**vocabulary.forms, **self.forms}
            if ids is None:
                row[:NO_ID] += vocabulary.scores
                capital_scores[:NO_ID] += vocabulary.scores * vocabulary.capital_shares
            else:
                # A store made from tokenized text or ARPA may keep case, and so hold a word twice.
                is_cased = _mark_cased_words(vocabulary.words)
                np.add.at(row, ids, vocabulary.scores)
                np.add.at(capital_scores, ids, vocabulary.scores * np.maximum(vocabulary.capital_shares, is_cased))
                self.forms |= _find_mixed_case_forms(vocabulary, ids, is_cased, row)
        total_scores = self.scores.sum(axis=0) + np.float32(1e-30)
        self.capital_shares: Floats = np.minimum(capital_scores / total_scores, 1)
        self.frequencies: Floats = total_scores / np.float32(len(vocabularies))

    def __contains__(self, word: str) -> bool:
        return self.ids[word] != NO_ID

    def find_id_range(self, prefix: str) -> range:
        """Return the ids of the words that start with the folded `prefix`, without special tokens."""
        span = find_prefix_range(self.words, prefix)
        return range(max(span.start, self.first_word_id), max(span.stop, self.first_word_id))

    def get_frequency(self, word: str) -> float:
        return self.frequencies.item(self.ids[word])

    def get_capital_share(self, word: str) -> float:
        return self.capital_shares.item(self.ids[word])

    def get_capital_priors(self, words: Iterable[str]) -> list[float | None]:
        """Return each word's capital share, or None for a word that no store has."""
        get_share = self.capital_shares.item
        return [None if word_id == NO_ID else get_share(word_id) for word_id in map(self.ids.__getitem__, words)]


class _IdCache(dict[str, int]):
    """The id of any folded token, found on first use. A complete table would delay start-up."""

    def __init__(self, words: list[str]) -> None:
        super().__init__()
        self._words = words

    def __missing__(self, word: str) -> int:
        if len(self) >= _MAX_CACHED_ID_COUNT:
            self.clear()
        word_id = find_word(self._words, word)
        return self.setdefault(word, NO_ID if word_id is None else word_id)


def _merge_word_lists(word_lists: list[list[str]]) -> tuple[list[str], list[WordIds | None]]:
    """Return the sorted folded words of all lists, and each list's ids among them (None if they are unchanged)."""
    first = word_lists[0]
    if all(words is first for words in word_lists) and _is_folded_and_complete(first):
        return first, [None] * len(word_lists)
    folded_lists = {id(words): list(map(fold_case, words)) for words in word_lists}
    merged = sorted(dict.fromkeys(chain(*folded_lists.values(), _SPECIAL_TOKENS)))
    id_by_word = {word: index for index, word in enumerate(merged)}
    ids = {key: np.array([id_by_word[word] for word in words], np.intp) for key, words in folded_lists.items()}
    return merged, [ids[id(words)] for words in word_lists]


def _is_folded_and_complete(words: list[str]) -> bool:
    starts = range(0, len(words), _FOLDING_BATCH_SIZE)
    batches = (" ".join(words[start : start + _FOLDING_BATCH_SIZE]) for start in starts)
    has_special_tokens = all(find_word(words, token) is not None for token in _SPECIAL_TOKENS)
    return has_special_tokens and all(fold_case(batch) == batch for batch in batches)


def _mark_cased_words(words: list[str]) -> NDArray[np.bool_]:
    """Mark the words with capitals. An all-capitals vocabulary, as for speech recognition, is no evidence of case."""
    is_all_capitals = not any(word != word.upper() for word in words if word[0].isalpha())
    return np.array([not is_all_capitals and word != fold_case(word) for word in words])


def _find_mixed_case_forms(
    vocabulary: StoreVocabulary, ids: WordIds, is_cased: NDArray[np.bool_], folded_scores: Floats
) -> dict[str, str]:
    """Return forms such as GitHub that hold the majority of their folded word's score."""
    indexes = np.flatnonzero(is_cased & (2 * vocabulary.scores > folded_scores[ids]))
    forms = (vocabulary.words[index] for index in indexes)
    return {fold_case(form): form for form in forms if form != form.capitalize()}
