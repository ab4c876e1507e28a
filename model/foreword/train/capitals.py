"""Estimating each word's capitalization from a corpus, by the rules of `foreword.text.capitalization`."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress
from operator import eq

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids, Scores
from foreword.text.capitalization import (
    has_inner_capital,
    is_canonical_form,
    mark_all_caps_runs,
    mark_positional_capitals,
)
from foreword.text.tokens import fold_case

_PRIOR_COUNT = 0.5


@dataclass(frozen=True)
class CaseCounts:
    """Counts of the occurrences that are evidence of a word's case."""

    lower: NDArray[np.int64]  # by word id
    capitalized: NDArray[np.int64]  # by word id, with only an initial capital
    other_forms: Counter[str]  # by spelling, with an inner capital: GitHub, NASA


def count_case_evidence(
    tokens: Ids, is_boundary: NDArray[np.bool_], spellings: list[str], folded: list[str], word_ids: Ids
) -> CaseCounts:
    """`tokens` are indexes into `spellings`, `folded` and `word_ids`. The first and last token are not counted."""
    is_lower = np.fromiter(map(eq, spellings, folded, strict=True), bool, len(spellings))
    is_upper = np.fromiter(map(str.isupper, spellings), bool, len(spellings))
    is_other = ~is_lower
    is_other[~is_lower] = list(map(has_inner_capital, compress(spellings, is_other.tolist())))
    is_capitalized = ~is_lower & ~is_other

    is_excluded = mark_all_caps_runs(is_upper.take(tokens), is_other.take(tokens))
    is_excluded |= mark_positional_capitals(is_capitalized.take(tokens), is_boundary)
    # Few tokens are excluded, so subtracting them is faster than copying the others.
    counts = np.bincount(tokens[1:-1], minlength=len(spellings))
    counts -= np.bincount(tokens[1:-1][is_excluded[1:-1]], minlength=len(spellings))

    lower, capitalized = (np.bincount(word_ids, counts * mask).astype(np.int64) for mask in (is_lower, is_capitalized))
    other_ids = np.flatnonzero(is_other & (counts > 0))
    other_forms = dict(zip([spellings[index] for index in other_ids], counts[other_ids].tolist(), strict=True))
    return CaseCounts(lower, capitalized, Counter(other_forms))


def estimate_word_case(counts: CaseCounts, word_ids: dict[str, int]) -> tuple[Scores, dict[str, str]]:
    """Return the probability of capitals by word id, and the canonical form of each word that has an inner capital."""
    capital_counts = counts.capitalized.copy()
    forms: dict[str, str] = {}
    for form, count in sorted(counts.other_forms.items(), key=lambda item: (-item[1], item[0])):
        word = fold_case(form)
        if word in word_ids and word not in forms:
            word_id = word_ids[word]
            if is_canonical_form(form, count, int(counts.lower[word_id]), int(counts.capitalized[word_id])):
                forms[word] = form
                capital_counts[word_id] += count
    # The prior for a word with little evidence comes from the singletons. In German, most of those are nouns.
    totals = capital_counts + counts.lower
    is_singleton = totals == 1
    prior = capital_counts[is_singleton].sum() / (is_singleton.sum() + 1)
    probabilities = (capital_counts + _PRIOR_COUNT * prior) / (totals + _PRIOR_COUNT)
    return probabilities.astype(np.float32), forms
