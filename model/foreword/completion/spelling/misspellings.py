"""Tells a misspelling from a name or a term, among words that no dictionary has."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from foreword.completion.spelling.letters import encode_sound
from foreword.completion.spelling.speller import Correction, Speller


class Diagnosis(NamedTuple):
    intended: Correction
    log_odds: float  # that the word is a misspelling, if names and terms are as numerous as misspellings
    # Whether it has the sound or the letters of the intended word. Writers repeat such errors, and not a wrong key.
    is_repeatable: bool


def diagnose_word(speller: Speller, word: str) -> Diagnosis | None:
    """Return None if the folded `word` resembles no word of the language."""
    if not (corrections := speller.find_corrections(word, is_complete=True)):
        return None
    intended, features = extract_misspelling_features(word, corrections)
    log_odds = math.sumprod(speller.model.misspelling_weights.tolist(), features)
    return Diagnosis(intended, log_odds, _has_same_sound(word, intended.word) or set(word) == set(intended.word))


def extract_misspelling_features(word: str, corrections: Sequence[Correction]) -> tuple[Correction, list[float]]:
    """Return the most probable of `corrections`, and the classifier's inputs."""
    best = max(corrections, key=lambda each: each.frequency * each.error_probability)
    return best, [
        1,
        math.log(best.error_probability + 1e-30),
        math.log(best.frequency),
        math.log(len(word)),
        OSA.distance(word, best.word),
        _has_same_sound(word, best.word),
        set(word) == set(best.word),
        word[0] == best.word[0],
        word[-1] == best.word[-1],
        # An affix makes a new word: resync, todos.
        word.startswith(best.word) or word.endswith(best.word),
    ]


def _has_same_sound(word: str, other: str) -> bool:
    return encode_sound(word) == encode_sound(other)
