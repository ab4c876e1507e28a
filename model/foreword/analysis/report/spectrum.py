"""Computes ranks, coverage and the Zipf fit from a count histogram, without a list of the entries."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from foreword.analysis.report.figures import CoverageSizes, Zipf
from foreword.train.ngrams import Integers

_CURVE_POINTS = 80


def build_count_histogram(counts: Integers) -> Counter[int]:
    """Return the number of entries that have each non-zero count."""
    values, entry_counts = np.unique(counts[counts > 1], return_counts=True)
    return +Counter(
        {1: int(np.count_nonzero(counts == 1)), **dict(zip(values.tolist(), entry_counts.tolist(), strict=True))}
    )


class FrequencySpectrum:
    """Entries ranked by descending count, stored as groups of equal count."""

    def __init__(self, entries_by_count: Mapping[int, int]) -> None:
        groups = np.array(sorted(entries_by_count.items(), reverse=True), np.int64).reshape(-1, 2)
        self._counts, self._group_sizes = groups.T
        self._last_ranks = self._group_sizes.cumsum()
        self._cumulative_occurrences = (self._counts * self._group_sizes).cumsum()
        self.entry_count = int(self._group_sizes.sum())
        self.occurrence_count = int(self._counts @ self._group_sizes)

    def compute_coverage_sizes(self) -> CoverageSizes:
        return CoverageSizes(self.entry_count, self.count_entries_to_cover(50), self.count_entries_to_cover(90))

    def count_entries_to_cover(self, percent: int) -> int:
        if not self.occurrence_count:
            return 0
        required_occurrences = -(-self.occurrence_count * percent // 100)
        group = self._cumulative_occurrences.searchsorted(required_occurrences)
        surplus_occurrences = self._cumulative_occurrences[group] - required_occurrences
        return int(self._last_ranks[group] - surplus_occurrences // self._counts[group])

    def compute_coverage_curve(self) -> list[tuple[int, float]]:
        ranks, groups = self._sample_ranks()
        covered = self._cumulative_occurrences[groups] - (self._last_ranks[groups] - ranks) * self._counts[groups]
        return list(zip(ranks.tolist(), (covered / self.occurrence_count).tolist(), strict=True))

    def fit_zipf(self) -> Zipf:
        """Fit log count to log rank by least squares, weighted by 1/rank so that rare words do not dominate."""
        exponent = top_count = None
        if self.entry_count > 1:
            all_ranks = np.arange(1, self.entry_count + 1)
            counts = self._counts.repeat(self._group_sizes)
            slope, intercept = np.polyfit(np.log(all_ranks), np.log(counts), 1, w=all_ranks**-0.5)
            exponent, top_count = abs(float(slope)), float(np.exp(intercept))
        singleton_count = int(self._group_sizes[self._counts == 1].sum())
        ranks, groups = self._sample_ranks()
        curve = list(zip(ranks.tolist(), self._counts[groups].tolist(), strict=True))
        return Zipf(exponent, top_count, singleton_count, singleton_count / self.entry_count, curve)

    def _sample_ranks(self) -> tuple[Integers, Integers]:
        """Return log-spaced ranks, and the index of the group that contains each."""
        log_spaced_ranks = np.geomspace(1, self.entry_count, _CURVE_POINTS) if self.entry_count else np.zeros(0)
        ranks = np.unique(log_spaced_ranks.round().astype(np.int64))
        return ranks, self._last_ranks.searchsorted(ranks)
