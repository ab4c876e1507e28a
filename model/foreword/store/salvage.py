"""Copying the readable rows of a damaged personal store, of any format, into a new file."""

import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from foreword.store.personal import APPLICATION_ID, FORMAT_VERSION, is_corruption, read_format_version
from foreword.store.personal_schema import create_schema

type Row = tuple[Any, ...]

_OLD_TABLE_COUNTS = {1: 3, 2: 6}
_ROWS_PER_READ = 1000
# Rows between two damaged pages are found by bisecting the range of keys this many times.
_MAX_BISECTION_DEPTH = 8
_KEY_PREFIX_LENGTH = 8
# These restore rows that other rows refer to, and delete rows that cannot be decoded.
_REPAIR_STATEMENTS = (
    "delete from occurrences where typeof(entries) != 'blob' or length(entries) % 9",
    "insert or ignore into documents (id, name, day) select document_id, randomblob(8), day from saves",
    """update metadata set revision = 1 + max(revision, (select coalesce(max(revision), 0) from ngram_counts),
    (select coalesce(max(revision), 0) from forgotten_words))""",
)


def salvage_store(damaged_path: Path, new_path: Path) -> int:
    """Return the number of rows that were copied. Errors other than corruption propagate."""
    row_count = 0
    with closing(sqlite3.connect(damaged_path)) as damaged, closing(sqlite3.connect(new_path)) as new, new:
        if not (version := _copy_schema(damaged, damaged_path, new)):
            return 0
        for (table,) in new.execute("select name from sqlite_master where type = 'table'").fetchall():
            columns = new.execute("select name, pk from pragma_table_info(?)", (table,)).fetchall()
            key = [name for name, position in sorted(columns, key=lambda column: column[1]) if position] or ["rowid"]
            names = [*key, *(name for name, _ in columns if name not in key)]
            statement = f"insert or replace into {table} ({','.join(names)}) values ({','.join('?' * len(names))})"
            rows = _TableScanner(damaged, table, key, names).scan_rows()
            row_count += new.executemany(statement, rows).rowcount
        for statement in _REPAIR_STATEMENTS if version == FORMAT_VERSION else ():
            new.execute(statement)
    return row_count


def _copy_schema(damaged: sqlite3.Connection, damaged_path: Path, new: sqlite3.Connection) -> int:
    """Return the format, or 0 if the schema is unreadable."""
    try:
        version = read_format_version(damaged, damaged_path)
        schema = damaged.execute("select type, sql from sqlite_master where sql is not null").fetchall()
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if is_corruption(error):
            return 0
        raise
    if version == FORMAT_VERSION:
        create_schema(new, date.today())
        return version
    if sum(kind == "table" for kind, _ in schema) != _OLD_TABLE_COUNTS.get(version):
        return 0
    new.executescript(f"pragma application_id = {APPLICATION_ID}; pragma user_version = {version}")
    for _, statement in schema:
        new.execute(statement)
    return version


class _TableScanner:
    """Reads from both ends of a table up to the damage, then from points in between. `columns` start with `key`."""

    def __init__(self, connection: sqlite3.Connection, table: str, key: list[str], columns: list[str]) -> None:
        self._connection, self._key = connection, key
        self._select = f"select {', '.join(columns)} from {table}"

    def scan_rows(self) -> Iterator[Row]:
        """Yield the readable rows, possibly with duplicates."""
        ends: list[Row] = []
        for is_ascending in (True, False):
            last_row, is_complete = yield from self._scan_from(None, is_ascending)
            if is_complete:
                return
            ends += [last_row] if last_row else []
        if len(ends) == 2:
            yield from self._scan_between(ends[0][0], ends[1][0], _MAX_BISECTION_DEPTH)

    def _scan_between(self, low: Any, high: Any, depth: int) -> Iterator[Row]:
        if not depth or type(low) is not type(high) or not low < (middle := _find_midpoint(low, high)) < high:
            return
        above, _ = yield from self._scan_from(middle, True)
        below, _ = yield from self._scan_from(middle, False)
        yield from self._scan_between(low, below[0] if below else middle, depth - 1)
        yield from self._scan_between(above[0] if above else middle, high, depth - 1)

    def _scan_from(self, start: Any, is_ascending: bool) -> Generator[Row, None, tuple[Row | None, bool]]:
        """Yield rows from the first key column's value `start`. Return the last, and whether it ends the table."""
        columns, operator = ", ".join(self._key), ">" if is_ascending else "<"
        order = ", ".join(f"{column} {'asc' if is_ascending else 'desc'}" for column in self._key)
        condition, values = ("true", []) if start is None else (f"{self._key[0]} {operator}= ?", [start])
        last_row = None
        # An error loses the rows of its query, so the last of them are read one at a time.
        for limit in (_ROWS_PER_READ, 1):
            try:
                while True:
                    query = f"{self._select} where {condition} order by {order} limit {limit}"
                    if not (rows := self._connection.execute(query, values).fetchall()):
                        return last_row, True
                    yield from rows
                    last_row, values = rows[-1], list(rows[-1][: len(self._key)])
                    condition = f"({columns}) {operator} ({','.join('?' * len(values))})"
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if not is_corruption(error):
                    raise
        return last_row, False


def _find_midpoint(low: Any, high: Any) -> Any:
    """Return a key about half way between two integers, two strings or two blobs."""
    if isinstance(low, str):
        return _find_midpoint(low.encode(), high.encode()).decode(errors="ignore")
    if isinstance(low, bytes):
        numbers = (int.from_bytes(key[:_KEY_PREFIX_LENGTH].ljust(_KEY_PREFIX_LENGTH, b"\0")) for key in (low, high))
        return (sum(numbers) // 2).to_bytes(_KEY_PREFIX_LENGTH)
    return (low + high) // 2
