"""The open, read-only models of one language bundle."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from foreword.completion.feed_forward import FeedForwardModel
from foreword.completion.spelling.misspellings import Diagnosis, diagnose_word
from foreword.completion.spelling.model import load_spelling_model
from foreword.completion.spelling.speller import Speller
from foreword.completion.spelling_variants import SpellingVariants
from foreword.errors import ForewordError
from foreword.index.array_types import Floats
from foreword.index.backoff import BackoffModel
from foreword.index.lexicon import Lexicon
from foreword.languages import codes
from foreword.languages.bundle import DATA_DIRECTORY, ENGLISH_BUNDLE, Bundle
from foreword.languages.word_lists import get_offensive_filter
from foreword.store.format import ABBREVIATIONS_TABLE, OFFENSIVE_TABLE
from foreword.store.reader import Store, StoreError
from foreword.store.side_tables import DICTIONARY, SPELLINGS, SideTables
from foreword.text.abbreviations import ABBREVIATIONS
from foreword.text.letter_case import DEFAULT_CASE, TURKISH_CASE
from foreword.text.tokens import is_word

_DIAGNOSIS_CACHE_SIZE = 4096

type ErrorHandler = Callable[[ForewordError], None]


class LanguageModels:
    """`on_open_error` gets each store that does not open. If none opens, the English bundle is used.

    `on_read_error` gets damage that is found later. A cached store that does not open raises StoreError, so that the
    caller can rebuild it.
    """

    def __init__(self, bundle: Bundle, on_open_error: ErrorHandler, on_read_error: ErrorHandler) -> None:
        self.bundle = bundle
        self._word_list_cache: dict[bytes, list[str]] = {}
        self.stores: list[Store] = []
        for path in bundle.stores:
            try:
                self.stores.append(self._open_store(path))
            except StoreError as error:
                if path == bundle.cached_store:
                    raise
                on_open_error(error)
        if not self.stores:
            self.bundle, self.stores = ENGLISH_BUNDLE, list(map(self._open_store, ENGLISH_BUNDLE.stores))
        self.skip_grams = self._open_store(self.bundle.skip_grams) if self.bundle.skip_grams else None
        self.lexicon = Lexicon([store.vocabulary for store in self.stores])
        self.side_tables = SideTables(self.stores, on_read_error)
        self.backoff_models = [
            BackoffModel(store, index, self.lexicon, self.side_tables, on_read_error)
            for index, store in enumerate(self.stores)
        ]
        self.abbreviations = ABBREVIATIONS.union(self.side_tables.read_entries(ABBREVIATIONS_TABLE))
        american_by_british = self.side_tables.read_entries(SPELLINGS)
        self.spelling_variants = SpellingVariants(american_by_british, self.lexicon)
        self.letter_case = TURKISH_CASE if self.bundle.language == "tr" else DEFAULT_CASE
        self._is_on_block_list = get_offensive_filter(self.bundle.language or codes.ENGLISH)
        self._offensive_inflections = self.side_tables.read_entries(OFFENSIVE_TABLE)
        self.diagnose_word = lru_cache(_DIAGNOSIS_CACHE_SIZE)(self._diagnose_word)
        self.feed_forward = None
        if self.bundle.vectors and self.skip_grams:
            words = self.skip_grams.vocabulary.words
            self.feed_forward = FeedForwardModel(self.bundle.vectors, words, american_by_british)

    def is_offensive(self, word: str) -> bool:
        return word in self._offensive_inflections or self._is_on_block_list(word)

    def is_known_word(self, word: str) -> bool:
        """Return whether the folded `word` is a word of this language."""
        return word in self.lexicon and self.lexicon.get_frequency(word) > self.bundle.known_word_threshold

    def get_english_frequency(self, word: str) -> float:
        """Return the frequency of `word` in the English stores, ignoring the user's own stores."""
        return self._english_frequencies.item(self.lexicon.ids[word])

    @cached_property
    def _english_frequencies(self) -> Floats:
        return np.asarray(self.lexicon.scores[: len(ENGLISH_BUNDLE.stores)].max(axis=0))

    def is_dictionary_word(self, word: str) -> bool:
        """Return whether the stores or their dictionary have the folded `word`, however rare it is."""
        return word in self.lexicon or self.side_tables.get_value(DICTIONARY, word) is not None

    @cached_property
    def speller(self) -> Speller:
        return Speller(load_spelling_model(), self.lexicon, self.side_tables.read_entries(DICTIONARY))

    def _diagnose_word(self, word: str) -> Diagnosis | None:
        return None if self.is_dictionary_word(word) or not is_word(word) else diagnose_word(self.speller, word)

    def close(self) -> None:
        for store in filter(None, [*self.stores, self.skip_grams]):
            store.close()

    def _open_store(self, path: Path) -> Store:
        return Store(path, self._word_list_cache, replaceable=path.parent != DATA_DIRECTORY)
