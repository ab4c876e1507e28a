"""Export of a store as ARPA or CSV."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, repeat
from pathlib import Path

import numpy as np

from foreword.io.outputs import OutputKind, check_output, open_output
from foreword.store.pages import Ids, NgramLevel, Scores
from foreword.store.reader import Store
from foreword.train.arpa import NOT_PROBABILITIES
from foreword.train.ngrams import Integers
from foreword.train.tables import deduplicate_rows

_LOG_OF_ZERO = -99
_BATCH_ROWS = 1 << 16
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass
class _ArpaTable:
    """The n-grams of one order, including those that only the ARPA format requires."""

    ngrams: Ids  # one row per n-gram, last word first
    scores: Scores  # NaN for n-grams that are not in the store
    backoffs: Scores
    # For each n-gram of the next order, the index in this table of its prefix and of its suffix.
    prefix_indices: Integers
    suffix_indices: Integers


def export_arpa(model: Path, output: Path, force: bool = False) -> None:
    check_output(output, OutputKind.ARPA, [model], force)
    with Store(model) as store, open_output(output) as file:
        tables = _build_tables(store)
        words = np.array(store.vocabulary.words, object)
        file.write("" if store.metadata.probabilities else f"{NOT_PROBABILITIES}\n")
        file.write("\\data\\\n")
        file.writelines(f"ngram {order}={len(table.scores)}\n" for order, table in enumerate(tables, 1))
        for order, table in enumerate(tables, 1):
            file.write(f"\n\\{order}-grams:\n")
            line_format = "{:.6g}\t" + " ".join(["{}"] * order) + ("\t{:.6g}\n" if order < len(tables) else "\n")
            for start in range(0, len(table.scores), _BATCH_ROWS):
                rows = slice(start, start + _BATCH_ROWS)
                columns = words[table.ngrams[rows, ::-1].T].tolist()
                log_scores, log_backoffs = _to_log10(table.scores[rows]), _to_log10(table.backoffs[rows])
                file.write("".join(map(line_format.format, log_scores, *columns, log_backoffs, strict=True)))
        file.write("\n\\end\\\n")


def _build_tables(store: Store) -> list[_ArpaTable]:
    """Return a table per order. ARPA requires each n-gram's prefix and suffix; pruned ones get backed-off scores."""
    max_order = store.metadata.order
    tables: list[_ArpaTable] = []
    higher_ngrams, contexts = np.empty((0, max_order + 1), np.uint32), np.empty((0, max_order), np.uint32)
    backoffs: Scores = np.empty(0, np.float32)
    for order in range(max_order, 0, -1):
        level = _load_level(store, order)
        stored_ngrams = np.column_stack([level.follower_ids, level.contexts.repeat(level.follower_counts, axis=0)])
        ngrams, (stored_indices, context_indices, prefix_indices, suffix_indices) = deduplicate_rows(
            [stored_ngrams, contexts, higher_ngrams[:, 1:], higher_ngrams[:, :-1]]
        )
        table = _ArpaTable(
            ngrams, np.full(len(ngrams), np.nan, "f4"), np.ones(len(ngrams), "f4"), prefix_indices, suffix_indices
        )
        table.scores[stored_indices], table.backoffs[context_indices] = level.scores, backoffs
        tables.insert(0, table)
        higher_ngrams, contexts, backoffs = ngrams, level.contexts, level.backoffs
    for lower_table, table in pairwise(tables):
        is_missing = np.isnan(table.scores)
        backed_off_scores = (
            lower_table.backoffs[lower_table.prefix_indices[is_missing]]
            * lower_table.scores[lower_table.suffix_indices[is_missing]]
        )
        table.scores[is_missing] = np.minimum(backed_off_scores, 1)
    return tables


def _iter_levels(store: Store, order: int) -> Iterator[NgramLevel]:
    if order > 1:
        return store.iterate_levels(order)
    vocabulary = store.vocabulary
    unigrams = NgramLevel(
        contexts=np.empty((1, 0), np.uint32),
        backoffs=np.ones(1, np.float32),
        follower_counts=np.array([len(vocabulary.words)], np.uint32),
        follower_ids=np.arange(len(vocabulary.words), dtype=np.uint32),
        scores=vocabulary.scores,
        counts=vocabulary.counts,
    )
    return iter([unigrams])


def _load_level(store: Store, order: int) -> NgramLevel:
    no_ids, no_scores = np.empty(0, np.uint32), np.empty(0, np.float32)
    pages = [
        NgramLevel(np.empty((0, order - 1), np.uint32), no_scores, no_ids, no_ids, no_scores),
        *_iter_levels(store, order),
    ]
    columns = ("contexts", "backoffs", "follower_counts", "follower_ids", "scores")
    return NgramLevel(*(np.concatenate([getattr(page, column) for page in pages]) for column in columns))


def _to_log10(scores: Scores) -> list[float]:
    log_scores: list[float] = np.log10(scores, out=np.full(len(scores), _LOG_OF_ZERO, float), where=scores > 0).tolist()
    return log_scores


def export_csv(model: Path, output: Path, force: bool = False) -> None:
    check_output(output, OutputKind.CSV, [model], force)
    # Without a byte order mark, Excel misreads accents.
    with Store(model) as store, open_output(output, "utf-8-sig") as file:
        words = np.array(store.vocabulary.words, object)
        cells = np.array([_escape_formula(word) for word in words], object)
        writer = csv.writer(file)
        writer.writerow(["order", "context", "word", "score", "context_backoff", "count"])
        for order in range(1, store.metadata.order + 1):
            for level in _iter_levels(store, order):
                contexts = np.array(
                    [_escape_formula(" ".join(row)) for row in words[level.contexts[:, ::-1]].tolist()], object
                )
                columns = (
                    repeat(order),
                    contexts.repeat(level.follower_counts),
                    cells[level.follower_ids],
                    map("{:.6g}".format, level.scores.tolist()),
                    map("{:.6g}".format, level.backoffs.repeat(level.follower_counts).tolist()),
                    repeat("") if level.counts is None else level.counts.tolist(),
                )
                writer.writerows(zip(*columns, strict=False))


def _escape_formula(cell: str) -> str:
    """Prefix an apostrophe to a cell that a spreadsheet would evaluate. Removing one apostrophe reverses this."""
    return f"'{cell}" if cell.startswith((*_FORMULA_STARTS, "'")) else cell
