"""The share of the probability that each component gets at one position."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from foreword.completion.components import Component
from foreword.completion.store_mixture import StoreMixture
from foreword.completion.weights import RankingWeights

COMPONENT_FEATURE_COUNT = 2
# The log-odds of the share of a component whose gate has not been fitted: about 5%.
UNFITTED_GATE_BIAS = -3.0


class Mixture:
    """From the last to the first, each component takes its gate's share of what remains. The stores get the rest."""

    def __init__(self, stores: StoreMixture, components: Iterable[Component], weights: RankingWeights) -> None:
        self.stores = stores
        self._all_components = list(components)
        self.components = [component for component in self._all_components if component.total]
        own_gates = weights.gates[:, : 1 + COMPONENT_FEATURE_COUNT].tolist()
        base_terms = (weights.gates[:, 1 + COMPONENT_FEATURE_COUNT :] @ np.array(stores.features, np.float32)).tolist()
        self.shares: dict[Component, float] = {}
        self.store_share = 1.0
        for component in reversed(self.components):
            log_odds = UNFITTED_GATE_BIAS
            if (row := weights.row_by_name.get(component.names[0])) is not None:
                log_odds = math.sumprod(own_gates[row], (1, *component.features)) + base_terms[row]
            self.shares[component] = self.store_share / (1 + math.exp(-log_odds))
            self.store_share -= self.shares[component]

    def compute_separator_probabilities(self) -> Mapping[str, float]:
        """Return the probability of each separator after the previous word."""
        probabilities = self.stores.compute_separator_probabilities()
        for component in self._all_components:
            probabilities = component.update_separator_probabilities(probabilities)
        return probabilities
