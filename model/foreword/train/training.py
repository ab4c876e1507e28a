"""Training of a model store from text. See docs/training.md."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from foreword.io.outputs import OutputKind, check_output
from foreword.io.read_log import ReadLog
from foreword.store.format import ABBREVIATIONS_TABLE, StoreMetadata
from foreword.store.writer import write_store
from foreword.train.corpus import read_corpus
from foreword.train.counting import CorpusCounts, count_ngrams
from foreword.train.estimation import estimate_model, estimate_pages
from foreword.train.executor import Executor, open_executor
from foreword.train.options import ModelOptions, ProgressCallback, Smoothing, TrainingOptions, ignore_progress
from foreword.train.reading import read_posts


def train(
    paths: Sequence[Path],
    output: Path,
    options: TrainingOptions = TrainingOptions(),  # noqa: B008 (it is frozen)
    progress: ProgressCallback = ignore_progress,
    force: bool = False,
    log: ReadLog | None = None,
) -> None:
    """Train on files, directories and archives. The path `-` is standard input."""
    check_output(output, OutputKind.STORE, paths, force)
    train_on_posts(read_posts(paths, options.corpus, log), output, options, progress)


def train_on_posts(
    posts: Iterable[str], output: Path, options: TrainingOptions, progress: ProgressCallback = ignore_progress
) -> None:
    """Train on chunks of prose. Each chunk consists of whole lines that end in a newline."""
    with open_executor(options.resources, output.parent, progress) as executor:
        corpus = read_corpus(posts, options.corpus, executor)
        counts = count_ngrams(corpus, options.model.order, executor, options.model.max_singleton_order)
        details: dict[str, Any] = {"tokenized": options.corpus.tokenized}
        if options.corpus.sample < 1:
            details |= {"sample": options.corpus.sample, "seed": options.corpus.seed}
        write_model(counts, options.model, output, executor, details)


def write_model(
    counts: CorpusCounts, options: ModelOptions, output: Path, executor: Executor, details: dict[str, Any] | None = None
) -> None:
    """Estimate and write a model. `counts` can be reused for any smoothing method, and any pruning that it covers.

    The pruning must not keep singletons at an order where `counts` omits them.
    """
    vocabulary, estimator = estimate_model(counts, options, executor)
    statistics = {
        "sentences": counts.corpus.sentence_count,
        "tokens": counts.corpus.token_count,
        "removed": dict(sorted(counts.corpus.removed.items())),
        "prune": options.thresholds,
        "best_followers": options.best_followers,
    }
    description = StoreMetadata(
        order=options.order,
        smoothing=options.smoothing.value,
        probabilities=options.smoothing is not Smoothing.STUPID_BACKOFF,
        details=statistics | vars(estimator.method) | (details or {}),
    )
    tables = {ABBREVIATIONS_TABLE: dict.fromkeys(counts.corpus.abbreviations, "")}
    write_store(output, description, vocabulary, estimate_pages(counts, estimator, executor), tables)
