"""The tables of personal store format 3. docs/personal-store.md explains each column."""

import secrets
import sqlite3
from datetime import date

from foreword.store.occurrences import MAX_SAVE_ID
from foreword.store.personal import APPLICATION_ID, FORMAT_VERSION

_SALT_LENGTH = 16
_STATEMENTS = (
    f"pragma application_id = {APPLICATION_ID}",
    f"pragma user_version = {FORMAT_VERSION}",
    """create table metadata (id integer primary key, revision integer, last_removal_revision integer, epoch text,
    salt blob, needs_vacuum integer)""",
    "create table hash_keys (id integer primary key, fingerprint blob unique, last_erased_revision integer)",
    """create table documents (id integer primary key, name blob unique, content_hash blob, is_typed integer default 0,
    day integer, occurrence_count integer default 0, shingle_count integer default 0)""",
    "create index documents_by_content_hash on documents (content_hash)",
    f"""create table saves (id integer primary key autoincrement check (id <= {MAX_SAVE_ID}), document_id integer,
    key_id integer, day integer, unique (document_id, key_id, day))""",
    "create table word_salts (word_hash integer primary key, salt integer)",
    "create table occurrences (bucket integer primary key, entries blob)",
    """create table ngram_counts (context text, word text, form text, count real, document_count integer,
    capital_votes integer, revision integer, primary key (context, word)) without rowid""",
    # Most n-grams are in two documents only. Leaving them out makes this index a third of the size.
    "create index frequent_ngrams on ngram_counts (context, count) where document_count > 2",
    "create index words_by_revision on ngram_counts (revision) where context = ''",
    """create table forgotten_words (digest integer primary key, revision integer, monotonic_time real,
    is_suppressed integer)""",
    "create table keys_saved (day text primary key, key_count integer) without rowid",
)


def create_schema(connection: sqlite3.Connection, epoch: date, salt: bytes | None = None, revision: int = 0) -> None:
    for statement in _STATEMENTS:
        connection.execute(statement)
    row = revision + 1, revision + 1, str(epoch), salt or secrets.token_bytes(_SALT_LENGTH)
    connection.execute("insert into metadata values (1, ?, ?, ?, ?, false)", row)
