"""Self-cleaning work directories, and atomic file replacement."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from foreword.errors import ForewordError

_NAME_BYTES = 8
WORK_DIRECTORY_GLOB = ".foreword-" + "[0-9a-f]" * 2 * _NAME_BYTES
_LOCK_FILE_NAME = "lock"


@contextmanager
def create_work_directory(parent: Path) -> Iterator[Path]:
    """Yield a private directory in `parent`, and delete it on exit. First delete any left by killed processes."""
    for existing in parent.glob(WORK_DIRECTORY_GLOB):
        with suppress(OSError):  # locked by a live process, or owned by another user
            _remove_if_abandoned(existing)
    directory = parent.resolve() / f".foreword-{secrets.token_hex(_NAME_BYTES)}"
    directory.mkdir(0o700)
    try:
        with FileLock(directory / _LOCK_FILE_NAME):
            yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


def _remove_if_abandoned(directory: Path) -> None:
    """Delete `directory` if its lock is free: the OS releases the lock of a dead process.

    A directory that contains at most the lock file is kept, because its owner may not have acquired the lock yet.
    """
    if not directory.is_symlink() and any(path.name != _LOCK_FILE_NAME for path in directory.iterdir()):
        with FileLock(directory / _LOCK_FILE_NAME, timeout=0):
            pass
        shutil.rmtree(directory)


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file. If the block succeeds, it replaces `path` and inherits its permissions."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise ForewordError(f"Cannot write {path}: it is not a regular file.")
    try:
        with create_work_directory(target.parent) as directory:
            temporary_path = directory / "output"
            temporary_path.touch()
            yield temporary_path
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                _copy_permissions(target, temporary_path)
            _replace_file(temporary_path, target)
    except OSError as error:
        raise ForewordError(f"Cannot write {path}: {error.strerror or error}.") from error


def _copy_permissions(source: Path, destination: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root can change the owner, but any user can set one of their own groups
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
    shutil.copymode(source, destination)


def _replace_file(temporary_path: Path, target: Path) -> None:
    try:
        temporary_path.replace(target)
    except PermissionError as error:
        # Windows cannot replace an open file. Keep the output, which may have taken hours to compute.
        fallback_path = temporary_path.rename(target.with_stem(f"{target.stem}-{secrets.token_hex(2)}"))
        raise ForewordError(
            f"Cannot replace {target}: another program may have it open. The new file is {fallback_path}."
        ) from error
