"""A ranked word, term or passage, before it is rendered."""

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple


class Candidate(NamedTuple):
    """Text that would replace the typed letters, and the probability that it is right."""

    text: str
    probability: float
    capital_probability: float | None = None  # of a folded word; None for text that already has its case
    cased_text: str = ""  # of a folded word whose case is already chosen


def create_word_candidates(
    words: Iterable[str], probabilities: Iterable[float], capital_probabilities: Iterable[float]
) -> list[Candidate]:
    # The generated constructor is Python code, and would take three times as long.
    fields = zip(words, probabilities, capital_probabilities, repeat(""), strict=False)
    return list(map(tuple.__new__, repeat(Candidate), fields, strict=False))
