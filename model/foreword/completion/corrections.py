"""The words that may be meant by the typed letters, although they do not start with them."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from foreword.completion.candidate import Candidate, create_word_candidates
from foreword.completion.context import Context, Prefix
from foreword.completion.pipeline import Pipeline
from foreword.completion.spelling.accents import find_accented_prefixes
from foreword.completion.spelling.letters import remove_accents
from foreword.completion.spelling.speller import (
    MIN_MISSPELLED_LENGTH,
    OWN_WORD_FREQUENCY,
    Correction,
    estimate_unknown_prefix_probability,
)
from foreword.completion.table import CandidateTable
from foreword.index.prefix_search import select_top_indexes
from foreword.text.tokens import is_word

# If the words with the prefix are more probable than this, a correction rarely competes, and the search is skipped.
_MAX_PREFIX_PROBABILITY = 3e-5
_OMITTED_ACCENT_PROBABILITY = 0.2
_ACCENTED_WORD_COUNT, _OWN_WORD_COUNT = 10, 20
_MIN_OWN_WORD_SIMILARITY = 0.75
# The share of a word's prior that ignores the context, so that no word is ruled out.
_FREQUENCY_SHARE = 0.3


class Corrections(NamedTuple):
    """Probabilities given the typed letters."""

    candidates: list[Candidate]
    exact_share: float  # that they start a word of some source; the remainder is for unknown words


class Corrector:
    """Weighs the probability of each word in `context` by that of the error."""

    def __init__(self, pipeline: Pipeline, context: Context, table: CandidateTable) -> None:
        self._pipeline, self._context, self._table = pipeline, context, table

    def rank_corrections(self, prefix: Prefix, prefix_probability: float, *, is_thorough: bool = False) -> Corrections:
        """With `is_thorough`, search even if the words that start with `prefix` are probable."""
        typed, found = prefix.folded, list[Correction]()
        if not (self._pipeline.models_fit_text and is_word(typed)):
            return Corrections([], 1.0)
        if len(typed) >= MIN_MISSPELLED_LENGTH and (is_thorough or prefix_probability < _MAX_PREFIX_PROBABILITY):
            own_words = self._find_own_words(prefix)
            found = self._pipeline.models.speller.find_corrections(typed, own_words)
            found += (
                Correction(word, OWN_WORD_FREQUENCY, _OMITTED_ACCENT_PROBABILITY)
                for word in own_words
                if remove_accents(word).startswith(typed) and not word.startswith(typed)
            )
        by_word = {correction.word: correction for correction in chain(found, self._iterate_accented_words(typed))}
        if not by_word:
            return Corrections([], 1.0)
        words, error_probabilities = list(by_word), [each.error_probability for each in by_word.values()]
        frequencies = list(map(self._estimate_frequency, by_word.values()))
        capital_probabilities = self._table.estimate_capital_probabilities(words)
        priors = (1 - _FREQUENCY_SHARE) * self._table.compute_probabilities(words)
        weights = (priors + _FREQUENCY_SHARE * np.array(frequencies)) * error_probabilities
        if prefix.is_capitalized is not None:
            weights *= prefix.compute_case_likelihoods(np.array(capital_probabilities, np.float32))
        unknown_probability = estimate_unknown_prefix_probability(typed)
        total = float(weights.sum()) + prefix_probability + unknown_probability
        candidates = create_word_candidates(words, (weights / total).tolist(), capital_probabilities)
        return Corrections(candidates, prefix_probability / total)

    def _estimate_frequency(self, correction: Correction) -> float:
        """The stores may lack a word and have its plural, which is then the better estimate."""
        lexicon, (word, frequency, _) = self._pipeline.models.lexicon, correction
        return frequency if word in lexicon else max(frequency, lexicon.get_frequency(f"{word}s"))

    def _find_own_words(self, prefix: Prefix) -> list[str]:
        words = {word for source in self._pipeline.sources for word in source.list_words(self._context, prefix)}
        matches = process.extract(
            prefix.folded,
            sorted(words),
            scorer=JaroWinkler.similarity,
            processor=remove_accents,
            limit=_OWN_WORD_COUNT,
            score_cutoff=_MIN_OWN_WORD_SIMILARITY,
        )
        return [word for word, _, _ in matches]

    def _iterate_accented_words(self, typed: str) -> Iterator[Correction]:
        lexicon = self._pipeline.models.lexicon
        for accented in find_accented_prefixes(lexicon.words, typed):
            span = lexicon.find_id_range(accented)
            frequencies = lexicon.frequencies[span.start : span.stop]
            for index in select_top_indexes(frequencies, _ACCENTED_WORD_COUNT).tolist():
                yield Correction(lexicon.words[span[index]], frequencies.item(index), _OMITTED_ACCENT_PROBABILITY)
