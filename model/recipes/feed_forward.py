"""Trains the feed-forward language model that foreword.completion.feed_forward runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from foreword.completion.feed_forward import (
    CONTEXT_LENGTH,
    INPUT_SIZE,
    OUTPUT_SIZE,
    PADDING_ROW,
    RARE_WORD_ROW,
    SUFFIX_LENGTH,
    TOPIC_LENGTH,
    TOPIC_WEIGHTS,
    TRIGRAM_CONTEXT_LENGTH,
)
from foreword.text.tokens import END, START, fold_case, tokenize
from recipes.ngrams import NgramModel, Rows, sample_trigrams

_WORD_COUNT, _SUFFIX_COUNT = 16_000, 600
_HIDDEN_SIZE = 384
_BATCH_SIZE, _STEP_COUNT, _NOISE_WORD_COUNT = 3072, 26_000, 384
_TRIGRAM_SHARE = 0.45


def train_feed_forward(texts: Sequence[tuple[Iterable[str], float]], broad: NgramModel, path: Path) -> None:
    """Each text comes with its share of the training examples."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    id_by_word = {word: index for index, word in enumerate(broad.words)}
    streams = [_encode_posts(posts, id_by_word) for posts, _ in texts]
    frequencies = broad.scores + sum(np.bincount(ids, minlength=len(id_by_word) + 1)[:-1] / len(ids) for ids in streams)
    rows = np.full(len(id_by_word) + 1, RARE_WORD_ROW)
    rows[np.argsort(-frequencies)[:_WORD_COUNT]] = np.arange(_WORD_COUNT) + RARE_WORD_ROW + 1
    suffixes = _assign_suffix_rows(rows, broad.words, frequencies)
    rows[id_by_word[START]] = end = rows[id_by_word[END]]
    is_target = np.array([word >= "a" for word in broad.words] + [False]) & (rows != RARE_WORD_ROW)

    stream = np.concatenate([np.full(TOPIC_LENGTH, id_by_word[END]), *streams])
    boundaries = np.cumsum([TOPIC_LENGTH, *map(len, streams)])
    target_indexes = [np.flatnonzero(is_target[stream[start:stop]]) + start for start, stop in pairwise(boundaries)]
    trigrams = sample_trigrams(broad, int(_STEP_COUNT * _BATCH_SIZE * _TRIGRAM_SHARE), random)
    trigrams, stream = rows[trigrams[is_target[trigrams[:, -1]]]], rows[stream]

    noise = np.bincount(rows[:-1], frequencies * is_target[:-1], _WORD_COUNT + _SUFFIX_COUNT + 2)
    network = _Network(noise / noise.sum())
    dense = torch.optim.AdamW(network.layers, weight_decay=0.05, fused=True)
    tables = torch.optim.AdamW([network.inputs, network.outputs], weight_decay=0.01, fused=True)
    for step in range(_STEP_COUNT):
        rate_factor = min(step / 200 + 0.01, 1 - step / _STEP_COUNT)
        dense.param_groups[0]["lr"], tables.param_groups[0]["lr"] = 0.002 * rate_factor, 0.01 * rate_factor
        text_example_count = _BATCH_SIZE * (1 - _TRIGRAM_SHARE)
        batch_indexes = np.concatenate(
            [
                random.choice(ids, int(text_example_count * share))
                for ids, (_, share) in zip(target_indexes, texts, strict=True)
            ]
        )
        before = stream[batch_indexes[:, None] - np.arange(1, TOPIC_LENGTH + 1)]
        sampled = trigrams[random.integers(len(trigrams), size=_BATCH_SIZE - len(batch_indexes))]
        loss = network.compute_loss(before, stream[batch_indexes], sampled, end)
        loss.backward()
        for optimizer in (dense, tables):
            optimizer.step()
            optimizer.zero_grad(set_to_none=False)
        if step % 1000 == 0:
            print(f"vectors: step {step} of {_STEP_COUNT}, loss {loss.item():.3f}", flush=True)
    word_rows = np.where(rows[:-1] > _WORD_COUNT + RARE_WORD_ROW, RARE_WORD_ROW, rows[:-1])
    np.savez(path, rows=word_rows.astype(np.uint16), suffixes=np.array(suffixes), **network.export_arrays())


def _assign_suffix_rows(rows: Rows, words: list[str], frequencies: Any) -> list[str]:
    """Give the rare words with each frequent suffix a shared row, after the rows of the common words."""
    rare = [word_id for word_id in np.flatnonzero(rows[:-1] == RARE_WORD_ROW).tolist() if words[word_id] >= "a"]
    by_suffix: defaultdict[str, list[int]] = defaultdict(list)
    for word_id in rare:
        by_suffix[words[word_id][-SUFFIX_LENGTH:]].append(word_id)
    suffixes = sorted(by_suffix, key=lambda suffix: -frequencies[by_suffix[suffix]].sum())[:_SUFFIX_COUNT]
    for row, suffix in enumerate(suffixes, _WORD_COUNT + RARE_WORD_ROW + 1):
        rows[by_suffix[suffix]] = row
    return suffixes


def _encode_posts(posts: Iterable[str], id_by_word: dict[str, int]) -> Rows:
    """Return token ids, with one END between sentences. An unknown word gets the id after the last."""
    tokens = (token for text in posts for token in tokenize(text.replace("\n", " . ")))
    ids = np.fromiter((id_by_word.get(fold_case(token), len(id_by_word)) for token in tokens), np.int64)
    return np.asarray(ids[(ids != id_by_word[END]) | (np.roll(ids, 1) != id_by_word[END])])


class _Network:
    def __init__(self, frequencies: Any) -> None:
        def create_weights(rows: int, columns: int, scale: float) -> Any:
            return (torch.randn(rows, columns) * scale).requires_grad_()

        self.inputs = create_weights(len(frequencies), INPUT_SIZE, 0.1)
        self.outputs = create_weights(len(frequencies), OUTPUT_SIZE, 0.01)
        self.hidden = create_weights((CONTEXT_LENGTH + 1) * INPUT_SIZE, _HIDDEN_SIZE, 0.05)
        self.hidden_biases = create_weights(2, _HIDDEN_SIZE, 0.01)
        self.second = create_weights(_HIDDEN_SIZE, _HIDDEN_SIZE, 0.03)
        self.projection = create_weights(_HIDDEN_SIZE, OUTPUT_SIZE, 0.05)
        self.layers = [self.hidden, self.hidden_biases, self.second, self.projection]
        flattened = frequencies**0.6 / (frequencies**0.6).sum()
        self._noise = torch.tensor(flattened, dtype=torch.float32)
        self._corrections = torch.tensor(np.log((frequencies + 1e-12) / (flattened + 1e-12)), dtype=torch.float32)

    def compute_loss(self, before: Rows, targets: Rows, trigrams: Rows, end: int) -> Any:
        """Sampled softmax. Each word's own frequency is given, so the vectors learn only what the context adds."""
        contexts = np.full((len(before) + len(trigrams), CONTEXT_LENGTH), PADDING_ROW)
        contexts[: len(before)] = before[:, :CONTEXT_LENGTH]
        contexts[len(before) :, :TRIGRAM_CONTEXT_LENGTH] = trigrams[:, :-1]
        in_earlier_sentence = np.cumsum(contexts == end, axis=1) > (contexts == end)
        present = torch.tensor((contexts != PADDING_ROW) & ~in_earlier_sentence)
        nearest = functional.embedding(torch.tensor(contexts), self.inputs) * present[:, :, None]
        weights = torch.tensor(np.tile(TOPIC_WEIGHTS, (len(before), 1)))
        topics = functional.embedding_bag(torch.tensor(before), self.inputs, mode="sum", per_sample_weights=weights)
        inputs = torch.cat([nearest.flatten(1), functional.pad(topics, (0, 0, 0, len(trigrams)))], dim=1)
        biases = self.hidden_biases.repeat_interleave(torch.tensor([len(before), len(trigrams)]), dim=0)
        target_rows = torch.tensor(np.concatenate([targets, trigrams[:, -1]]))
        noise = torch.multinomial(self._noise, _NOISE_WORD_COUNT, replacement=True)
        target_vectors, noise_vectors = functional.embedding(torch.cat([target_rows, noise]), self.outputs).split(
            len(target_rows)
        )
        with torch.autocast("cpu", torch.bfloat16):
            hidden = torch.relu(inputs @ self.hidden + biases.bfloat16())
            projected = (hidden + torch.relu(hidden @ self.second)) @ self.projection
            noise_scores = projected @ noise_vectors.T
        target_scores = (projected * target_vectors).sum(1) + self._corrections[target_rows]
        log_total = torch.logsumexp(noise_scores + self._corrections[noise], dim=1) - np.log(_NOISE_WORD_COUNT)
        log_total = torch.logaddexp(log_total, target_scores - np.log(_NOISE_WORD_COUNT))
        # Keeping the total near one lets a score be read without a sum over the vocabulary.
        return (log_total - target_scores + 0.1 * log_total**2).mean()

    def export_arrays(self) -> dict[str, Any]:
        """Return the weights. The two embedding tables are quantized to int8, with their scales in adjacent layers."""
        inputs, outputs, hidden, biases, second, projection = (
            weights.detach().numpy() for weights in (self.inputs, self.outputs, *self.layers)
        )
        outputs[: RARE_WORD_ROW + 1] = 0
        input_step, output_step = (np.float32(np.abs(table).max() / 127) for table in (inputs, outputs))
        return {
            "inputs": np.rint(inputs / input_step).astype(np.int8),
            "outputs": np.rint(outputs / output_step).astype(np.int8),
            "hidden": hidden * input_step,
            "hidden_biases": biases,
            "second": second,
            "projection": projection * output_step,
        }
