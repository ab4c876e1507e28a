"""Fits the reranker that foreword.completion.ranking.reranker runs."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from foreword.completion.context import Prefix
from foreword.completion.feed_forward import OUTPUT_SIZE, Int8Array
from foreword.completion.ranking.features import AFFINITY_COUNT, KEYSTROKE_FEATURE_COUNT, get_unlisted_share
from foreword.completion.scorer import SHORTLIST_LENGTH
from foreword.index.array_types import Floats
from foreword.text.tokens import fold_case, normalize_text
from recipes.replay import Example

# An ensemble of two networks, as (first layer size, epoch count), does better than either alone.
_MEMBERS = [(160, 3), (96, 5)]
_SECOND_SIZE = 32
_BATCH_SIZE = 256
_ROWS_PER_CHUNK = 20_000
_SAMPLE_STEP = 37  # for estimating means and standard deviations
# The sampling rate of keystrokes, by prefix length. Later ones are easier, and less informative.
_SAMPLING_RATES = (1.0, 0.55, 0.3, 0.2, *[0.12] * 8)
_ONLINE_RATE = 0.08
# A bundle may have no vectors, so the network must also do well without them.
_SHARE_WITHOUT_VECTORS = 0.08
_AFFINITIES = slice(-AFFINITY_COUNT, None)


class Keystroke(NamedTuple):
    word: Floats  # the features, a row for each word of the shortlist
    vector: Int8Array
    context: Floats
    last_words: Floats
    keystroke: Floats
    log_shares: Floats  # of each word, and last of all the words not listed
    target: int  # the index of the word that was typed


_INPUTS = Keystroke._fields[:5]


def sample_keystrokes(examples: Iterable[Example]) -> Iterator[Keystroke]:
    """The sampling rate ignores a word's length, or long words would seem rarer than they are."""
    rng = random.Random(0)
    for example in examples:
        for prefix_length, rate in zip(range(len(example.word) + 1), _SAMPLING_RATES, strict=False):
            if rng.random() < rate and (keystroke := build_keystroke(example, prefix_length)):
                yield keystroke


def build_keystroke(example: Example, prefix_length: int) -> Keystroke | None:
    scorer, word = example.scorer, fold_case(normalize_text(example.word))
    prefix = Prefix.from_typed(example.word[:prefix_length], scorer.context)
    shortlist = scorer.table.select_shortlist(prefix, SHORTLIST_LENGTH)
    if not (words := shortlist.words):
        return None
    log_shares = np.full(SHORTLIST_LENGTH + 1, -1e4, np.float32)
    log_shares[: len(words)] = np.log(shortlist.shares + 1e-30)
    log_shares[-1] = np.log(get_unlisted_share(float(shortlist.shares.sum())))
    # A shorter shortlist is padded with repeats, whose shares are zero.
    rows = scorer.features.extract_features(shortlist).T[np.arange(SHORTLIST_LENGTH) % len(words)]
    boundaries = [-OUTPUT_SIZE - KEYSTROKE_FEATURE_COUNT, -KEYSTROKE_FEATURE_COUNT]
    word_features, vectors, keystroke_features = np.split(rows, boundaries, axis=1)
    shared = scorer.features.context_features, scorer.features.last_word_vectors, keystroke_features[0]
    target = words.index(word) if word in words else SHORTLIST_LENGTH
    return Keystroke(word_features, vectors.astype(np.int8), *shared, log_shares, target)


def fit_reranker(examples: Iterable[Keystroke]) -> dict[str, Floats]:
    inputs = _collect_columns(iter(examples))
    torch.manual_seed(0)
    is_without_vectors = torch.rand(len(inputs["target"])) < _SHARE_WITHOUT_VECTORS
    inputs["vector"][is_without_vectors] = 0
    inputs["last_words"][is_without_vectors] = inputs["word"][is_without_vectors, :, _AFFINITIES] = 0
    weights = merge_networks(*(_fit_member(inputs, size, epochs) for size, epochs in _MEMBERS))
    return weights | {"rates": compute_online_rates(weights, inputs)}


def merge_networks(one: dict[str, Floats], other: dict[str, Floats]) -> dict[str, Floats]:
    """Return one network whose output is the mean of two."""
    joined = {name: np.concatenate([one[name], other[name]], axis=-1) for name in one if name != "second"}
    second = torch.block_diag(torch.tensor(one["second"]), torch.tensor(other["second"])).numpy()
    return joined | {"second": second, "output": joined["output"] / np.float32(2)}


def compute_online_rates(weights: dict[str, Floats], inputs: dict[str, Any]) -> Floats:
    """Return a learning rate for each unit of the first layer, lower for those that vary more within a shortlist."""
    sample = (inputs["keystroke"][:, 0] == 0).nonzero()[::_SAMPLE_STEP, 0]
    next_words = {name: inputs[name][sample] for name in _INPUTS}
    hidden = _compute_first_layer({name: torch.tensor(layer) for name, layer in weights.items()}, next_words).numpy()
    hidden -= hidden.mean(axis=1, keepdims=True)
    deviations = hidden.std(axis=(0, 1)) + 0.05 * hidden.std()
    return np.asarray(_ONLINE_RATE / (len(deviations) * deviations**2), np.float32)


def stack_columns(rows: list[Keystroke]) -> dict[str, Any]:
    columns = (torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True))
    return dict(zip(Keystroke._fields, columns, strict=True))


def _collect_columns(rows: Iterator[Keystroke]) -> dict[str, Any]:
    """A million keystrokes take 4 GB this way, and three times that as rows."""
    chunks = []
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        chunks.append(stack_columns(chunk))
        chunks[-1]["word"] = chunks[-1]["word"].half()
    return {name: torch.cat([chunk.pop(name) for chunk in chunks]) for name in Keystroke._fields}


def _fit_member(inputs: dict[str, Any], size: int, epochs: int) -> dict[str, Floats]:
    targets = inputs["target"]
    samples = {name: inputs[name][::_SAMPLE_STEP].flatten(0, -2).float() for name in _INPUTS}
    means = {name: sample.mean(0) for name, sample in samples.items()}
    # The many numbers of a vector are scaled down, to weigh no more together than the other features do.
    deviations = {name: (sample.std(0) + 0.1) * max(sample.shape[1] / 40, 1) for name, sample in samples.items()}

    shapes = {name: (len(mean), size) for name, mean in means.items()} | {"second": (size, _SECOND_SIZE)}
    weights = {name: 0.08 * torch.randn(shape) for name, shape in (shapes | {"output": (_SECOND_SIZE,)}).items()}
    weights |= {"first_bias": torch.zeros(size), "second_bias": torch.zeros(_SECOND_SIZE)}
    optimizer = torch.optim.AdamW([w.requires_grad_() for w in weights.values()], weight_decay=0.05, fused=True)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(targets)).split(_BATCH_SIZE)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.006, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        scores = compute_logits(
            _fold_standardization(weights, means, deviations), {name: inputs[name][batch] for name in inputs}
        )
        loss = functional.cross_entropy(scores, targets[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return {name: layer.detach().numpy() for name, layer in _fold_standardization(weights, means, deviations).items()}


def _fold_standardization(weights: dict[str, Any], means: dict[str, Any], deviations: dict[str, Any]) -> dict[str, Any]:
    """The weights are learned for standardized features. Fold that scaling into the first layer, to save time."""
    scaled = {name: weights[name] / deviations[name][:, None] for name in _INPUTS}
    return weights | scaled | {"first_bias": weights["first_bias"] - sum(means[n] @ scaled[n] for n in _INPUTS)}


def compute_logits(weights: dict[str, Any], inputs: dict[str, Any]) -> Any:
    """Return the log of each candidate's share, plus its gain. The words that are not listed gain nothing."""
    gains = (
        torch.relu(_compute_first_layer(weights, inputs) @ weights["second"] + weights["second_bias"])
        @ weights["output"]
    )
    return inputs["log_shares"] + functional.pad(gains, (0, 1))


def _compute_first_layer(weights: dict[str, Any], inputs: dict[str, Any]) -> Any:
    word, vector, *shared = (inputs[name].float() @ weights[name] for name in _INPUTS)
    return torch.relu(word + vector + (sum(shared) + weights["first_bias"])[:, None])
