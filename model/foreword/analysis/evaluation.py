"""Measures a model by typing text into the predictor, one key at a time. See docs/evaluation.md."""

import math
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.analysis.margins import compute_margin_of_error
from foreword.analysis.touch_typist import GhostMetrics, TouchTypist
from foreword.config import Config
from foreword.errors import ForewordError
from foreword.io.documents import read_documents
from foreword.io.read_log import ReadLog
from foreword.session.draft import Draft
from foreword.session.predictor import Predictor
from foreword.text.markup import PLAIN, Markup
from foreword.text.positions import PositionEncoding
from foreword.text.tokens import fold_case, normalize_text, scan_chunk
from foreword.train.options import CorpusOptions, ProgressCallback, ignore_progress
from foreword.train.reading import split_posts

LIST_LENGTH = 5
# In characters. Above any practical `max_word_count`, and well below the capacity of a draft.
_MAX_DOCUMENT_LENGTH = 4_000_000
_MIN_PROBABILITY = 1e-12
_PROGRESS_INTERVAL_WORDS = 100
_PLACEHOLDER_FILE_NAME = "(being typed).txt"


class EvaluationDocument(NamedTuple):
    text: str
    markup: Markup = PLAIN
    file: str = ""


@dataclass(frozen=True)
class Metrics:
    """The field names are the keys of `foreword eval --json`."""

    words: int
    top1: float  # this and the next four are percentages
    top3: float
    keys_saved: float
    keys_saved_margin: float | None  # margin of error; None with too few words
    unknown: float
    perplexity: float | None  # None if the scores are not probabilities
    p50_ms: float
    p99_ms: float
    ghost: GhostMetrics | None = None


class Measurement(NamedTuple):
    metrics: Metrics
    keys_saved: list[int]  # per word
    word_lengths: list[int]
    typed_documents: list[EvaluationDocument]  # each truncated after its last scored word


def evaluate_paths(
    paths: Sequence[Path],
    config: Config,
    max_word_count: int,
    options: CorpusOptions,
    progress: ProgressCallback = ignore_progress,
    log: ReadLog | None = None,
    ghost: bool = True,
) -> dict[str, Metrics]:
    """Return the metrics for the first `max_word_count` words of each path. `ghost` adds a pass for ghost text."""
    inputs = {str(path): _iter_documents(path, options, log) for path in paths}
    results = {}
    for name, documents in inputs.items():
        metrics, _, _, typed_documents = measure_documents(name, documents, config, max_word_count, progress)
        ghost_metrics = (
            _measure_ghost_text(name, typed_documents, config, progress).compute_metrics(metrics.words)
            if ghost
            else None
        )
        results[name] = replace(metrics, ghost=ghost_metrics)
    return results


def _measure_ghost_text(
    name: str, documents: list[EvaluationDocument], config: Config, progress: ProgressCallback
) -> TouchTypist:
    """Type `documents` with ghost text. `trailing_space` is enabled, as it is in the editor integrations."""
    typist = TouchTypist()
    with Predictor(**vars(replace(config, trailing_space=True))) as predictor:
        for index, document in enumerate(documents):
            progress(f"{name}, ghost text", index, len(documents))
            with closing(_open_empty_draft(predictor, document)) as draft:
                typist.type_text(draft, document.text, document.markup.extract_prose(document.text))
    return typist


def _open_empty_draft(predictor: Predictor, document: EvaluationDocument) -> Draft:
    """Open a draft for `document`. A workspace file keeps its own path, so that its copy on disk is not a source."""
    path = None
    for directory in map(Path.resolve, predictor.config.workspace_folders):
        file_path = Path(document.file).resolve()
        path = file_path if directory in file_path.parents else directory / _PLACEHOLDER_FILE_NAME
    draft = predictor.open("", document.markup, path=path)
    predictor.workspace.wait()
    return draft


def _iter_documents(path: Path, options: CorpusOptions, log: ReadLog | None) -> Iterator[EvaluationDocument]:
    """Yield each file or record of `path` as a document, or each line if the layout is one post per line."""
    for file, chunks, markup in read_documents([path], options, log):
        if not markup:
            yield from (EvaluationDocument(post, PLAIN, file) for chunk in chunks for post in split_posts(chunk))
            continue
        text = ""
        for chunk in chunks:
            text += chunk
            if len(text) > _MAX_DOCUMENT_LENGTH:
                break
        yield EvaluationDocument(text, markup, file)


def measure_documents(
    name: str,
    documents: Iterable[EvaluationDocument],
    config: Config,
    max_word_count: int,
    progress: ProgressCallback = ignore_progress,
) -> Measurement:
    """Type up to `max_word_count` words into a new predictor, so that earlier inputs do not affect the result."""
    accumulator = _MetricsAccumulator()
    with Predictor(**vars(config)) as predictor:
        for _ in _type_documents(predictor, documents, accumulator):
            if accumulator.word_count % _PROGRESS_INTERVAL_WORDS == 0:
                progress(name, accumulator.word_count, max_word_count)
            if accumulator.word_count >= max_word_count:
                break
    if not accumulator.word_count:
        raise ForewordError(f"There are no words to type in {name}.")
    typed_documents = [document._replace(text=document.text[:end]) for document, end in accumulator.typed_ranges if end]
    return Measurement(
        accumulator.compute_metrics(),
        accumulator.keys_saved,
        accumulator.word_lengths,
        typed_documents,
    )


@dataclass
class _MetricsAccumulator:
    word_count: int = 0
    top1_count: int = 0
    top3_count: int = 0
    has_probabilities: bool = True
    word_lengths: list[int] = field(default_factory=list)
    keys_saved: list[int] = field(default_factory=list)
    log_losses: list[float] = field(default_factory=list)  # per in-vocabulary word
    latencies: list[float] = field(default_factory=list)  # seconds
    typed_ranges: list[tuple[EvaluationDocument, int]] = field(default_factory=list)  # (document, end offset)

    def compute_metrics(self) -> Metrics:
        p50, p99 = (1000 * np.percentile(self.latencies, [50, 99])).tolist()
        return Metrics(
            words=self.word_count,
            top1=100 * self.top1_count / self.word_count,
            top3=100 * self.top3_count / self.word_count,
            keys_saved=100 * sum(self.keys_saved) / sum(self.word_lengths),
            keys_saved_margin=compute_margin_of_error(self.keys_saved, self.word_lengths),
            unknown=100 * (self.word_count - len(self.log_losses)) / self.word_count,
            perplexity=math.exp(np.mean(self.log_losses)) if self.has_probabilities and self.log_losses else None,
            p50_ms=p50,
            p99_ms=p99,
        )


def _type_documents(
    predictor: Predictor, documents: Iterable[EvaluationDocument], accumulator: _MetricsAccumulator
) -> Iterator[None]:
    """Type `documents` into `accumulator`, and yield after each scored word."""
    for document in documents:
        text = normalize_text(document.text)
        typist = _ListTypist(_open_empty_draft(predictor, document), text)
        accumulator.typed_ranges.append((document._replace(text=text), 0))
        for start, word in _iter_words(text):
            if _score_word(typist, start, word, predictor, accumulator):
                accumulator.typed_ranges[-1] = accumulator.typed_ranges[-1][0], start + len(word)
                yield
        typist.draft.close()


def _iter_words(text: str) -> Iterator[tuple[int, str]]:
    """Yield (offset, word) for each word. The draft decides later whether it is prose, from the text before it."""
    for chunk in re.finditer(r"\S+", text):
        end = chunk.start()
        for kind, token in scan_chunk(chunk[0]):
            start = text.find(token, end, chunk.end())
            if start >= 0:
                end = start + len(token)
                if kind == "word":
                    yield start, token


class _ListTypist:
    """Types `text` into `draft`, and requests the suggestion list."""

    def __init__(self, draft: Draft, text: str) -> None:
        self.draft = draft
        self._text = text
        self._typed_length = 0

    def type_until(self, offset: int) -> tuple[list[str], float]:
        """Type up to `offset`. Return the suggestions there, and the seconds that the edit and the request took."""
        keys, self._typed_length = self._text[self._typed_length : offset], offset
        edit_position = self.draft.end
        cursor = PositionEncoding.UTF32.advance_position(edit_position, keys)
        start_time = time.perf_counter()
        self.draft.edit(edit_position, edit_position, keys)
        suggestions = self.draft.suggest(cursor, LIST_LENGTH)
        latency = time.perf_counter() - start_time
        return [normalize_text(suggestion.text) for suggestion in suggestions], latency


def _score_word(
    typist: _ListTypist, start: int, word: str, predictor: Predictor, accumulator: _MetricsAccumulator
) -> bool:
    """Type `word` at offset `start` and record its metrics. Return False, recording nothing, if it is not prose."""
    suggestions, latency = typist.type_until(start)
    folded_word = fold_case(word)
    if not (score := _query_mixture(predictor, typist.draft, folded_word)):
        return False
    folded_suggestions = list(map(fold_case, suggestions))
    accumulator.word_count += 1
    accumulator.word_lengths.append(len(word))
    accumulator.top1_count += folded_word in folded_suggestions[:1]
    accumulator.top3_count += folded_word in folded_suggestions[:3]
    accumulator.latencies.append(latency)
    accumulator.has_probabilities &= score.is_probability
    if score.value is not None:
        accumulator.log_losses.append(-math.log(max(score.value, _MIN_PROBABILITY)))

    prefix_length = 0
    while word not in suggestions and prefix_length < len(word) - 2:
        prefix_length += 1
        suggestions, latency = typist.type_until(start + prefix_length)
        accumulator.latencies.append(latency)
    accumulator.keys_saved.append(len(word) - prefix_length - 1 if word in suggestions else 0)
    return True


class _MixtureScore(NamedTuple):
    value: float | None  # None for a word that is in no store
    is_probability: bool  # False if a store has unnormalized scores


def _query_mixture(predictor: Predictor, draft: Draft, folded_word: str) -> _MixtureScore | None:
    """Return the score of `folded_word` as the next word of `draft`, or None if the draft does not end in prose.

    This is the only function of the module that depends on the internals of the completion core.
    """
    if not (scorer := draft.prepare_scorer(draft.end)):
        return None
    is_probability = all(store.metadata.probabilities for store in predictor.primary_models.stores)
    if folded_word not in scorer.pipeline.models.lexicon:
        return _MixtureScore(None, is_probability)
    probabilities = scorer.table.compute_probabilities([folded_word])
    return _MixtureScore(probabilities.item(), is_probability)
