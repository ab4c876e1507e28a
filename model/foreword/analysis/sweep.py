"""Trains a grid of models on one corpus, to compare accuracy, size and latency. See docs/evaluation.md."""

import heapq
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.analysis.evaluation import EvaluationDocument, Measurement, Metrics, measure_documents
from foreword.analysis.margins import compute_margin_of_error
from foreword.config import Config
from foreword.errors import ForewordError
from foreword.io.read_log import ReadLog
from foreword.store.reader import Store
from foreword.train.corpus import read_corpus
from foreword.train.counting import count_ngrams
from foreword.train.executor import open_executor
from foreword.train.options import CorpusOptions, Grid, ModelOptions, ProgressCallback, Resources, ignore_progress
from foreword.train.reading import read_posts, split_posts
from foreword.train.training import write_model

HELD_OUT_FRACTION = 0.1  # of the posts, for each of the validation and test sets


@dataclass(frozen=True)
class SweepRow:
    """The results of one model. The field names are the keys of `foreword sweep --json`."""

    order: int
    smoothing: str
    prune: tuple[int, ...]  # count threshold per n-gram order
    ngrams: int
    bytes: int
    validation: Metrics
    behind_best: float  # percentage points of keys saved on the validation set
    margin: float | None  # margin of error of `behind_best`; None with too few words
    test: Metrics | None = None  # set only for the recommended model

    @property
    def is_within_margin(self) -> bool:
        return self.margin is None or self.behind_best <= self.margin

    @property
    def train_options(self) -> list[str]:
        prune = ["--prune", ",".join(map(str, self.prune))] if any(self.prune) else []
        return ["--order", str(self.order), "--smoothing", self.smoothing, *prune]


class Trial(NamedTuple):
    options: ModelOptions
    ngram_count: int
    size_bytes: int
    validation: Measurement


class CorpusSplitter:
    """Splits posts at random into training, validation and test sets.

    Each held-out set keeps a uniform sample of at most `max_post_count` posts.
    """

    def __init__(self, seed: int, max_post_count: int) -> None:
        self._random = random.Random(f"split {seed}")
        self._max_post_count = max_post_count
        self._heaps: tuple[list[tuple[float, str]], ...] = ([], [])

    def iter_training_posts(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            yield "".join(f"{post}\n" for post in split_posts(chunk) if not self._try_hold_out(post))

    def get_held_out_documents(self) -> list[list[EvaluationDocument]]:
        """Return the validation and test sets, each shuffled. Call it after `iter_training_posts` is exhausted."""
        return [[EvaluationDocument(post) for _, post in sorted(heap, reverse=True)] for heap in self._heaps]

    def _try_hold_out(self, post: str) -> bool:
        heap_index, priority = divmod(self._random.random(), HELD_OUT_FRACTION)
        if heap_index >= len(self._heaps):
            return False
        heap = self._heaps[int(heap_index)]
        (heapq.heappush if len(heap) < self._max_post_count else heapq.heappushpop)(heap, (priority, post))
        return True


def run_sweep(
    paths: Sequence[Path],
    grid: Grid,
    max_word_count: int,
    corpus_options: CorpusOptions,
    resources: Resources,
    progress: ProgressCallback = ignore_progress,
    log: ReadLog | None = None,
) -> list[SweepRow]:
    """Return one row per model of `grid`. The corpus is read once, and its n-grams are counted once per order."""
    models = grid.list_models()
    trials: list[Trial] = []
    splitter = CorpusSplitter(corpus_options.seed, max_word_count)
    with open_executor(resources, Path(), progress) as executor:
        training_posts = splitter.iter_training_posts(read_posts(paths, corpus_options, log))
        corpus = read_corpus(training_posts, corpus_options, executor)
        validation_documents, test_documents = splitter.get_held_out_documents()
        if not validation_documents or not test_documents:
            raise ForewordError("The corpus has too few posts or paragraphs to split. A sweep needs several dozen.")
        store_path = executor.directory / "model.db"
        config = Config([store_path], learn=False)
        for order, same_order_models in groupby(models, lambda options: options.order):
            variants = list(same_order_models)
            counts = count_ngrams(corpus, order, executor, max(options.max_singleton_order for options in variants))
            for options in variants:
                progress("Models", len(trials), len(models))
                write_model(counts, options, store_path, executor)
                validation = measure_documents("the validation posts", validation_documents, config, max_word_count)
                trials.append(_build_trial(options, store_path, validation))
        rows = compare_trials(trials)
        recommended_index = rows.index(select_recommended_row(rows))
        options = models[recommended_index]
        counts = count_ngrams(corpus, options.order, executor, options.max_singleton_order)
        write_model(counts, options, store_path, executor)
        test = measure_documents("the test posts", test_documents, config, max_word_count)
        rows[recommended_index] = replace(rows[recommended_index], test=test.metrics)
    return rows


def _build_trial(options: ModelOptions, path: Path, validation: Measurement) -> Trial:
    with Store(path) as store:
        return Trial(options, sum(store.ngram_counts), path.stat().st_size, validation)


def compare_trials(trials: Sequence[Trial]) -> list[SweepRow]:
    """Compare each trial with the best one.

    All trials typed the same words, so paired per-word differences give a much smaller margin than the totals would.
    """
    best = max((trial.validation for trial in trials), key=lambda validation: validation.metrics.keys_saved)
    return [
        SweepRow(
            options.order,
            options.smoothing.value,
            options.thresholds,
            ngram_count,
            size_bytes,
            measurement.metrics,
            behind_best=best.metrics.keys_saved - measurement.metrics.keys_saved,
            margin=compute_margin_of_error(
                np.subtract(best.keys_saved, measurement.keys_saved), best.word_lengths, len(trials) - 1
            ),
        )
        for options, ngram_count, size_bytes, measurement in trials
    ]


def select_recommended_row(rows: Sequence[SweepRow]) -> SweepRow:
    """Return the smallest model whose difference from the best is within the margin of error."""
    return min((row for row in rows if row.is_within_margin), key=lambda row: (row.bytes, row.behind_best))
