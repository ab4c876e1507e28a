"""Smoothing methods, which convert the counts of one order to scores and back-off weights. See docs/training.md."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from foreword.train.ngrams import Integers, NgramCounts

type Floats = NDArray[np.float64]
type Mask = NDArray[np.bool_]

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
STUPID_BACKOFF = 0.4


class SmoothingMethod(Protocol):
    def estimate(self, level: NgramCounts, is_kept: Mask, lower_scores: Floats) -> tuple[Floats, Floats]:
        """Return the scores by n-gram, valid only where `is_kept`, and the back-off weights by context.

        `lower_scores` is each n-gram's score in the next lower order.
        """


@dataclass(frozen=True)
class KneserNey:
    """Interpolated modified Kneser-Ney, as in Chen and Goodman (1998) and KenLM."""

    discounts: list[tuple[float, ...]]  # by order from 1, for adjusted counts of 1, 2, and more

    def estimate(self, level: NgramCounts, is_kept: Mask, lower_scores: Floats) -> tuple[Floats, Floats]:
        discounts = np.array([0, *self.discounts[level.order - 1]]).take(level.adjusted_counts, mode="clip")
        shares = (level.adjusted_counts - discounts) / level.adjusted_totals.take(level.context_indices)
        return _interpolate_scores(level, shares * is_kept, lower_scores)


def estimate_discounts(spectrum: Integers) -> tuple[float, ...]:
    """Estimate discounts from the count of counts. Use the fallback if a small or unusual corpus gives invalid ones."""
    count_of_counts = spectrum.tolist()
    if not all(count_of_counts[1:4]):
        return _FALLBACK_DISCOUNTS
    ratio = count_of_counts[1] / (count_of_counts[1] + 2 * count_of_counts[2])
    discounts = tuple(
        count - (count + 1) * ratio * count_of_counts[count + 1] / count_of_counts[count] for count in (1, 2, 3)
    )
    return discounts if min(discounts) > 0 else _FALLBACK_DISCOUNTS


@dataclass(frozen=True)
class Interpolation:
    """Jelinek-Mercer: each order's relative frequency, interpolated with the next lower order."""

    weights: list[float]  # by order from 1

    def estimate(self, level: NgramCounts, is_kept: Mask, lower_scores: Floats) -> tuple[Floats, Floats]:
        return _interpolate_scores(
            level, self.weights[level.order - 1] * _compute_relative_frequencies(level) * is_kept, lower_scores
        )


@dataclass(frozen=True)
class StupidBackoff:
    """Brants et al. (2007). The scores rank words, but are not probabilities."""

    def estimate(self, level: NgramCounts, is_kept: Mask, lower_scores: Floats) -> tuple[Floats, Floats]:
        return _compute_relative_frequencies(level), np.full(len(level.contexts), STUPID_BACKOFF)


@dataclass(frozen=True)
class Laplace:
    """Add-one smoothing. The mass for unseen followers is distributed by the next lower order, not uniformly."""

    vocabulary_size: int

    def estimate(self, level: NgramCounts, is_kept: Mask, lower_scores: Floats) -> tuple[Floats, Floats]:
        scores = (level.counts + 1) / (level.totals.take(level.context_indices) + self.vocabulary_size)
        unseen_mass, lower_unseen_mass = (
            1 - level.sum_by_context(values * is_kept) for values in (scores, lower_scores)
        )
        return scores, np.divide(
            unseen_mass, lower_unseen_mass, out=np.ones_like(unseen_mass), where=lower_unseen_mass > 1e-12
        )


def _compute_relative_frequencies(level: NgramCounts) -> Floats:
    return level.counts / level.totals.take(level.context_indices)


def _interpolate_scores(level: NgramCounts, shares: Floats, lower_scores: Floats) -> tuple[Floats, Floats]:
    """Assign each context's remaining mass, including that of pruned followers, to the next lower order."""
    backoffs = 1 - level.sum_by_context(shares)
    return shares + backoffs.take(level.context_indices) * lower_scores, backoffs
