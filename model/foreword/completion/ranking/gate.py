"""The weight of the neural model against the n-gram sources, for each word. The recipe fits it."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.index.array_types import Floats
from foreword.languages.bundle import DATA_DIRECTORY

GATE_PATH = DATA_DIRECTORY / "neural-gate.npy"
# The text length, in characters, at which the feature for it reaches one half.
_HALF_LENGTH = 35
_MAX_LOG_RATIO = 4


class GateInputs(NamedTuple):
    """Each array has a row for each word, and a last one for all other words with the typed prefix."""

    probabilities: Floats  # before any letter was typed: a column for the model, and one for the n-grams
    features: Floats


class GatePosition(NamedTuple):
    text_length: int
    has_prefix: bool
    has_workspace: bool


@cache
def load_gate_weights() -> Floats:
    """Return a row for each feature, and a column for each side."""
    return np.asarray(np.load(GATE_PATH))


def build_gate_inputs(
    probabilities: Floats, totals: tuple[float, float], is_unknown: NDArray[np.bool_], position: GatePosition
) -> GateInputs:
    """`totals` has each side's probability of the prefix. `is_unknown` marks the words that no store has."""
    probabilities = np.vstack([probabilities, np.maximum(totals - probabilities.sum(axis=0), 0)])
    shares = probabilities / (np.array(totals) + 1e-30)
    is_word = np.arange(len(probabilities)) < len(is_unknown)
    log_shares = np.log(shares + 0.01) / _MAX_LOG_RATIO * is_word[:, None]
    log_probabilities = np.log(probabilities + 1e-12)
    log_ratios = (log_probabilities[:, 1] - log_probabilities[:, 0]).clip(-_MAX_LOG_RATIO, _MAX_LOG_RATIO)
    columns = [
        1,
        _HALF_LENGTH / (position.text_length + _HALF_LENGTH),
        position.has_prefix,
        position.has_workspace,
        ~is_word,
        np.append(is_unknown, False),
        *log_shares.T,
        shares[:, 1] * is_word,
        log_ratios / _MAX_LOG_RATIO,
        log_shares[:, 1] * position.has_workspace,
    ]
    return GateInputs(probabilities, np.stack(np.broadcast_arrays(*columns), axis=1).astype(np.float32))


def apply_gate(inputs: GateInputs, weights: Floats) -> Floats:
    """Return each side's contribution to each word's probability given the prefix, without the last row."""
    contributions = inputs.probabilities * np.exp(inputs.features @ weights)
    return np.asarray(contributions[:-1] / (contributions.sum() + 1e-30))
