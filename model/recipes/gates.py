"""Fits the mixture's gates: the weight of each store and each component, given how much evidence it has."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import torch

from foreword.completion.context import Prefix
from foreword.completion.mixture import COMPONENT_FEATURE_COUNT, UNFITTED_GATE_BIAS
from foreword.completion.store_mixture import BASE_FEATURE_COUNT, STORE_ROW_NAMES
from foreword.completion.weights import RankingWeights
from foreword.index.array_types import Floats
from foreword.index.backoff import STORE_FEATURE_COUNT
from foreword.text.tokens import fold_case, normalize_text
from recipes.replay import Example

_GATE_INPUT_COUNT = 1 + COMPONENT_FEATURE_COUNT + BASE_FEATURE_COUNT
_MAX_COMPONENT_COUNT = 20
_WEIGHT_DECAY = 1e-4

UNFITTED_WEIGHTS = RankingWeights(
    [], np.zeros((0, _GATE_INPUT_COUNT), np.float32), np.zeros(STORE_FEATURE_COUNT, np.float32), {}
)


class _Observation(NamedTuple):
    """The inputs and probabilities for one word. The last three have a row for each component, then padding."""

    store_weights: Floats
    store_features: Floats
    by_store: Floats
    rows: list[int]
    inputs: Floats
    by_component: Floats


def fit_gates(examples: Iterable[Example], use_features: bool = True) -> RankingWeights:
    """Maximize the likelihood of the examples, which must have been mixed under UNFITTED_WEIGHTS."""
    names = {name: row for row, name in enumerate(STORE_ROW_NAMES)}
    observations = list(filter(None, (_build_observation(example, names) for example in examples)))
    store_weights, store_features, by_store, rows, inputs, by_component = (
        torch.tensor(np.array(column)) for column in zip(*observations, strict=True)
    )
    if not use_features:
        store_features, inputs[:, :, 1:] = 0 * store_features, 0
    store_gate = torch.zeros(STORE_FEATURE_COUNT, requires_grad=True)
    gates = torch.tensor([[UNFITTED_GATE_BIAS] + [0.0] * (_GATE_INPUT_COUNT - 1)] * len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([store_gate, gates], max_iter=150, line_search_fn="strong_wolfe")

    def compute_loss() -> Any:
        optimizer.zero_grad()
        probabilities = (torch.softmax(store_weights.log() + store_features @ store_gate, dim=1) * by_store).sum(1)
        shares = torch.sigmoid((inputs * torch.nn.functional.embedding(rows, gates)).sum(2)) * inputs[:, :, 0]
        for share, component in zip(shares.T, by_component.T, strict=True):
            probabilities = (1 - share) * probabilities + share * component
        loss = -(probabilities + 1e-9).log().mean() + _WEIGHT_DECAY * gates[:, 1:].square().sum()
        loss.backward()
        return loss

    optimizer.step(compute_loss)
    print(f"gates: {len(observations)} words, perplexity {compute_loss().exp().item():.1f}", flush=True)
    return RankingWeights(list(names), gates.detach().numpy(), store_gate.detach().numpy(), {})


def _build_observation(example: Example, names: dict[str, int]) -> _Observation | None:
    """Return None if no source has the word. New row names are added to `names`."""
    scorer, word = example.scorer, fold_case(normalize_text(example.word))
    stores, table = scorer.mixture.stores, scorer.table
    word_rows = table.compute_rows([word], Prefix.from_typed(example.word, scorer.context))
    if not word_rows.any():
        return None
    rows = [0] * _MAX_COMPONENT_COUNT
    inputs = np.zeros((_MAX_COMPONENT_COUNT, _GATE_INPUT_COUNT), np.float32)
    by_component = np.zeros(_MAX_COMPONENT_COUNT, np.float32)
    for index, component in enumerate(scorer.mixture.components):
        rows[index], *_ = [names.setdefault(name, len(names)) for name in component.names]
        inputs[index] = (1, *component.features, *stores.features)
        by_component[index] = word_rows[table.row_names.index(component.names[0]), 0]
    by_store = table.compute_store_probabilities(word)
    return _Observation(stores.weights, stores.store_features, by_store, rows, inputs, by_component)
