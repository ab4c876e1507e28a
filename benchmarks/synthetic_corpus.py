"""Generates a large corpus from a small one, for measuring speed and memory but not accuracy."""

import string
from pathlib import Path

import numpy as np

from foreword.train.interning import intern_items

_WALK_COUNT, _STEP_COUNT = 2000, 500
_CONTINUE_PROBABILITY, _JUMP_PROBABILITY = 0.3, 0.05
_RESPELL_PROBABILITY = 0.25


def write_synthetic_corpus(source: Path, output: Path, target_word_count: int) -> int:
    """Write `source`, followed by generated posts up to `target_word_count` words. Return the number of words written.

    Repeating `source` would add no new n-grams, so the posts are random walks over it. Each step moves to the next
    word, to the word after another occurrence of the current word, or occasionally to a random word. Singleton words
    often get a random prefix, so that the vocabulary keeps growing as it does in real text.
    """
    text = source.read_bytes()
    vocabulary, tokens = intern_items(text.replace(b"\n", b" \xff ").split(), b"\xff")
    spellings = np.array([b"\n", *vocabulary[1:]], object)
    counts = np.bincount(tokens)
    sorted_offsets, group_starts = tokens.argsort(kind="stable"), counts.cumsum() - counts
    prefixes = np.array([(a + b).encode() for a in string.ascii_lowercase for b in "aeiou"], object)
    rng = np.random.default_rng(0)
    word_count = np.count_nonzero(tokens)
    with output.open("wb") as file:
        file.write(text)
        while word_count < target_word_count:
            offsets = rng.integers(len(tokens), size=_WALK_COUNT)
            walks = np.empty((_WALK_COUNT, _STEP_COUNT), np.uint32)
            for step in range(_STEP_COUNT):
                current_ids = walks[:, step] = tokens[offsets]
                same_word_offsets = sorted_offsets[group_starts[current_ids] + rng.integers(counts[current_ids])]
                random_offsets, draws = rng.integers(len(tokens), size=_WALK_COUNT), rng.random(_WALK_COUNT)
                offsets = (
                    np.select(
                        [draws < _CONTINUE_PROBABILITY, draws < 1 - _JUMP_PROBABILITY],
                        [offsets, same_word_offsets],
                        random_offsets,
                    )
                    + 1
                ) % len(tokens)
            generated_ids = walks.ravel()[: target_word_count - word_count]
            generated_words = spellings[generated_ids]
            respelled_indices = np.flatnonzero(
                (counts[generated_ids] == 1) & (rng.random(len(generated_ids)) < _RESPELL_PROBABILITY)
            )
            generated_words[respelled_indices] = (
                rng.choice(prefixes, len(respelled_indices)) + generated_words[respelled_indices]
            )
            file.write(b" ".join(generated_words.tolist()) + b"\n")
            word_count += np.count_nonzero(generated_ids)
    return int(word_count)
