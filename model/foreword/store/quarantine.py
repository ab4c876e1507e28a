"""Replacing a damaged personal store with the rows that are still readable. The damaged file is kept."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from foreword.io.atomic import create_work_directory
from foreword.store.personal import (
    FileIdentity,
    PersonalStoreError,
    QuarantinedError,
    get_file_identity,
)
from foreword.store.release import retry_until_released
from foreword.store.salvage import salvage_store

_COMPANION_SUFFIXES = ("-wal", "-shm", "-journal")


def list_quarantined_copies(path: Path) -> list[Path]:
    """Return the damaged files that the store at `path` has replaced, without their journals."""
    files = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
    copies = (file for file in files if file.name.startswith(f"{path.name}.damaged-"))
    return [copy for copy in copies if not copy.name.endswith(_COMPANION_SUFFIXES)]


def delete_quarantined_copies(path: Path) -> list[Path]:
    copies = list_quarantined_copies(path)
    try:
        for copy in copies:
            for suffix in (*_COMPANION_SUFFIXES, ""):
                Path(f"{copy}{suffix}").unlink(missing_ok=True)
    except OSError as error:
        raise PersonalStoreError(f"Cannot remove {error.filename}: {error.strerror}.") from error
    return copies


def quarantine_store(path: Path, file_identity: FileIdentity | None, cause: Exception) -> QuarantinedError:
    """Replace the file with `file_identity`, and return the error to report to the user."""
    summary = f"The personal store {path} was damaged ({cause})."
    copy = path.with_name(f"{path.name}.damaged-{time.strftime('%Y%m%d')}-{secrets.token_hex(2)}")
    with FileLock(f"{path}.lock", mode=0o600), create_work_directory(path.parent) as directory:
        if get_file_identity(path) != file_identity:
            return QuarantinedError(f"{summary} Another editor has replaced it.")
        salvaged = directory / path.name
        salvaged.touch(0o600)
        row_count = salvage_store(path, salvaged)

        def rename_files() -> None:
            for suffix in (*_COMPANION_SUFFIXES, ""):
                with suppress(FileNotFoundError):
                    Path(f"{path}{suffix}").replace(f"{copy}{suffix}")

        retry_until_released(path, rename_files)
        if not row_count:
            return QuarantinedError(f"{summary} It is kept as {copy.name}, and learning starts from an empty store.")
        salvaged.replace(path)
    return QuarantinedError(f"{summary} It is kept as {copy.name}, and what was readable is in a new store.")
