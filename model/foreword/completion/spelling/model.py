"""The fitted spelling model: edit costs, and a small network that weighs them and a word's sound."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from foreword.completion.spelling.channel import EditCosts
from foreword.completion.spelling.letters import encode_sound, remove_accents
from foreword.completion.spelling.segments import compute_segment_cost
from foreword.index.array_types import Floats
from foreword.index.prefix_search import select_top_indexes
from foreword.languages.bundle import DATA_DIRECTORY

SPELLING_MODEL_PATH = DATA_DIRECTORY / "spelling.npz"
_WEIGHT_NAMES = ("input_weights", "output_weights", "misspelling_weights")
# The number of alignments whose features are computed, and how they are chosen.
_ALIGNMENT_COUNT = 28
_FREQUENCY_EXPONENT, _SOUND_COST, _INCOMPLETE_COST = 0.7, 2.0, 6.0
_VOWELS_AS_A, _REPEATED_LETTER = str.maketrans("eiouy", "aaaaa"), re.compile(r"(.)(?=\1)")


class Hypothesis(NamedTuple):
    """The typed letters stand for the first `length` letters of `word`."""

    word: str
    length: int
    edit_cost: float
    frequency: float


@dataclass(frozen=True)
class SpellingModel:
    edit_costs: EditCosts
    segment_costs: dict[str, float]
    input_weights: Floats  # a row for each of `extract_features`; a column for the output, then one a hidden unit
    output_weights: Floats  # of the hidden units
    misspelling_weights: Floats  # of the classifier in `misspellings.py`

    def score_hypotheses(self, typed: str, hypotheses: Sequence[Hypothesis]) -> Floats:
        """Return the probability of `typed` under each hypothesis."""
        units = extract_features(self.segment_costs, typed, hypotheses) @ self.input_weights
        log_probabilities = units[:, 0] + np.maximum(units[:, 1:], 0) @ self.output_weights
        return np.asarray(np.exp(np.minimum(log_probabilities, 0)))

    def save_arrays(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _WEIGHT_NAMES} | vars(self.edit_costs)
        segments, costs = np.array(list(self.segment_costs)), np.fromiter(self.segment_costs.values(), np.float32)
        np.savez_compressed(path, allow_pickle=False, segments=segments, segment_costs=costs, **arrays)


@cache
def load_spelling_model() -> SpellingModel:
    with np.load(SPELLING_MODEL_PATH) as file:
        edit_costs = EditCosts(*(file[field.name] for field in fields(EditCosts)))
        segment_costs = dict(zip(file["segments"].tolist(), file["segment_costs"].tolist(), strict=True))
        return SpellingModel(edit_costs, segment_costs, *(file[name] for name in _WEIGHT_NAMES))


def select_hypotheses(
    edit_costs: EditCosts, typed: str, words: Sequence[str], frequencies: Floats, *, is_complete: bool
) -> list[Hypothesis]:
    """Return the best alignments of `typed` with `words` and, unless it `is_complete`, with their prefixes."""
    word_costs, prefix_costs, prefix_lengths = edit_costs.align_words(typed, words)
    costs = np.array([word_costs] if is_complete else [word_costs, prefix_costs])
    scores = _FREQUENCY_EXPONENT * np.log(frequencies) - costs
    sounds = list(map(encode_sound, words))
    scores[0] -= _SOUND_COST * process.cdist([encode_sound(typed)], sounds, scorer=OSA.distance)[0].clip(max=2)
    scores[1:] -= _INCOMPLETE_COST
    hypotheses = []
    for index in select_top_indexes(scores.ravel(), _ALIGNMENT_COUNT).tolist():
        is_prefix, column = divmod(index, len(words))
        if math.isfinite(cost := costs.item(index)):
            length = prefix_lengths.item(column) if is_prefix else len(words[column])
            hypotheses.append(Hypothesis(words[column], length, cost, frequencies.item(column)))
    return hypotheses


def extract_features(segment_costs: Mapping[str, float], typed: str, hypotheses: Sequence[Hypothesis]) -> Floats:
    """Return a row for each hypothesis."""
    typed = remove_accents(typed)
    typed_sound, typed_skeleton, typed_letters, rows = encode_sound(typed), _build_skeleton(typed), sorted(typed), []
    for word, length, edit_cost, frequency in hypotheses:
        intended = remove_accents(word[:length])
        sound_distance = OSA.distance(typed_sound, sound := encode_sound(intended))
        is_incomplete = length < len(word)
        rows.append(
            (
                1,
                edit_cost,
                math.sqrt(max(edit_cost, 0)),
                compute_segment_cost(segment_costs, typed, intended),
                OSA.distance(typed, intended),
                sound_distance,
                not sound_distance,
                OSA.distance(typed_skeleton, _build_skeleton(intended)),
                typed_sound[:1] == sound[:1],
                typed_sound[-1:] == sound[-1:],
                len(typed),
                Indel.distance(typed_letters, sorted(intended)),
                typed[0] == intended[:1],
                typed[-1] == intended[-1:],
                length - len(typed),
                is_incomplete,
                len(word) - length == 1,
                math.log(len(word)),
                # A rare word is misspelled more often.
                math.log(frequency),
            )
        )
    return np.array(rows, np.float32)


def _build_skeleton(text: str) -> str:
    """Return `text` without doubled letters, and with one letter for all vowels."""
    return _REPEATED_LETTER.sub("", text.translate(_VOWELS_AS_A))
