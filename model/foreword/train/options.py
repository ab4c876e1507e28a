"""Training options. This module has no heavy imports, so that `--help` is fast."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise, product
from pathlib import Path

from foreword.errors import ForewordError
from foreword.io.options import Layout as Layout
from foreword.io.options import ReadOptions
from foreword.store.format import MAX_ORDER

MEGABYTE = 1 << 20
MIN_MEMORY = 256 * MEGABYTE

# Called with the stage name, the number of completed steps, and the total number of steps if known.
type ProgressCallback = Callable[[str, int, int | None], None]


def ignore_progress(stage: str, done: int, total: int | None) -> None:
    pass


class Smoothing(StrEnum):
    KNESER_NEY = "kneser-ney"
    INTERPOLATION = "interpolation"
    STUPID_BACKOFF = "stupid-backoff"
    LAPLACE = "laplace"


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(ReadOptions):
    """Options that select the text and the vocabulary."""

    sample: float = 1.0  # the share of posts or paragraphs to keep
    seed: int = 0
    min_count: int = 1  # rarer words are counted as unknown
    blocked_words: frozenset[str] = frozenset()  # also counted as unknown; case-insensitive

    def __post_init__(self) -> None:
        if not 0 < self.sample <= 1:
            raise ForewordError(f"The sample must be above 0 and at most 1, not {self.sample}.")
        if self.tokenized and self.layout not in (None, Layout.LINES):
            raise ForewordError(f"Tokenized text has one sentence per line, so its layout cannot be {self.layout}.")


@dataclass(frozen=True)
class ModelOptions:
    """Options that control how a model is estimated from counts."""

    order: int = 4
    smoothing: Smoothing = Smoothing.KNESER_NEY
    prune: tuple[int, ...] = (0,)  # by order: drop counts at or below this; the last value applies to higher orders
    best_followers: int | None = None
    keep_counts: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.order <= MAX_ORDER:
            raise ForewordError(f"The order must be from 1 to {MAX_ORDER}, not {self.order}.")
        if not self.prune or any(lower > higher for lower, higher in pairwise((0, *self.prune))):
            raise ForewordError("Pruning counts must be 0 or more, and must not decrease with the order, as in 0,0,1.")
        if self.best_followers is not None and self.best_followers < 1:
            raise ForewordError("At least one follower of each context must be kept.")

    def get_threshold(self, order: int) -> int:
        return self.prune[min(order, len(self.prune)) - 1]

    @property
    def thresholds(self) -> tuple[int, ...]:
        return tuple(self.get_threshold(order) for order in range(1, self.order + 1))

    @property
    def max_singleton_order(self) -> int:
        """The highest order that keeps n-grams with a count of 1."""
        return self.thresholds.count(0)


@dataclass(frozen=True)
class Grid:
    """The parameter grid of a sweep."""

    orders: tuple[int, ...] = tuple(range(1, MAX_ORDER + 1))
    smoothings: tuple[Smoothing, ...] = tuple(Smoothing)
    prunes: tuple[tuple[int, ...], ...] = ((0,), (0, 0, 1))

    def list_models(self) -> list[ModelOptions]:
        """Return the distinct models by ascending order. Thresholds above a model's order are ignored."""
        models = (
            ModelOptions(*combination) for combination in product(sorted(self.orders), self.smoothings, self.prunes)
        )
        return list(dict.fromkeys(replace(model, prune=model.thresholds) for model in models))


@dataclass(frozen=True)
class Resources:
    """Limits and locations for the computation. They do not affect the model."""

    memory: int | None = None  # bytes, across all local processes; default: enough to use every core
    workers: int | None = None  # default: one per core
    cluster: str | None = None  # the address of a Dask scheduler
    work_folder: Path | None = None  # the parent of the work directory; default: the output's directory

    def __post_init__(self) -> None:
        if self.memory is not None and self.memory < MIN_MEMORY:
            raise ForewordError(f"Training needs at least {MIN_MEMORY // MEGABYTE}M of memory.")


@dataclass(frozen=True)
class TrainingOptions:
    corpus: CorpusOptions = CorpusOptions()
    model: ModelOptions = ModelOptions()
    resources: Resources = Resources()
