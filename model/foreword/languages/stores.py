"""Builds the unigram store of a language."""

from pathlib import Path

import numpy as np

from foreword.languages.dictionary import Dictionary, read_dictionary
from foreword.languages.frequencies import load_word_frequencies
from foreword.languages.vocabulary import VocabularyEntry, build_entries
from foreword.languages.word_lists import get_abbreviations, get_offensive_filter
from foreword.store.format import ABBREVIATIONS_TABLE, OFFENSIVE_TABLE, StoreMetadata
from foreword.store.vocabulary import StoreVocabulary
from foreword.store.writer import write_store
from foreword.text.tokens import SPECIAL_TOKENS, fold_case

# A larger vocabulary costs memory and saves few additional keys. Finnish has far more inflections than the others.
_WORD_COUNT, _FINNISH_WORD_COUNT = 200_000, 280_000
_INTERIM_WORD_COUNT = 25_000
# A listed abbreviation that is this frequent is also an ordinary word.
_MAX_ABBREVIATION_FREQUENCY = 1e-3
_CREDIT = "wordfreq (CC BY-SA 4.0) and simplemma's dictionaries: see docs/languages.md"


def build_store(code: str, path: Path) -> None:
    frequencies = load_word_frequencies(code, _FINNISH_WORD_COUNT if code == "fi" else _WORD_COUNT)
    _write_language_store(code, path, frequencies, read_dictionary(code, frequencies))


def build_interim_store(code: str, path: Path) -> None:
    """Build a small store without the dictionary, for use during the seconds that the full store takes to build."""
    _write_language_store(code, path, load_word_frequencies(code, _INTERIM_WORD_COUNT), {})


def _write_language_store(code: str, path: Path, frequencies: dict[str, float], dictionary: Dictionary) -> None:
    # Including the special tokens lets the lexicon use this vocabulary without renumbering it.
    rows = sorted(
        [*build_entries(code, frequencies, dictionary), *(VocabularyEntry(token, 0, 0) for token in SPECIAL_TOKENS)]
    )
    words, scores, capital_shares, forms = zip(*rows, strict=True)
    vocabulary = StoreVocabulary(
        list(words),
        np.array(scores, np.float32) / np.float32(sum(scores)),
        np.array(capital_shares, np.float32),
        {word: form for word, form in zip(words, forms, strict=True) if form},
    )
    abbreviations = [
        word
        for word in get_abbreviations(code)
        if dictionary and frequencies.get(word, 0) < _MAX_ABBREVIATION_FREQUENCY and word not in dictionary
    ]
    tables = {
        ABBREVIATIONS_TABLE: dict.fromkeys(abbreviations, ""),
        OFFENSIVE_TABLE: dict.fromkeys(_find_offensive_inflections(code, dictionary), ""),
    }
    write_store(
        path, StoreMetadata(1, "imported", details={"language": code, "sources": _CREDIT}), vocabulary, (), tables
    )


def _find_offensive_inflections(code: str, dictionary: Dictionary) -> set[str]:
    lemmas = {lemma for forms in dictionary.values() for lemma in forms.values()}
    offensive = set(filter(lambda lemma: get_offensive_filter(code)(fold_case(lemma)), lemmas))
    return {fold_case(form) for forms in dictionary.values() if offensive.issuperset(forms.values()) for form in forms}
