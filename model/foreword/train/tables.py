"""Joins on n-gram tables, for import and export."""

from collections.abc import Sequence

import numpy as np

from foreword.store.pages import Ids
from foreword.train.ngrams import Integers, pack_keys


def deduplicate_rows(tables: Sequence[Ids]) -> tuple[Ids, list[Integers]]:
    """Return the sorted distinct rows of all `tables`, and for each table the indices of its rows in that result."""
    rows = np.concatenate(tables)
    ranks = rows[:, 0].astype(np.int64)
    for column in rows.T[1:] if rows.shape[1] > 1 else rows.T:
        ranks = np.unique(pack_keys(ranks, column), return_inverse=True)[1]
    distinct_rows = np.empty((ranks.max(initial=-1) + 1, rows.shape[1]), np.uint32)
    distinct_rows[ranks] = rows
    return distinct_rows, np.split(ranks, np.cumsum([len(table) for table in tables[:-1]], dtype=np.intp))
