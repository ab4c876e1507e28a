"""Fits the gate between the neural model, which must be downloaded, and the n-gram sources."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch

from foreword.completion.ranking.gate import GateInputs
from foreword.index.array_types import Floats
from foreword.text.tokens import fold_case, normalize_text
from recipes.optimization import minimize_loss
from recipes.replay import Writer, replay_writers

# The model is slow and the gate is small, so it gets this fraction of each writer's words, at one prefix length each.
_WORD_FRACTION = 0.15
_PREFIX_LENGTHS = (0, 0, 1, 1, 2)
_WEIGHT_DECAY = 1e-3
# The fit is regularized towards this fixed share for the n-grams.
_INITIAL_NGRAM_SHARE = 0.1


class Observation(NamedTuple):
    inputs: GateInputs
    row: int  # of the word that was typed


def select_writers(writers: Sequence[Writer]) -> list[Writer]:
    """Return about equal amounts of text without and with a workspace. The first writers are long manuals."""
    plain, projects = [each for each in writers if not each.project], [each for each in writers if each.project]
    return [*plain[3:], *projects[1:]]


def record_observations(writer: Writer) -> Iterator[Observation]:
    rng = random.Random(0)
    for scorer, word in replay_writers([writer], weights=None, neural=True):
        if rng.random() > _WORD_FRACTION or not scorer.transformer:
            continue
        shortlist, ranked = scorer.rank_ngram_words(word[: min(rng.choice(_PREFIX_LENGTHS), len(word) - 1)], 1)
        if comparison := scorer.transformer.compare_candidates(ranked, shortlist, None):
            words, folded = [candidate.text for candidate in comparison[0]], fold_case(normalize_text(word))
            yield Observation(comparison[1], words.index(folded) if folded in words else len(words))


def fit_gate(observations: Sequence[Observation]) -> Floats:
    """Maximize the likelihood of the words that were typed."""
    probabilities, features = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(array).float() for array in arrays], batch_first=True)
        for arrays in zip(*(each.inputs for each in observations), strict=True)
    )
    rows = torch.tensor([[each.row] for each in observations])
    initial_weights = torch.zeros(features.shape[-1], 2)
    initial_weights[0, 1] = math.log(_INITIAL_NGRAM_SHARE)

    def compute_loss(weights: Any) -> Any:
        mixed = (probabilities * (features @ weights).exp()).sum(2)
        likelihoods = mixed.gather(1, rows)[:, 0] / mixed.sum(1)
        return -(likelihoods + 1e-4).log().mean() + _WEIGHT_DECAY * (weights - initial_weights).square().sum()

    return minimize_loss(compute_loss, initial_weights.clone())[0]
