"""The n-gram stores' distributions at one position, mixed. They are the base of the mixture."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from foreword.completion.context import Context
from foreword.completion.models import LanguageModels
from foreword.index.array_types import Floats, WordIds
from foreword.index.backoff import STORE_FEATURE_COUNT, Distribution
from foreword.index.lexicon import NO_ID

BASE_FEATURE_COUNT = 2 + STORE_FEATURE_COUNT
# Weighted power means measure how far the stores agree, whatever their number and however small some weights are.
STORE_ROW_NAMES = ("ngrams", "ngrams_quadratic_mean", "ngrams_root_mean", "unigrams")
# Scores are stored to within about 1%, so a smaller probability that a word comes next is indistinguishable from zero.
_MIN_WORD_MASS = 0.03


class StoreMixture:
    """Each store's probability for a word, given that a word comes next. Arrays have a row for each store."""

    def __init__(self, models: LanguageModels, context: Context, prior_weights: Floats, gate: Floats) -> None:
        """A store's weight is its `prior_weights` entry, raised by `gate` if the store knows this context well."""
        self._lexicon, self._models = models.lexicon, models.backoff_models
        found = [model.find_distribution(context.history) for model in self._models]
        self._distributions = [distribution for distribution, _ in found]
        self.store_features: Floats = np.array([features for _, features in found], np.float32)
        self.weights: Floats = prior_weights * np.exp(self.store_features @ gate)
        self.weights /= self.weights.sum()
        self._word_masses = [max(1 - each.special_mass, _MIN_WORD_MASS) for each in self._distributions]
        top_scores = [each.top_score / mass for each, mass in zip(self._distributions, self._word_masses, strict=True)]
        confidence = math.log(math.sumprod(self.weights.tolist(), top_scores) + 1e-4)
        self.features = (confidence, context.starts_sentence, *(self.weights @ self.store_features).tolist())
        self._levels = list(self._iterate_levels())
        self._unigram_factors = np.array(
            [[factor] for _, level, factor in self._levels if not level.parent], np.float32
        )
        # Shorter contexts come first, so that the scores of longer ones overwrite theirs.
        self._context_levels = [each for each in reversed(self._levels) if each[1].parent and len(each[1].ids)]

    def get_top_ids(self) -> set[int]:
        """Return the most probable words of every context length, which spares a pass over the vocabulary."""
        return {word_id for _, level, _ in self._levels for word_id in level.top_ids}

    def score_ids(self, ids: WordIds) -> Floats:
        pairs = zip(self._distributions, self._word_masses, strict=True)
        return np.array([distribution.score_ids(ids) / mass for distribution, mass in pairs])

    def score_id(self, word_id: int) -> Floats:
        pairs = zip(self._distributions, self._word_masses, strict=True)
        return np.array([distribution.score_id(word_id) / mass for distribution, mass in pairs], np.float32)

    def score_range(self, span: range, padding: int) -> Floats:
        """Return `score_ids` for all ids in `span`, followed by `padding` columns of zeros."""
        probabilities = np.zeros((len(self._distributions), len(span) + padding), np.float32)
        unigram_scores = self._lexicon.scores[:, span.start : span.stop]
        np.multiply(unigram_scores, self._unigram_factors, out=probabilities[:, : len(span)])
        bounds = np.array((span.start, span.stop))
        for store_index, level, factor in self._context_levels:
            start, stop = level.ids.searchsorted(bounds).tolist()
            if start < stop:
                probabilities[store_index].put(level.ids[start:stop] - span.start, level.scores[start:stop] * factor)
        return probabilities

    def write_rows(self, ids: WordIds, probabilities: Floats, rows: Floats) -> None:
        """Fill a row of `rows` for each of STORE_ROW_NAMES. `probabilities` is the result of `score_ids(ids)`."""
        mix = self.weights.dot
        mix(probabilities, out=rows[0])
        np.sqrt(mix(np.square(probabilities)), out=rows[1])
        np.square(mix(np.sqrt(probabilities)), out=rows[2])
        mix(self._lexicon.scores.take(ids, axis=1, mode="clip"), out=rows[3])

    def compute_next_word_ratios(self, words: list[str], next_word: str) -> list[float]:
        """For each of `words`, return P(`next_word` | word) / P(`next_word`). A ratio of one is no evidence."""
        next_id = self._lexicon.ids[next_word]
        if next_id == NO_ID or not (frequency := float(self.weights @ self._lexicon.scores[:, next_id])):
            return [1.0] * len(words)
        bigrams = np.array([[model.get_bigram_probability(word, next_id) for word in words] for model in self._models])
        return list((self.weights @ bigrams / frequency).tolist())

    def compute_separator_probabilities(self) -> Mapping[str, float]:
        """Stores made from speech have no punctuation, and get no weight here."""
        comma_id = self._lexicon.ids[","]
        weights = self.weights * [each.special_mass > 0 for each in self._distributions]
        weights = weights / (weights.sum() + 1e-9)
        commas = [each.special_scores.item(comma_id) for each in self._distributions]
        return {" ": 1 - float(weights @ np.subtract(1, self._word_masses)), ", ": float(weights @ commas)}

    def _iterate_levels(self) -> Iterator[tuple[int, Distribution, float]]:
        """Yield each store's index, its distributions from the longest context down, and the factor on their scores."""
        for store_index, word_mass in enumerate(self._word_masses):
            level: Distribution | None = self._distributions[store_index]
            factor = 1 / word_mass
            while level:
                yield store_index, level, factor
                factor *= level.backoff
                level = level.parent
