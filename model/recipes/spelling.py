"""Fits the spelling model."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from foreword.completion.models import LanguageModels
from foreword.completion.spelling.misspellings import extract_misspelling_features
from foreword.completion.spelling.model import SpellingModel, extract_features
from foreword.completion.spelling.speller import MIN_MISSPELLED_LENGTH, Speller, estimate_unknown_prefix_probability
from foreword.index.array_types import Floats
from foreword.index.lexicon import Lexicon
from foreword.languages.bundle import ENGLISH_BUNDLE
from foreword.store.side_tables import DICTIONARY
from foreword.text.sequences import get_common_prefix_length
from recipes.edit_costs import estimate_edit_costs, estimate_segment_costs
from recipes.optimization import minimize_loss
from recipes.spelling_errors import ErrorPair, generate_errors, read_recorded_errors
from recipes.web_words import read_software_terms

# The fraction of words that are misspelled, and of misspellings that are looked up before their last letter.
_ERROR_RATE, _INCOMPLETE_SHARE = 0.06, 0.1
_GENERATED_ERROR_COUNT, _EXAMPLE_COUNT = 45_000, 20_000
_HIDDEN_UNIT_COUNT, _WEIGHT_DECAY = 16, 1e-4


class _Example(NamedTuple):
    """What may be meant by some typed letters. The arrays have a row for each hypothesis."""

    features: Floats
    frequencies: list[float]
    is_intended: list[bool]  # all False if the letters have no error
    exact_probability: float
    weight: float


def fit_spelling_model(sources: Path) -> SpellingModel:
    rng, models = random.Random(0), LanguageModels(ENGLISH_BUNDLE, print, print)
    lexicon, dictionary = models.lexicon, models.side_tables.read_entries(DICTIONARY)
    words = {*lexicon.words, *dictionary}
    recorded = read_recorded_errors(sources, words)
    misspelled_words = [word for word, _ in _sample_words(lexicon, _GENERATED_ERROR_COUNT, rng)]
    errors = recorded + [pair for pair in generate_errors(misspelled_words, rng) if pair[0] not in words]
    empty = np.zeros(0, np.float32)
    speller = Speller(
        SpellingModel(estimate_edit_costs(errors), estimate_segment_costs(errors), empty, empty, empty),
        lexicon,
        dictionary,
    )

    examples = [
        *_iterate_error_examples(speller, lexicon, rng.sample(errors, _EXAMPLE_COUNT), rng),
        *_iterate_correct_examples(speller, lexicon, rng),
    ]
    input_weights, output_weights = _fit_error_network(examples)
    speller.model = replace(speller.model, input_weights=input_weights, output_weights=output_weights)
    terms = sorted({term.lower() for term in read_software_terms(sources) if term.isalpha() and len(term) > 3} - words)
    misspellings = [typed for typed, _ in rng.sample(errors, len(terms))]
    return replace(speller.model, misspelling_weights=_fit_misspelling_weights(speller, misspellings, terms))


def _iterate_error_examples(
    speller: Speller, lexicon: Lexicon, errors: Sequence[ErrorPair], rng: random.Random
) -> Iterator[_Example]:
    for typed, word in errors:
        min_length = max(get_common_prefix_length(typed, word) + 2, MIN_MISSPELLED_LENGTH)
        if rng.random() < _INCOMPLETE_SHARE and min_length < len(typed):
            typed = typed[: rng.randrange(min_length, len(typed))]
        if (example := _build_example(speller, lexicon, typed, word, _ERROR_RATE)) and any(example.is_intended):
            yield example


def _iterate_correct_examples(speller: Speller, lexicon: Lexicon, rng: random.Random) -> Iterator[_Example]:
    for word, weight in _sample_words(lexicon, _EXAMPLE_COUNT, rng)[::2]:
        length = rng.randint(MIN_MISSPELLED_LENGTH, len(word)) if rng.random() < _INCOMPLETE_SHARE else len(word)
        if example := _build_example(speller, lexicon, word[:length], word, 2 * (1 - _ERROR_RATE) * weight):
            yield example


def _sample_words(lexicon: Lexicon, count: int, rng: random.Random) -> list[tuple[str, float]]:
    """Oversample rare words, which are misspelled and mistaken more often. The weights undo that."""
    words = [word for word in lexicon.words if len(word) >= MIN_MISSPELLED_LENGTH and word.isalpha()]
    rates = [math.sqrt(lexicon.get_frequency(word)) for word in words]
    total_rate = sum(rates)
    return [
        (word, rate * total_rate) for word, rate in rng.choices(list(zip(words, rates, strict=True)), rates, k=count)
    ]


def _build_example(speller: Speller, lexicon: Lexicon, typed: str, word: str, weight: float) -> _Example | None:
    if not (hypotheses := speller.find_hypotheses(typed, is_complete=False)):
        return None
    span = lexicon.find_id_range(typed)
    exact_probability = lexicon.frequencies[span.start : span.stop].sum() + estimate_unknown_prefix_probability(typed)
    frequencies, is_intended = [each.frequency for each in hypotheses], [each.word == word for each in hypotheses]
    return _Example(
        extract_features(speller.model.segment_costs, typed, hypotheses),
        frequencies,
        is_intended,
        float(exact_probability),
        weight,
    )


def _fit_error_network(examples: Sequence[_Example]) -> list[Floats]:
    """Maximize the posterior probability of the intended word. A word without an error has a likelihood of one."""

    def pad_rows(rows: Sequence[Any]) -> Any:
        return torch.nn.utils.rnn.pad_sequence([torch.tensor(row).float() for row in rows], batch_first=True)

    columns = list(zip(*examples, strict=True))
    features, frequencies, is_intended = map(pad_rows, columns[:3])
    exact_probabilities, example_weights = (torch.tensor(column).float() for column in columns[3:])

    # This matrix standardizes the features. The first is constant, and subtracts the means.
    rows = features[frequencies > 0][:, 1:]
    scaling = torch.diag(torch.cat([torch.ones(1), 1 / rows.std(0)]))
    scaling[0, 1:] = -rows.mean(0) / rows.std(0)
    inputs = (features @ scaling).float()

    def compute_loss(input_weights: Any, output_weights: Any) -> Any:
        units = inputs @ input_weights
        joint = frequencies * (units[..., 0] + units[..., 1:].relu() @ output_weights).clamp(max=0).exp()
        intended = torch.where(is_intended.any(1), (joint * is_intended).sum(1), exact_probabilities)
        losses = (joint.sum(1) + exact_probabilities).log() - (intended + 1e-35).log()
        penalty = _WEIGHT_DECAY * (input_weights[:, 1:].square().sum() + output_weights.square().sum())
        return (example_weights * losses).sum() / (_ERROR_RATE * _EXAMPLE_COUNT) + penalty

    torch.manual_seed(0)
    initial_weights = 0.3 * torch.randn(len(scaling), 1 + _HIDDEN_UNIT_COUNT)
    initial_weights[:, 0], initial_weights[0, 0] = 0, -9
    input_weights, output_weights = minimize_loss(compute_loss, initial_weights, torch.zeros(_HIDDEN_UNIT_COUNT))
    return [scaling.numpy().astype(np.float32) @ input_weights, output_weights]


def _fit_misspelling_weights(speller: Speller, misspellings: Sequence[str], terms: Sequence[str]) -> Floats:
    rows = [
        [label, *extract_misspelling_features(word, corrections)[1]]
        for label, words in ((1, misspellings), (0, terms))
        for word in words
        if (corrections := speller.find_corrections(word, is_complete=True))
    ]
    table = torch.tensor(rows)
    labels, features = table[:, 0], table[:, 1:]
    cross_entropy = torch.nn.functional.binary_cross_entropy_with_logits
    return minimize_loss(lambda weights: cross_entropy(features @ weights, labels), torch.zeros(features.shape[1]))[0]
