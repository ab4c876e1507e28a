"""Searches one language's words for those that the typed letters may be a misspelling of."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from foreword.completion.spelling.model import Hypothesis, SpellingModel, select_hypotheses
from foreword.completion.spelling.signatures import SignatureIndex
from foreword.index.array_types import Floats
from foreword.index.lexicon import Lexicon

# The frequency of a word that is in the dictionary and in no store, and of one that only the writer's own text has.
DICTIONARY_WORD_FREQUENCY, OWN_WORD_FREQUENCY = 3e-8, 1e-5
# A shorter prefix resembles half the language.
MIN_MISSPELLED_LENGTH = 3
_SIMILAR_WORD_COUNT, _SIMILAR_PREFIX_COUNT = 160, 60
_UNKNOWN_WORD_RATE, _UNKNOWN_LETTER_PROBABILITY = 0.01, 1 / 12


class Correction(NamedTuple):
    word: str
    frequency: float
    error_probability: float  # of the typed letters, if `word` is meant


def estimate_unknown_prefix_probability(typed: str) -> float:
    """Return the probability that the next word is in no dictionary, and starts with `typed`."""
    return _UNKNOWN_WORD_RATE * _UNKNOWN_LETTER_PROBABILITY ** len(typed)


class Speller:
    def __init__(self, model: SpellingModel, lexicon: Lexicon, dictionary_words: Iterable[str]) -> None:
        self.model = model
        span = lexicon.find_id_range("")
        self._words = [*lexicon.words[span.start : span.stop], *dictionary_words]
        self._frequencies = np.full(len(self._words), DICTIONARY_WORD_FREQUENCY, np.float32)
        self._frequencies[: len(span)] += lexicon.frequencies[span.start : span.stop]
        self._index = SignatureIndex(self._words, self._frequencies, len(span))

    def find_corrections(
        self, typed: str, own_words: Sequence[str] = (), *, is_complete: bool = False
    ) -> list[Correction]:
        """Return words of the language and `own_words` that may be meant by the folded `typed`."""
        hypotheses = self.find_hypotheses(typed, own_words, is_complete=is_complete)
        if not hypotheses:
            return []
        probabilities = self.model.score_hypotheses(typed, hypotheses).tolist()
        corrections: dict[str, Correction] = {}
        for (word, _, _, frequency), probability in zip(hypotheses, probabilities, strict=True):
            previous = corrections[word].error_probability if word in corrections else 0
            corrections[word] = Correction(word, frequency, previous + probability)
        return list(corrections.values())

    def find_hypotheses(self, typed: str, own_words: Sequence[str] = (), *, is_complete: bool) -> list[Hypothesis]:
        """Unless `typed` is complete, it is no error if a word starts with it."""
        prefix_count = 0 if is_complete else _SIMILAR_PREFIX_COUNT
        indexes = sorted(self._index.find_similar_words(typed, _SIMILAR_WORD_COUNT, prefix_count))
        frequencies = dict.fromkeys(own_words, OWN_WORD_FREQUENCY)
        frequencies.update(
            zip([self._words[index] for index in indexes], self._frequencies[indexes].tolist(), strict=True)
        )
        words = [word for word in frequencies if (word != typed if is_complete else not word.startswith(typed))]
        if not words:
            return []
        word_frequencies: Floats = np.array([frequencies[word] for word in words], np.float32)
        return select_hypotheses(self.model.edit_costs, typed, words, word_frequencies, is_complete=is_complete)
