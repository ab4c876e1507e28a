"""Reading a model store. The file is untrusted: nothing in it is executed, and corruption raises StoreError."""

import json
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from foreword.errors import ForewordError
from foreword.io.atomic import create_work_directory
from foreword.store.format import APPLICATION_ID, FORMAT_VERSION, MAX_ORDER, StoreMetadata
from foreword.store.pages import DecodedPage, NgramLevel, StoredFollowers, encode_page_key
from foreword.store.vocabulary import decode_vocabulary

_CORRUPTION_ERRORS = (sqlite3.Error, ValueError, KeyError, TypeError, RecursionError)
_TABLES = {"meta", "vocabulary", "pages", "side_tables"}
MAX_CODE_POINT = "\U0010ffff"


class StoreError(ForewordError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"The model {path} {reason}")
        self.path = path


class Store:
    """An open model store. Stores given the same `word_list_cache` share their word list where it is equal.

    If `replaceable` is true, the file can be replaced while the store is open, on Windows too.
    """

    def __init__(
        self, path: Path, word_list_cache: dict[bytes, list[str]] | None = None, replaceable: bool = False
    ) -> None:
        self.path = path
        self.word_list_cache = {} if word_list_cache is None else word_list_cache
        _check_header(path)
        with ExitStack() as stack:
            file = (
                stack.enter_context(_create_temporary_copy(path)) if replaceable and sys.platform == "win32" else path
            )
            self._connection = stack.enter_context(closing(_connect(file)))
            self._resources = stack.pop_all()
        try:
            # The OS caches the file and the predictor caches decoded pages, so SQLite's cache need only fit the keys.
            self._connection.executescript("pragma trusted_schema = off; pragma cache_size = -1024")
            self._check_schema()
            fields = {key: json.loads(value) for key, value in self._connection.execute("select key, value from meta")}
            self.ngram_counts: list[int] = [int(count) for count in fields.pop("ngrams")]
            self.side_tables = frozenset(self._list_side_tables())
            self.metadata = StoreMetadata(**fields)
            if type(self.metadata.order) is not int or not 1 <= self.metadata.order <= MAX_ORDER:
                raise ValueError("its order is out of range")
            columns = dict(self._connection.execute("select name, data from vocabulary"))
            self.vocabulary = decode_vocabulary(columns, self.word_list_cache)
        except _CORRUPTION_ERRORS as error:
            self.close()
            raise self._create_corruption_error(error) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def read_followers(self, context: Sequence[int]) -> StoredFollowers | None:
        """Return the followers of exactly `context` (nearest word first), or None if it is not stored."""
        try:
            query = "select data from pages where key between ? and ? order by key desc limit 1"
            row = self._connection.execute(query, (bytes([len(context)]), encode_page_key(context))).fetchone()
            return (
                DecodedPage(row[0], len(context), len(self.vocabulary.words)).find_followers(context) if row else None
            )
        except _CORRUPTION_ERRORS as error:
            raise self._create_corruption_error(error) from error

    def iterate_levels(self, order: int) -> Iterator[NgramLevel]:
        """Yield the n-grams of `order` (2 or more), one page at a time, in ascending order of context."""
        try:
            query = "select data, counts from pages where key between ? and ? order by key"
            for data, counts in self._connection.execute(query, (bytes([order - 1]), bytes([order]))):
                yield DecodedPage(data, order - 1, len(self.vocabulary.words)).decode_level(counts)
        except _CORRUPTION_ERRORS as error:
            raise self._create_corruption_error(error) from error

    def read_side_entries(self, table: str, prefix: str = "", limit: int = -1) -> dict[str, str]:
        """Return up to `limit` entries of the side table `table` whose keys start with `prefix`, sorted by key."""
        try:
            query = "select key, value from side_tables where name = ? and key between ? and ? order by key limit ?"
            rows = self._connection.execute(query, (table, prefix, prefix + MAX_CODE_POINT, limit))
            return {key: str(value) for key, value in rows}
        except _CORRUPTION_ERRORS as error:
            raise self._create_corruption_error(error) from error

    def _list_side_tables(self) -> Iterator[str]:
        query = "select min(name) from side_tables where name > ?"
        name = ""
        while name := self._connection.execute(query, (name,)).fetchone()[0]:
            yield name

    def _check_schema(self) -> None:
        """Reject views, virtual tables and generated columns, which would execute the file's own SQL."""
        query = "select name from sqlite_master where type = 'table' and rootpage > 0"
        if not _TABLES.issubset(name for (name,) in self._connection.execute(query)):
            raise ValueError("a table is missing")
        for table in _TABLES:
            if self._connection.execute("select 1 from pragma_table_xinfo(?) where hidden", (table,)).fetchone():
                raise ValueError("a table has a generated column")

    def _create_corruption_error(self, error: Exception) -> StoreError:
        return StoreError(self.path, f"is damaged ({error}). Copy or train it again.")


def to_sqlite_uri(path: Path) -> str:
    """Return a `file:` URI for `path`. SQLite expects the server of a UNC path in the URI's path, not as its host."""
    uri = path.resolve().as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


@contextmanager
def _create_temporary_copy(path: Path) -> Iterator[Path]:
    """Yield a temporary copy of `path`, because Windows cannot replace a file that SQLite has open."""
    try:
        with create_work_directory(Path(tempfile.gettempdir())) as directory:
            yield shutil.copyfile(path, directory / "store")
    except OSError as error:
        raise StoreError(path, f"cannot be copied to the temporary directory ({error.strerror}).") from error


def _connect(path: Path) -> sqlite3.Connection:
    # A store is never modified in place, so SQLite can skip locking.
    try:
        return sqlite3.connect(f"{to_sqlite_uri(path)}?immutable=1", uri=True, check_same_thread=False)
    except sqlite3.Error as error:
        raise StoreError(path, f"cannot be opened ({error}). Copy or train it again.") from error


def _check_header(path: Path) -> None:
    """Validate the 100-byte header. SQLite's own errors do not distinguish a foreign file from a truncated one."""
    try:
        if path.exists() and not path.is_file():
            raise StoreError(path, "is not a file. Name a store made by `foreword train` or `foreword import`.")
        with path.open("rb") as file:
            header = file.read(100)
    except FileNotFoundError:
        raise StoreError(path, "does not exist. Check the path, or make it with `foreword train`.") from None
    except (OSError, ValueError) as error:
        raise StoreError(path, f"cannot be read ({error}).") from error
    page_size, page_count, version, application_id = (
        int.from_bytes(header[start:stop]) for start, stop in [(16, 18), (28, 32), (60, 64), (68, 72)]
    )
    if not header.startswith(b"SQLite format 3\0") or (len(header) == 100 and application_id != APPLICATION_ID):
        raise StoreError(
            path, "is not a Foreword store. Make one with `foreword train`, or `foreword import` for ARPA."
        )
    if version > FORMAT_VERSION:
        raise StoreError(path, f"has format {version}, and this Foreword reads {FORMAT_VERSION}. Upgrade Foreword.")
    if path.stat().st_size < max(page_size * page_count, 100):
        raise StoreError(path, "is cut off. Copy or train it again.")
