"""Reading the personal store between keystrokes. It waits neither for a writer nor for the key."""

import os
import sqlite3
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from foreword.store.credentials import load_pepper
from foreword.store.digests import Digests
from foreword.store.file_changes import FileChangeDetector
from foreword.store.forgotten_words import ForgottenWords
from foreword.store.personal import (
    FORMAT_VERSION,
    MIN_PASSAGE_DOCUMENT_COUNT,
    PASSAGE,
    FileIdentity,
    PersonalStoreError,
    compute_day_weight,
    disable_write_ahead_log,
    is_busy,
    is_corruption,
    read_format_version,
)
from foreword.store.reader import to_sqlite_uri
from foreword.store.release import release_on_request

type StoreVersion = tuple[FileIdentity | None, int, int]

# Until a writer has upgraded a store, or if none can, these views emulate the tables of format 3.
_OLD_FORMAT_VIEWS = """with
ngram_counts as (select context, word, form, count, {documents} as document_count, revision from habits),
metadata as (select revision, last_removal as last_removal_revision, faded_on as epoch from state),
keys_saved (day, key_count) as ({savings}) """
_QUERY_PREFIXES = {
    1: _OLD_FORMAT_VIEWS.format(documents="count", savings="select 0, 0 where false"),
    2: _OLD_FORMAT_VIEWS.format(documents="documents", savings="select * from savings"),
    FORMAT_VERSION: "",
}
# The cap makes a document count at most once, even if a wrong clock dated it in the future.
_DECAYED_COUNT = "min(count / ?1, document_count)"


class WordChanges(NamedTuple):
    """Words written in two documents or more, each with its written form and its count."""

    words: list[tuple[str, float]]
    is_complete: bool  # whether `words` has all words, not only the changed ones


class PassageLink(NamedTuple):
    """A passage sentence that follows `previous` and `gap`. If `previous` is empty, the sentence in any position."""

    previous: str
    gap: str
    sentence: str
    document_count: float


class PersonalReader:
    """A failed query returns no rows and calls `on_error`, unless the store is locked and `timeout` is zero."""

    def __init__(self, path: Path, on_error: Callable[[PersonalStoreError], None], timeout: float = 0) -> None:
        self._path, self._on_error, self._timeout = path, on_error, timeout
        self._connection: sqlite3.Connection | None = None
        self._file_identity: FileIdentity | None = None
        self._version: StoreVersion = (None, 0, 0)
        self._change_detector = FileChangeDetector(path)
        self._format_version = 0
        self._journal_mode = ""
        self._failure_count = 0  # a failed query changes the version, so that its caller retries
        self._revision = -1
        self._current_day_weight: float | None = None
        self._lock = threading.RLock()  # another thread calls `_release_file`
        self._closed = threading.Event()

    def close(self) -> None:
        self._disconnect()
        self._format_version, self._revision = 0, -1
        self._current_day_weight = None

    def poll_version(self) -> StoreVersion:
        """Return a value that differs from the last one whenever the store may have changed. Call it before a query."""
        with self._lock:
            if not self._change_detector.has_changed():
                return self._version
            if (file_identity := self._change_detector.file_identity) != self._file_identity:
                self.close()
                self._file_identity, self._version = file_identity, (None, 0, 0)
                self._connection = self._connect() if file_identity else None
                if self._connection and sys.platform == "win32":
                    self._closed = threading.Event()
                    release_on_request(self._path, self._release_file, self._closed)
            if not file_identity or self._run_guarded(self._update_version):
                self._change_detector.confirm_status()
            return self._version

    def read_changed_words(self) -> WordChanges:
        """Return the words that have changed since the last call, or all words after a removal."""
        state = self._query_rows("select revision, last_removal_revision from metadata")
        revision, last_removal_revision = state[0] if state else (-1, 0)
        min_revision = self._revision if last_removal_revision <= self._revision else -1
        self._revision = revision
        if min_revision < 0:
            self._current_day_weight = None
        # Without the hint, SQLite would read every word by the primary key.
        hint = "indexed by words_by_revision" if self._format_version == FORMAT_VERSION else ""
        return WordChanges(
            self._query_counts(f"{hint} where context = '' and revision > ?", min_revision), min_revision < 0
        )

    def read_followers(self, context: str, limit: int) -> list[tuple[str, float]]:
        """Return up to `limit` words that follow `context`, as (written form, count), most frequent first.

        Words in more than two documents take priority. They have a partial index, and if they reach `limit`, SQLite
        skips the second half of the union, which reads all of the context's rows.
        """
        # With a bare parameter as the context or the limit, SQLite would plan the query again at every call.
        half = f"""select * from (select coalesce(form, word), {_DECAYED_COUNT} from ngram_counts
        where context = ?2 || '' and document_count {{}} order by ngram_counts.count desc limit {limit})"""
        query = f"{half.format('> 2')} union all {half.format('<= 2')} limit {limit}"
        return sorted(self._query_rows(query, self._get_divisor(), context), key=itemgetter(1), reverse=True)

    def read_links(self, limit: int) -> list[PassageLink]:
        """Return the `limit` most frequent links. Decay ranks an old passage lower, but does not remove it."""
        query = f"""select context, word, {_DECAYED_COUNT} from ngram_counts where context between ? and ?
        order by 3 desc limit ?"""
        links = []
        for context, text, count in self._query_rows(query, self._get_divisor(), PASSAGE, f"{PASSAGE}!", limit):
            sentence = text.lstrip()
            gap = text.removesuffix(sentence)
            links.append(
                PassageLink(context[len(PASSAGE) + 1 :], gap, sentence, max(count, MIN_PASSAGE_DOCUMENT_COUNT))
            )
        return links

    def read_keys_saved(self) -> dict[date, int]:
        return {
            date.fromisoformat(day): count for day, count in self._query_rows("select day, key_count from keys_saved")
        }

    def read_suppressed_words(self) -> ForgottenWords:
        """Return the forgotten words that have not been in two documents since."""
        query = "select digest, monotonic_time from forgotten_words where is_suppressed"
        if self._format_version < FORMAT_VERSION or not (times := dict(self._query_rows(query))):
            return ForgottenWords()
        salts = self._query_rows("select salt from metadata")
        pepper = self._run_guarded(lambda _: load_pepper(create=False))
        return ForgottenWords(Digests(salts[0][0], pepper) if salts and pepper else None, times)

    def _query_counts(self, source: str, *values: str | int) -> list[tuple[str, float]]:
        query = f"select coalesce(form, word), {_DECAYED_COUNT} from ngram_counts {source}"
        return self._query_rows(query, self._get_divisor(), *values)

    def _get_divisor(self) -> float:
        """Return today's weight. It is fixed until all words are reloaded, so that counts stay comparable."""
        if self._current_day_weight is None:
            for (days,) in self._query_rows("select julianday(?) - julianday(epoch) from metadata", str(date.today())):
                self._current_day_weight = compute_day_weight(max(days or 0, 0))
        return self._current_day_weight or 1

    def _connect(self) -> sqlite3.Connection | None:
        # A write-ahead log needs files beside the store, which a read-only disk does not allow.
        options = "mode=rw" if os.access(self._path.parent, os.W_OK) else "immutable=1"
        try:
            return sqlite3.connect(
                f"{to_sqlite_uri(self._path)}?{options}", timeout=self._timeout, uri=True, check_same_thread=False
            )
        except sqlite3.Error as error:
            self._report_failure(error)
            return None

    def _disconnect(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self._change_detector.reset()
            self._closed.set()

    def _release_file(self) -> None:
        """Close the file so that it can be quarantined. The next `poll_version` reopens the path."""
        with self._lock:
            self._disconnect()
            self._file_identity = None

    def _update_version(self, connection: sqlite3.Connection) -> bool:
        """Return whether every commit modifies the store's file, which is false with a write-ahead log."""
        ((data_version,),) = connection.execute("pragma data_version")
        if (version := (self._file_identity, data_version, self._failure_count)) != self._version:
            self._format_version = read_format_version(connection, self._path)
            if self._format_version == FORMAT_VERSION:
                with suppress(sqlite3.OperationalError):  # the disk is read-only or full
                    disable_write_ahead_log(connection)
            ((self._journal_mode,),) = connection.execute("pragma journal_mode")
            self._version = version
        return self._journal_mode != "wal"

    def _query_rows(self, query: str, *values: str | float) -> list[Any]:
        if not self._format_version:
            return []
        query = _QUERY_PREFIXES[self._format_version] + query
        rows = self._run_guarded(lambda connection: connection.execute(query, values).fetchall())
        if rows is None:
            self._failure_count, self._revision = self._failure_count + 1, -1
            self._change_detector.reset()
        return rows or []

    def _run_guarded[Result](self, action: Callable[[sqlite3.Connection], Result]) -> Result | None:
        with self._lock:
            try:
                return action(self._connection) if self._connection else None
            except (sqlite3.Error, UnicodeDecodeError, OSError) as error:
                if is_corruption(error) and not self._has_format_changed():
                    self._quarantine_store(error)
                elif not is_corruption(error) and (self._timeout or not is_busy(error)):
                    self._report_failure(error)
            except PersonalStoreError as error:
                self.close()
                self._on_error(error)
            return None

    def _has_format_changed(self) -> bool:
        """A table is also missing if another editor has upgraded the store since `poll_version`."""
        assert self._connection
        try:
            ((version,),) = self._connection.execute("pragma user_version")
        except sqlite3.Error as error:
            return is_busy(error)
        return bool(self._format_version) and version != self._format_version

    def _quarantine_store(self, cause: Exception) -> None:
        # It takes 25 ms to import, which the first suggestion should not wait for.
        from foreword.store.quarantine import quarantine_store

        self.close()
        try:
            error = quarantine_store(self._path, self._file_identity, cause)
        except (OSError, sqlite3.Error) as failure:
            self._report_failure(failure)
        else:
            # The file system may reuse the old file's identity.
            self._file_identity, self._version = None, (None, 0, 0)
            self._on_error(error)

    def _report_failure(self, error: Exception) -> None:
        self._on_error(PersonalStoreError(f"Cannot read the personal store {self._path}: {error}."))


def read_forget_times(path: Path, timeout: float) -> list[float]:
    """Return the `time.monotonic()` of each forget command, on the computer and since the boot that ran it."""
    return [time for (time,) in _try_query(path, "select distinct monotonic_time from forgotten_words", timeout)]


def needs_upgrade(path: Path) -> bool:
    """Return whether the store has an earlier format, or may still hold bytes of one or of a forgotten word."""
    is_old = _try_query(path, "pragma user_version") in ([(version,)] for version in range(1, FORMAT_VERSION))
    return is_old or _try_query(path, "select needs_vacuum from metadata") == [(1,)]


def _try_query(path: Path, query: str, timeout: float = 0.1) -> list[Any]:
    """Return the rows of `query`, or none after an error, which the store's next reader or writer reports."""
    try:
        with closing(sqlite3.connect(f"{to_sqlite_uri(path)}?mode=rw", timeout=timeout, uri=True)) as connection:
            return connection.execute(query).fetchall()
    except sqlite3.Error, UnicodeDecodeError:
        return []
