"""Inspecting the personal store's file."""

import sqlite3
from contextlib import closing

from foreword.store.credentials import get_secrets_directory
from foreword.store.digests import Digests
from foreword.store.ngram_arrays import DocumentNgrams
from foreword.store.ngram_batch import NgramBatch
from foreword.store.ngram_hasher import HashKey

ENTRY_LENGTH = 9


class StoreFile:
    """The personal store, as another program that has its key file sees it."""

    def __init__(self, path):
        self.path = path

    def query_rows(self, query, *values):
        if not self.path.exists():
            return []
        with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as connection:
            is_created = connection.execute("pragma user_version").fetchone()[0]
            return connection.execute(query, values).fetchall() if is_created else []

    @property
    def secrets_directory(self):
        """An editor under test has its own home directory."""
        default = get_secrets_directory()
        editor_directory = self.path.parents[2] / "state" / default.name
        return editor_directory if editor_directory.exists() else default

    @property
    def occurrences(self):
        """The bucket and the bytes of each entry."""
        rows = self.query_rows("select bucket, entries from occurrences")
        return sorted(
            (bucket, entries[start : start + ENTRY_LENGTH])
            for bucket, entries in rows
            for start in range(0, len(entries), ENTRY_LENGTH)
        )

    def count_ngrams(self, ngrams, key=None, pepper=None):
        """Return how many documents have each of `ngrams`, by their hashes."""
        if not self.query_rows("select 1"):
            return dict.fromkeys(ngrams, 0)
        key = HashKey(0, key or (self.secrets_directory / "key").read_bytes())
        digests, document = self._create_digests(pepper), DocumentNgrams.from_forms(dict.fromkeys(ngrams))
        with closing(sqlite3.connect(self.path, timeout=60)) as connection:
            connection.execute("begin")
            batch = NgramBatch(connection, digests, [key], [document])
        found = batch.decode_items(batch.stored.items)
        return {ngram: found.count(ngram) for ngram in ngrams}

    def count_documents(self, phrase):
        """Return how many documents contain the case-folded `phrase`."""
        (count,) = self.count_ngrams([tuple(phrase.split())]).values()
        return count

    def find_stored_words(self, words):
        words = words.split() if isinstance(words, str) else words
        return {word for (word,), count in self.count_ngrams([(word,) for word in words]).items() if count}

    def contains_text(self, text):
        """Return whether `text` occurs in the bytes of any file in the store's directory."""
        return any(text.lower().encode() in path.read_bytes().lower() for path in self.path.parent.glob("*"))

    def get_salt(self, word):
        """Return the salt on which every hash with `word` depends, or None."""
        if not self.query_rows("select 1"):
            return None
        key = HashKey(0, (self.secrets_directory / "key").read_bytes())
        (word_hash,) = key.hash_words([self._create_digests().compute_word_digest(word)])
        return next(
            (salt for (salt,) in self.query_rows("select salt from word_salts where word_hash = ?", word_hash)), None
        )

    def has_trace_of(self, word):
        """Return whether `word` is stored as text or as a hash."""
        return self.contains_text(word) or self.get_salt(word) is not None

    def _create_digests(self, pepper=None):
        ((salt,),) = self.query_rows("select salt from metadata")
        return Digests(salt, pepper or (self.secrets_directory / "pepper").read_bytes())
