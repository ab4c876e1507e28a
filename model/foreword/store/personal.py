"""The personal store's file, which several editors share. See docs/personal-store.md."""

import re
import sqlite3
from pathlib import Path

import platformdirs

from foreword.errors import ForewordError

APPLICATION_ID = int.from_bytes(b"FWPS")
FORMAT_VERSION = 3
MAX_CONTEXT_LENGTH = 2
HALF_LIFE_DAYS = 180
PASSAGE = "<passage>"
# How long a save or a command waits for another process's lock. A suggestion never waits.
LOCK_TIMEOUT_SECONDS = 30
# The number of documents that must contain an item before its text is stored, and so suggested.
MIN_NGRAM_DOCUMENT_COUNT = 2
MIN_PASSAGE_DOCUMENT_COUNT = 3
# Keeps the weight of any date finite.
_MAX_WEIGHT_EXPONENT = 500
_CORRUPTION_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
# A corrupt schema or corrupt text has no error code of its own.
_CORRUPTION_MESSAGES = re.compile("no such (?:table|column|index)|(?:not|can't) decode")

type FileIdentity = tuple[int, int]
# Folded tokens in reading order, the last of them a word. Passages are counted in the same way, as n-grams of
# sentences: (PASSAGE, sentence) for one alone, and (PASSAGE, sentence, gap and next sentence) for two.
type Ngram = tuple[str, ...]


class PersonalStoreError(ForewordError):
    pass


class QuarantinedError(PersonalStoreError):
    """The store was corrupt, and its readable rows were moved to a new file. A retry uses that file."""


class BusyError(PersonalStoreError):
    """Another program held the store's lock past the timeout."""


class _ForeignFileError(sqlite3.DatabaseError):
    sqlite_errorcode = sqlite3.SQLITE_NOTADB


def get_default_store_path() -> Path:
    return platformdirs.user_data_path("foreword", appauthor=False) / "personal.db"


def get_file_identity(path: Path) -> FileIdentity | None:
    """Return a value that differs between one file at `path` and the next; None if there is none."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def read_format_version(connection: sqlite3.Connection, path: Path) -> int:
    """Return the format version, or 0 if the schema has not been created yet."""
    query = "select *, (select count(*) from sqlite_master) from pragma_application_id, pragma_user_version"
    application_id, version, table_count = connection.execute(query).fetchone()
    if application_id == APPLICATION_ID and version > FORMAT_VERSION:
        raise PersonalStoreError(f"The personal store {path} is from a newer Foreword. Upgrade Foreword to use it.")
    if table_count and application_id != APPLICATION_ID:
        raise _ForeignFileError("the file is another application's database")
    return int(version) if table_count else 0


def compute_day_weight(day: int) -> float:
    """Return a weight that doubles every half-life, so stored counts need no decay. Readers divide by today's."""
    return float(2 ** min(max(day / HALF_LIFE_DAYS, -_MAX_WEIGHT_EXPONENT), _MAX_WEIGHT_EXPONENT))


def is_corruption(error: Exception) -> bool:
    return _get_error_code(error) in _CORRUPTION_CODES or _CORRUPTION_MESSAGES.search(str(error)) is not None


def is_busy(error: Exception) -> bool:
    return _get_error_code(error) == sqlite3.SQLITE_BUSY


def disable_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Formats 1 and 2 used WAL, which SQLite does not support on network file systems, such as some home directories.

    The mode can change only while no other connection is open, so each connection tries.
    """
    try:
        connection.execute("pragma journal_mode = delete")
    except sqlite3.OperationalError as error:
        if not is_busy(error):
            raise


def _get_error_code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
