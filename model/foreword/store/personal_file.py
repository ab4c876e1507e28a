"""Opening the personal store to change it: creating the file, or upgrading it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path

from foreword.store.personal import (
    FORMAT_VERSION,
    LOCK_TIMEOUT_SECONDS,
    BusyError,
    PersonalStoreError,
    disable_write_ahead_log,
    get_file_identity,
    is_busy,
    is_corruption,
    read_format_version,
)
from foreword.store.personal_access import Secrets, begin_transaction
from foreword.store.personal_eraser import vacuum_if_needed
from foreword.store.personal_migration import migrate_store
from foreword.store.personal_schema import create_schema
from foreword.store.personal_writer import PersonalWriter
from foreword.store.quarantine import quarantine_store

# SQLite locks readers out once dirty pages overflow the cache, and a large import dirties every page.
_CACHE_KILOBYTES = 150_000


@contextmanager
def open_writer(path: Path, today: date | None = None) -> Iterator[PersonalWriter]:
    """Open the store, creating or upgrading it if necessary. Every failure raises PersonalStoreError."""
    try:
        _create_private_file(path)
        connection = sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None)
        file_identity = get_file_identity(path)
        try:
            with closing(connection):
                yield _prepare_writer(connection, path, today or date.today())
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if is_corruption(error):
                raise quarantine_store(path, file_identity, error) from error
            raise
    except (OSError, sqlite3.Error) as error:
        error_type = BusyError if is_busy(error) else PersonalStoreError
        raise error_type(f"Cannot write the personal store {path}: {error}.") from error


def _create_private_file(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Opening and closing a file that exists would drop the locks that this process holds on it.
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    if path.stat().st_mode & 0o077:
        path.chmod(path.stat().st_mode & 0o700)


def _prepare_writer(connection: sqlite3.Connection, path: Path, today: date) -> PersonalWriter:
    connection.executescript(
        f"pragma secure_delete = on; pragma temp_store = memory; pragma cache_size = -{_CACHE_KILOBYTES}"
    )
    is_current = read_format_version(connection, path) == FORMAT_VERSION
    disable_write_ahead_log(connection)
    secrets = Secrets()
    if not is_current:
        with begin_transaction(connection):
            # Another editor may have created or upgraded the store since the check above.
            if not (version := read_format_version(connection, path)):
                create_schema(connection, today)
            elif version < FORMAT_VERSION:
                migrate_store(connection, version, secrets, today)
    writer = PersonalWriter(connection, secrets, today)
    vacuum_if_needed(writer)
    return writer
