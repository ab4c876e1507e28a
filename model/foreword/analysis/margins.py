"""Margins of error for the percentage of keys saved."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

_CONFIDENCE = 0.95
# Adjacent words share a topic, so they are not independent samples. Blocks of a post's length nearly are.
_WORDS_PER_BLOCK = 20


def compute_margin_of_error(keys_saved: ArrayLike, word_lengths: ArrayLike, comparison_count: int = 1) -> float | None:
    """Return the 95% margin of `sum(keys_saved) / sum(word_lengths)`, in percentage points.

    Return None if there are fewer than two blocks of words. The Bonferroni correction makes the margins of
    `comparison_count` comparisons hold simultaneously.
    """
    by_word = np.array([keys_saved, word_lengths], float)
    block_keys_saved, block_lengths = np.add.reduceat(by_word, np.arange(0, by_word.shape[1], _WORDS_PER_BLOCK), axis=1)
    if len(block_keys_saved) < 2:
        return None
    residuals = block_keys_saved - block_lengths * block_keys_saved.sum() / block_lengths.sum()
    standard_error = residuals.std(ddof=1) * len(residuals) ** 0.5 / block_lengths.sum()
    return float(100 * standard_error * NormalDist().inv_cdf(1 - (1 - _CONFIDENCE) / 2 / max(comparison_count, 1)))
