"""The context of every write to the personal store: the connection, the transaction, the secrets and the date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property

from foreword.store.batched_queries import query_in_batches
from foreword.store.credentials import load_keys, load_pepper
from foreword.store.digests import Digests, compute_keyed_hash
from foreword.store.ngram_arrays import DocumentNgrams
from foreword.store.ngram_batch import NgramBatch
from foreword.store.ngram_counts import NgramCountTable
from foreword.store.ngram_hasher import HashKey


@contextmanager
def begin_transaction(connection: sqlite3.Connection) -> Iterator[None]:
    # A deferred transaction would fail instead of waiting while another editor is writing.
    connection.execute("begin immediate")
    with connection:
        yield


class Secrets:
    """Load these before a transaction begins, since the credential store may be slow."""

    def __init__(self) -> None:
        pepper = load_pepper(create=True)
        assert pepper is not None
        self.pepper, self.keys = pepper, load_keys()


class StoreAccess:
    def __init__(self, connection: sqlite3.Connection, secrets: Secrets, today: date) -> None:
        self.connection, self._secrets, self.today = connection, secrets, today
        if not (row := connection.execute("select salt, epoch, revision from metadata").fetchone()):
            raise sqlite3.DatabaseError("could not decode the store's metadata")
        salt, epoch, self.revision = row
        self.digests = Digests(salt, secrets.pepper)
        self._epoch = date.fromisoformat(epoch)

    @contextmanager
    def write_transaction(self) -> Iterator[None]:
        """Run the block in one transaction, under a new revision. A nested call joins the open transaction."""
        if self.connection.in_transaction:
            yield
            return
        with begin_transaction(self.connection):
            ((self.revision,),) = self.connection.execute(
                "update metadata set revision = revision + 1 returning revision"
            ).fetchall()
            self.erase_forgotten_salts()
            yield

    @cached_property
    def keys(self) -> list[HashKey]:
        """The keys that are available, the preferred one first. Reading this registers a new one."""
        keys = []
        for key in self._secrets.keys:
            fingerprint = compute_keyed_hash(self._secrets.pepper, key)
            query = "select id from hash_keys where fingerprint = ?"
            if not (row := self.connection.execute(query, (fingerprint,)).fetchone()):
                self.connection.execute("insert or ignore into hash_keys values (null, ?, 0)", (fingerprint,))
                row = self.connection.execute(query, (fingerprint,)).fetchone()
            keys.append(HashKey(row[0], key))
        return keys

    @property
    def ngram_counts(self) -> NgramCountTable:
        return NgramCountTable(self.connection, self.revision)

    def count_days(self, day: date | None = None) -> int:
        """Return the days from the store's epoch to `day` (default: today, but never before the epoch)."""
        return ((day or max(self.today, self._epoch)) - self._epoch).days

    def create_batch(self, documents: Sequence[DocumentNgrams]) -> NgramBatch:
        return NgramBatch(self.connection, self.digests, self.keys, documents)

    def erase_forgotten_salts(self) -> None:
        """Delete the salts of forgotten words under each key, including one that was unavailable at the time."""
        query = """select digest, revision from forgotten_words
        where revision > (select last_erased_revision from hash_keys where id = ?)"""
        for key in self.keys:
            if rows := self.connection.execute(query, (key.id,)).fetchall():
                digests, revisions = zip(*rows, strict=True)
                statement = "delete from word_salts where word_hash in ({})"
                query_in_batches(self.connection, statement, key.hash_words(digests))
                statement = "update hash_keys set last_erased_revision = ? where id = ?"
                self.connection.execute(statement, (max(revisions), key.id))
