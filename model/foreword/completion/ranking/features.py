"""The reranker's inputs. The recipe fits the reranker on the output of this module."""

import math
from collections.abc import Sequence

import numpy as np

from foreword.completion.context import Context
from foreword.completion.feed_forward import INPUT_SIZE, OUTPUT_SIZE, TRIGRAM_CONTEXT_LENGTH, FeedForwardModel
from foreword.completion.mixture import COMPONENT_FEATURE_COUNT, Mixture
from foreword.completion.store_mixture import STORE_ROW_NAMES
from foreword.completion.table import Shortlist
from foreword.completion.weights import RankingWeights
from foreword.index.array_types import Floats

# Added before the logarithm, so that a word that a component lacks differs little from its least probable word.
_COMPONENT_FLOOR, _STORE_FLOOR, _CASE_FLOOR = 1e-4, 1e-9, 1e-2
# The probability that the word is one that no source has.
_UNKNOWN_WORD_PROBABILITY = 0.01
_MAX_PREFIX_LENGTH_FEATURE = 8
# After the table's rows come the share, the probability and the capital probability, and then two affinities.
_SUMMARY_COUNT, AFFINITY_COUNT = 3, 2
KEYSTROKE_FEATURE_COUNT = 4


class FeatureExtractor:
    """The features at one position. Those of the context are computed once, and those of words at each key."""

    def __init__(
        self,
        context: Context,
        mixture: Mixture,
        row_names: Sequence[str],
        weights: RankingWeights,
        model: FeedForwardModel | None,
    ) -> None:
        self._model, self._state = model, model.compute_hidden_state(context) if model else None
        no_vectors = np.zeros(TRIGRAM_CONTEXT_LENGTH * INPUT_SIZE, np.float32)
        self.last_word_vectors = self._state.last_word_vectors if self._state else no_vectors
        # A name that the weights lack is given the index `name_count`, where its values are overwritten or dropped.
        name_count = self._name_count = len(weights.names)
        self._row_indexes = np.array([weights.row_by_name.get(name, name_count) for name in row_names])
        width = 1 + COMPONENT_FEATURE_COUNT
        component_features = [0.0] * (width * (name_count + 1))
        for component in mixture.components:
            start = width * weights.row_by_name.get(component.names[0], name_count)
            component_features[start : start + width] = 1, *component.features
        self.context_features = np.array([*component_features[:-width], *mixture.stores.features], np.float32)
        self._floors = np.full((name_count + _SUMMARY_COUNT, 1), _COMPONENT_FLOOR, np.float32)
        self._floors[: len(STORE_ROW_NAMES)] = self._floors[name_count:] = _STORE_FLOOR
        self._floors[-1] = _CASE_FLOOR

    def extract_features(self, shortlist: Shortlist) -> Floats:
        """Return a column for each word: its word features, its vector, and then the keystroke's features."""
        log_count = self._name_count + _SUMMARY_COUNT
        vector_start = log_count + AFFINITY_COUNT
        features = np.zeros((vector_start + OUTPUT_SIZE + KEYSTROKE_FEATURE_COUNT, len(shortlist.words)), np.float32)
        logs = features[:log_count]
        logs[self._row_indexes] = shortlist.rows
        logs[-3], logs[-2], logs[-1] = shortlist.shares, shortlist.probabilities, shortlist.capital_probabilities
        np.log(logs + self._floors, out=logs)
        if self._model and self._state:
            vectors = features[vector_start:-KEYSTROKE_FEATURE_COUNT]
            vectors[:] = self._model.get_output_vectors(shortlist.words).T
            self._state.projection.dot(vectors, out=features[log_count:vector_start])
        _, folded, is_capitalized = shortlist.prefix
        features[-4].fill(bool(folded))
        features[-3].fill(min(len(folded), _MAX_PREFIX_LENGTH_FEATURE))
        features[-2].fill(bool(is_capitalized))
        features[-1].fill(math.log(shortlist.prefix_probability + _STORE_FLOOR))
        return features


def get_unlisted_share(listed_share: float) -> float:
    return max(1 - listed_share, 0) + _UNKNOWN_WORD_PROBABILITY
