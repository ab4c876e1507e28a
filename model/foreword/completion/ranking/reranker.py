"""A small network that weighs all components' evidence for a word together, which a linear mixture cannot."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from foreword.completion.ranking.features import FeatureExtractor, get_unlisted_share
from foreword.completion.table import Shortlist
from foreword.index.array_types import Floats

# The maximum logarithm of the factor on a word's share. It keeps the exponential finite.
_MAX_GAIN = 20


class RerankerNetwork:
    """The fitted layers, transposed: with a column for each word, BLAS multiplies these shapes twice as fast."""

    def __init__(self, layers: dict[str, Floats]) -> None:
        self.word_layer = np.concatenate([layers["word"], layers["vector"], layers["keystroke"]]).T.copy()
        self.context_layer = np.concatenate([layers["context"], layers["last_words"]])
        self.first_bias, self.second_bias = layers["first_bias"], layers["second_bias"][:, None]
        self.second_blocks, self.output_layer = _split_diagonal_blocks(layers["second"].T), layers["output"]
        self.online_learning_rates = layers["rates"]


class RerankerOutput(NamedTuple):
    probabilities: Floats
    activations: Floats  # of the first layer, with a column for each word

    def compute_gradient(self, word_index: int) -> Floats:
        """Return the gradient of the log-probability of one word with respect to the online weights."""
        mean_activations = self.activations @ self.probabilities / (self.probabilities.sum() + 1e-30)
        return np.asarray(self.activations[:, word_index] - mean_activations)


class Reranker:
    """The network at one position. `online_weights` are a second output layer, which the session fits to the writer."""

    def __init__(self, network: RerankerNetwork, features: FeatureExtractor, online_weights: Floats) -> None:
        self._network, self._features, self._online_weights = network, features, online_weights
        context_inputs = np.concatenate([features.context_features, features.last_word_vectors])
        self._context_bias = (context_inputs @ network.context_layer + network.first_bias)[:, None]

    def score_shortlist(self, shortlist: Shortlist) -> RerankerOutput:
        network, shares = self._network, shortlist.shares
        first = network.word_layer.dot(self._features.extract_features(shortlist))
        first += self._context_bias
        # numpy's maximum is four times as fast with an array as with a scalar.
        np.maximum(first, np.zeros(first.shape, np.float32), out=first)
        second = np.concatenate([block.dot(first[inputs]) for inputs, block in network.second_blocks])
        second += network.second_bias
        np.maximum(second, 0, out=second)
        listed_share = sum(shares.tolist())
        # The online weights are learned from differences between words, so they must not raise or lower all of them.
        gains = self._online_weights.dot(first)
        gains -= float(gains.dot(shares)) / (listed_share + 1e-30)
        gains += network.output_layer.dot(second)
        scores = shares * np.exp(np.minimum(gains, _MAX_GAIN))
        return RerankerOutput(scores / (sum(scores.tolist()) + get_unlisted_share(listed_share)), first)


def _split_diagonal_blocks(matrix: Floats) -> list[tuple[slice, Floats]]:
    """Return the columns and the values of each block. The recipe's ensemble makes the second layer block-diagonal."""

    def find_nonzero_columns(row: Floats) -> slice:
        columns = np.flatnonzero(row).tolist() or [0]
        return slice(columns[0], columns[-1] + 1)

    return [(span, np.array([row[span] for row in rows])) for span, rows in groupby(matrix, find_nonzero_columns)]
