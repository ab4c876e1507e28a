"""Queries over more values than one SQLite statement takes."""

import sqlite3
from collections.abc import Iterable
from itertools import batched
from typing import Any

_VALUES_PER_QUERY = 900


def query_in_batches(connection: sqlite3.Connection, query: str, values: Iterable[Any]) -> list[Any]:
    """Return the rows of `query`, in which `{}` stands for a list of `values`."""
    rows = []
    for batch in batched(sorted(values), _VALUES_PER_QUERY, strict=False):
        rows += connection.execute(query.format(",".join("?" * len(batch))), batch).fetchall()
    return rows
