"""Decides whether a phrase saves enough keys for the risk that it is wrong. The recipe fits its weights."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from foreword.completion.rendering.phrases import Phrase
from foreword.languages.bundle import DATA_DIRECTORY
from foreword.text.tokens import fold_case

TRIGGER_PATH = DATA_DIRECTORY / "trigger.json"


class ShowFeatures(NamedTuple):
    bias: float
    log_odds: float
    log_gain: float
    # A longer text loses only one key by waiting for another letter. One that is just long enough loses all.
    is_last_chance: float
    is_short: float
    is_after_accept: float
    next_letter_information: float  # the first letters tell the most
    competitor_probability: float  # of other words with the same next letter, which waiting would not rule out
    ending_probability: float  # of words that differ from this one only in their ending
    has_several_words: float
    is_term: float
    is_passage: float
    is_unknown_word: float
    prefix_surprisal: float


class ExtensionFeatures(NamedTuple):
    bias: float
    log_odds: float
    conditional_log_odds: float
    log_added_length: float
    is_term: float
    is_passage: float


@dataclass(frozen=True)
class Trigger:
    """Two linear scores. A phrase is shown, or replaces a shorter one, if its score exceeds a margin."""

    show_weights: Sequence[float]
    extension_weights: Sequence[float]

    def score_phrase(self, features: ShowFeatures) -> float:
        return math.sumprod(self.show_weights, features)

    def score_extension(self, features: ExtensionFeatures) -> float:
        return math.sumprod(self.extension_weights, features)

    def save_json(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)) + "\n", "utf-8")


@cache
def load_trigger() -> Trigger:
    return Trigger(**json.loads(TRIGGER_PATH.read_bytes()))


def extract_show_features(phrase: Phrase, gain: int, surplus: int, is_after_accept: bool) -> ShowFeatures:
    """`gain` is the number of characters that an accept enters, which is `surplus` more than the minimum."""
    suggestion, part, prediction = phrase.suggestion, fold_case(phrase.last_part), phrase.prediction
    is_word = prediction and not (phrase.ends_with_passage or phrase.ends_with_term)
    competitor_probability = ending_probability = surprisal = 0.0
    if prediction and is_word and suggestion.text == phrase.last_part:
        next_letters, stem = part[: len(suggestion.typed) + 1], part[: max(len(part) - 2, len(suggestion.typed) + 1)]
        competitor_probability = prediction.sum_word_probabilities(next_letters) - suggestion.probability
        ending_probability = prediction.sum_word_probabilities(stem) - suggestion.probability
        surprisal = min(-math.log(prediction.prefix_probability), 15) / 10
    return ShowFeatures(
        bias=1,
        log_odds=compute_log_odds(suggestion.probability),
        log_gain=math.log(min(max(gain, 1), 30)),
        is_last_chance=surplus == 0,
        is_short=surplus < 0,
        is_after_accept=is_after_accept,
        next_letter_information=0.4 ** (0 if is_after_accept else len(suggestion.typed)) * (surplus > 0),
        competitor_probability=max(competitor_probability, 0),
        ending_probability=max(ending_probability, 0),
        has_several_words=" " in suggestion.text[len(suggestion.typed) + 2 :],
        is_term=phrase.ends_with_term,
        is_passage=phrase.ends_with_passage,
        is_unknown_word=bool(is_word) and part not in phrase.scorer.pipeline.models.lexicon,
        prefix_surprisal=surprisal,
    )


def extract_extension_features(phrase: Phrase, shown: Phrase) -> ExtensionFeatures:
    probability, added_length = phrase.suggestion.probability, len(phrase.suggestion.text) - len(shown.suggestion.text)
    return ExtensionFeatures(
        bias=1,
        log_odds=compute_log_odds(probability),
        conditional_log_odds=compute_log_odds(probability / shown.suggestion.probability),
        log_added_length=math.log(min(max(added_length, 1), 30)),
        is_term=phrase.ends_with_term,
        is_passage=phrase.ends_with_passage,
    )


def compute_log_odds(probability: float) -> float:
    probability = min(max(probability, 0.01), 0.99)
    return math.log(probability / (1 - probability))
