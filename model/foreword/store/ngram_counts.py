"""The table of n-grams and passages that enough documents have, and that are therefore stored as text."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.store.ngram_arrays import Integers
from foreword.store.ngram_batch import NgramBatch
from foreword.store.personal import PASSAGE, Ngram

_ROWS_PER_PAGE = 50_000
# If the votes favour capitals but no document in the batch has a capitalized form, the first letter is capitalized.
_UPDATE = """update ngram_counts set count = max(count + ?, 1e-300), document_count = document_count + ?,
capital_votes = capital_votes + ?3, revision = {revision},
form = case when capital_votes + ?3 > 0 then coalesce(?, form, capitalize(word)) end where context = ? and word = ?"""
_INSERT = """insert or ignore into ngram_counts (count, document_count, capital_votes, revision, form, context, word)
values (?, ?, ?, {revision}, case when ?3 > 0 then coalesce(?, capitalize(?6)) end, ?5, ?6)"""


class ItemSums(NamedTuple):
    """Sums over some occurrences. Each array has an element for each item of a batch."""

    counts: NDArray[np.float64]
    document_counts: Integers
    capital_votes: Integers


def sum_occurrences(
    items: NDArray[np.integer], weights: NDArray[np.float64], capital_votes: NDArray[np.int8], item_count: int
) -> ItemSums:
    votes = np.bincount(items, capital_votes, item_count).astype(np.int64)
    counts = np.bincount(items, weights, item_count).astype(np.float64)
    return ItemSums(counts, np.bincount(items, minlength=item_count), votes)


class NgramCountTable:
    def __init__(self, connection: sqlite3.Connection, revision: int) -> None:
        self._connection, self._revision = connection, revision
        connection.create_function("capitalize", 1, str.capitalize, deterministic=True)

    def add_sums(self, batch: NgramBatch, items: Integers, sums: ItemSums, form_ids: Integers) -> int:
        """Add `sums` to the rows of those `items` that have one, and return how many did."""
        return self._execute_paged(_UPDATE, batch, items, sums, form_ids)

    def insert_rows(self, batch: NgramBatch, items: Integers, sums: ItemSums, form_ids: Integers) -> None:
        """Create a row for each of `items` that has none."""
        self._execute_paged(_INSERT, batch, items, sums, form_ids)

    def subtract_sums(self, batch: NgramBatch, sums: ItemSums) -> None:
        """Subtract `sums`, and delete the rows whose document count falls below the minimum."""
        items = np.flatnonzero(sums.document_counts)
        negated = ItemSums(-sums.counts, -sums.document_counts, -sums.capital_votes)
        self.add_sums(batch, items, negated, np.zeros(batch.size, np.int64))
        rows = list(zip(*batch.decode_rows(items), batch.min_document_counts[items].tolist(), strict=True))
        statement = "delete from ngram_counts where context = ? and word = ? and document_count < ?"
        self._connection.executemany(statement, (row for row in rows if row[0]))
        if self._connection.executemany(statement, (row for row in rows if not row[0])).rowcount > 0:
            self._connection.execute("update metadata set last_removal_revision = revision")

    def iterate_pages(self) -> Iterator[list[Ngram]]:
        """Yield all rows in pages. The caller may delete rows between pages."""
        query = "select context, word from ngram_counts where (context, word) > (?, ?) order by 1, 2 limit ?"
        rows = [("", "")]
        while rows := self._connection.execute(query, (*rows[-1], _ROWS_PER_PAGE)).fetchall():
            yield [parse_row(context, word) for context, word in rows]

    def _execute_paged(
        self, statement: str, batch: NgramBatch, items: Integers, sums: ItemSums, form_ids: Integers
    ) -> int:
        tokens, statement, row_count = batch.token_ids.tokens, statement.format(revision=self._revision), 0
        for page in np.split(items, range(_ROWS_PER_PAGE, len(items), _ROWS_PER_PAGE)):
            forms = [tokens[form_id] or None for form_id in form_ids[page].tolist()]
            rows = zip(*(column[page].tolist() for column in sums), forms, *batch.decode_rows(page), strict=True)
            row_count += self._connection.executemany(statement, rows).rowcount
        return row_count


def parse_row(context: str, word: str) -> Ngram:
    """Return the n-gram or passage of a row."""
    return (*context.split(" ", 1), word) if context.startswith(PASSAGE) else (*context.split(), word)
