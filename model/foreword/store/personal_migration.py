"""Upgrading personal store formats 1 and 2. The caller holds one transaction, so a kill loses nothing."""

import sqlite3
from collections import defaultdict
from datetime import date
from functools import cache, reduce
from itertools import batched

import numpy as np

from foreword.store.batch_recorder import register_save
from foreword.store.digests import TEXT_HASH_LENGTH, WORD_HASH_LENGTH, compute_keyed_hash
from foreword.store.ngram_arrays import ID_BITS
from foreword.store.ngram_hasher import Hashes, NgramHasher
from foreword.store.occurrences import Occurrences, OccurrenceTable
from foreword.store.personal import Ngram
from foreword.store.personal_access import Secrets
from foreword.store.personal_schema import create_schema
from foreword.store.personal_writer import PersonalWriter

_ROWS_PER_BATCH = 500_000


def migrate_store(connection: sqlite3.Connection, version: int, secrets: Secrets, today: date) -> None:
    (_migrate_format_1 if version == 1 else _migrate_format_2)(connection, secrets, today)
    connection.execute("update metadata set needs_vacuum = true")
    # A server that is still running from before the upgrade queries these two names. It treats "no such table" as
    # corruption, and would quarantine the store. It ignores the error that these views raise.
    for name in ("habits", "state"):
        connection.execute(f"create view {name} as select requires_format_3()")


def _migrate_format_1(connection: sqlite3.Connection, secrets: Secrets, today: date) -> None:
    """Format 1 stores plain text. It does not record what was imported, so everything counts as typed."""
    saves: dict[tuple[str, str], dict[Ngram, str | None]] = defaultdict(dict)
    for context, word, document, day, form in connection.execute("select * from sightings"):
        saves[day, document][*context.split(), word] = form
    ((revision,),) = connection.execute("select coalesce(max(revision), 0) from state")
    for table in ("sightings", "habits", "state"):
        connection.execute(f"drop table {table}")
    create_schema(connection, today, revision=revision)
    writer = PersonalWriter(connection, secrets, today)
    for (day, document), forms in sorted(saves.items()):
        writer.record_ngrams(document, forms, day=date.fromisoformat(day))


def _migrate_format_2(connection: sqlite3.Connection, secrets: Secrets, today: date) -> None:
    """The `forgotten` table is dropped, because it applied only to documents that were open at the time."""
    state = connection.execute("select revision, faded_on, salt from state").fetchone()
    revision, epoch, salt = state or (0, str(today), None)
    connection.execute("alter table documents rename to old_documents")
    connection.execute("drop index words_by_revision")
    create_schema(connection, date.fromisoformat(epoch), salt, revision)
    writer = PersonalWriter(connection, secrets, today)
    key = writer.keys[0].key
    connection.create_function("apply_key", 1, lambda text_hash: text_hash and compute_keyed_hash(text_hash, key))
    for statement in (
        """insert into documents select id, name, apply_key(contents), typed, day, sightings, shingles
        from old_documents""",
        """insert into ngram_counts select context, word, form, count, documents, capitals, revision from habits
        order by context, word""",
        "insert into keys_saved select day, keys from savings",
    ):
        connection.execute(statement)
    get_save_id = cache(lambda document_id, day: register_save(writer, document_id, day))
    cursor = connection.execute("select key, document, day, capitals from sightings")
    while rows := cursor.fetchmany(_ROWS_PER_BATCH):
        old_keys, document_ids, days, votes = zip(*rows, strict=True)
        save_ids = np.fromiter(map(get_save_id, document_ids, days, strict=True), np.int32)
        occurrences = Occurrences(_convert_keys(writer, old_keys), save_ids, np.array(votes, np.int8))
        OccurrenceTable(connection).add_occurrences(occurrences)
    for table in ("sightings", "habits", "old_documents", "forgotten", "savings", "state"):
        connection.execute(f"drop table {table}")


def _convert_keys(writer: PersonalWriter, old_keys: tuple[bytes, ...]) -> Hashes:
    """Convert format 2 keys: the concatenated word hashes, preceded by the text hash for a passage."""
    word_indexes: dict[bytes, int] = {}

    def index_words(word_hashes: bytes) -> list[int]:
        parts = map(bytes, batched(word_hashes, WORD_HASH_LENGTH, strict=True))
        return [word_indexes.setdefault(part, len(word_indexes)) for part in parts]

    is_passage = np.array([len(key) % WORD_HASH_LENGTH > 0 for key in old_keys])
    passages = [key for key in old_keys if len(key) % WORD_HASH_LENGTH]
    # A word's token id is its index plus one, since NO_TOKEN is 0.
    codes = [
        reduce(lambda code, index: code << ID_BITS | index + 1, index_words(key), 0)
        for key in old_keys
        if not len(key) % WORD_HASH_LENGTH
    ]
    term_indexes = index_words(b"".join(key[TEXT_HASH_LENGTH:] for key in passages))
    term_counts = [(len(key) - TEXT_HASH_LENGTH) // WORD_HASH_LENGTH for key in passages]
    text_hashes = b"".join(key[:TEXT_HASH_LENGTH] for key in passages)
    hasher = NgramHasher(
        writer.connection, writer.keys[0], list(map(writer.digests.compute_digest_from_hash, word_indexes))
    )
    hasher.store_salts()
    hashes = np.empty(len(old_keys), np.uint64)
    hashes[~is_passage] = hasher.hash_ngrams(np.array(codes, np.int64), np.arange(-1, len(word_indexes)))
    hashes[is_passage] = hasher.hash_passages(text_hashes, term_indexes, term_counts)
    return hashes
