"""Writing a model store."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import sqlite_utils

from foreword.errors import ForewordError
from foreword.io.atomic import write_atomically
from foreword.store.format import APPLICATION_ID, FORMAT_VERSION, StoreMetadata
from foreword.store.pages import Page
from foreword.store.vocabulary import StoreVocabulary, encode_vocabulary


def write_store(
    path: Path,
    metadata: StoreMetadata,
    vocabulary: StoreVocabulary,
    pages: Iterable[Page],
    side_tables: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """Write a store to `path` atomically. `pages` may be in any order."""
    try:
        with write_atomically(path) as temporary_path, closing(sqlite3.connect(temporary_path)) as connection:
            database = sqlite_utils.Database(connection, execute_plugins=False)
            _create_tables(database)
            with connection:
                ngram_counts = [len(vocabulary.words)] + [0] * (metadata.order - 1)
                for page in pages:
                    ngram_counts[page.key[0]] += page.ngram_count
                    connection.execute("insert into pages values (?, ?, ?)", (page.key, page.data, page.counts))
                fields = asdict(metadata) | {"ngrams": ngram_counts}
                connection.executemany(
                    "insert into meta values (?, ?)", [(key, json.dumps(value)) for key, value in fields.items()]
                )
                connection.executemany("insert into vocabulary values (?, ?)", encode_vocabulary(vocabulary).items())
                for name, entries in (side_tables or {}).items():
                    rows = ((name, key, value) for key, value in sorted(entries.items()))
                    connection.executemany("insert into side_tables values (?, ?, ?)", rows)
    except sqlite3.Error as error:
        raise ForewordError(f"Cannot write {path}: {error}.") from error


def _create_tables(database: sqlite_utils.Database) -> None:
    # Rows of 1 KB would waste an eighth of a default-size page. A partial file is discarded, so it needs no journal.
    database.executescript(
        f"""pragma page_size = 16384; pragma journal_mode = off; pragma synchronous = off;
        pragma application_id = {APPLICATION_ID}; pragma user_version = {FORMAT_VERSION};
        create table side_tables (name text, key text, value text, primary key (name, key)) without rowid;"""
    )
    database.table("meta").create({"key": str, "value": str}, pk="key")
    database.table("vocabulary").create({"name": str, "data": bytes}, pk="name")
    database.table("pages").create({"key": bytes, "data": bytes, "counts": bytes}, pk="key")
