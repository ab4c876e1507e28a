"""Discovery and decompression of corpus files: in directories, in archives and on standard input."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

from foreword.errors import ForewordError
from foreword.io.atomic import WORK_DIRECTORY_GLOB
from foreword.io.read_log import ReadLog
from foreword.io.walker import AcceptAll, DirectoryWalker, SkipReason, is_hidden

STANDARD_INPUT = Path("-")
CHUNK_BYTES = 1 << 18

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SHORT_SUFFIXES = {".tgz": ".tar.gz", ".tbz2": ".tar.bz2", ".txz": ".tar.xz"}
ARCHIVE_SUFFIXES = (".tar", ".zip")
# zipfile raises RuntimeError for a password or an unknown compression, and ValueError for a damaged directory.
_READ_ERRORS = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)


class DiscoveredFile(NamedTuple):
    """A file that was found in a directory, as opposed to passed explicitly by the user."""

    path: Path


@dataclass(frozen=True)
class InputFile:
    """An open file. `open_files` closes it when the next file is requested."""

    path: Path  # the path of the file, or of the archive that contains it
    name: str
    stream: IO[bytes]  # decompressed
    suffix: str = ""  # lowercase, excluding any compression suffix
    is_explicit: bool = True  # False if discovered in a directory or an archive

    def read_chunks(self) -> Iterator[bytes]:
        with translate_read_errors(self.name):
            yield from iter(partial(self.stream.read, CHUNK_BYTES), b"")


def open_files(paths: Iterable[Path | DiscoveredFile], log: ReadLog) -> Iterator[InputFile]:
    """Yield each file in `paths`, expanding directories and archives. A missing path raises before any is read."""
    for path, is_explicit in list_files(paths, log):
        with open_file(path) as file:
            if file.suffix in ARCHIVE_SUFFIXES:
                yield from _open_members(file, log)
            else:
                yield replace(file, is_explicit=is_explicit)


def list_files(paths: Iterable[Path | DiscoveredFile], log: ReadLog) -> list[tuple[Path, bool]]:
    """Return `(path, is_explicit)` for each file in `paths`, expanding directories."""
    return [
        (file, file == path)
        for path in paths
        for file in ([path.path] if isinstance(path, DiscoveredFile) else find_files(path, log))
    ]


@contextmanager
def open_file(path: Path) -> Iterator[InputFile]:
    if path == STANDARD_INPUT:
        yield InputFile(path, "standard input", sys.stdin.buffer)
        return
    with translate_read_errors(str(path)):
        stream = path.open("rb")
    with stream:
        yield _open_decompressed(path, str(path), stream)


def find_files(path: Path, log: ReadLog) -> Iterator[Path]:
    with translate_read_errors(str(path)):
        if path != STANDARD_INPUT:
            path.stat()
        if path == STANDARD_INPUT or not path.is_dir():
            yield path
            return
        for listing in DirectoryWalker(partial(_log_skipped, log)).walk_tree(str(path), AcceptAll()):
            yield from map(Path, listing.files)


def _log_skipped(log: ReadLog, path: str, reason: str) -> None:
    if not fnmatch(Path(path).name, WORK_DIRECTORY_GLOB):
        log.record_skip(Path(path), reason)


def _open_members(archive: InputFile, log: ReadLog) -> Iterator[InputFile]:
    with translate_read_errors(archive.name):
        for member, open_member in (_iter_zip_members if archive.suffix == ".zip" else _iter_tar_members)(
            archive.stream
        ):
            name = f"{archive.name}/{member}"
            if any(map(is_hidden, PurePosixPath(member).parts)):
                log.record_skip(name, SkipReason.HIDDEN)
            elif (stream := open_member()) is None:
                log.record_skip(name, SkipReason.SPECIAL_FILE)
            else:
                with stream:
                    yield replace(_open_decompressed(archive.path, name, stream), is_explicit=False)


type _Member = tuple[str, Callable[[], IO[bytes] | None]]


def _iter_zip_members(stream: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.filename.endswith("/"):
                yield member.filename, partial(archive.open, member)


def _iter_tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r|*", bufsize=CHUNK_BYTES) as archive:
        for member in archive:
            if not member.isdir():
                yield member.name, partial(archive.extractfile, member) if member.isfile() else lambda: None
    while stream.read(CHUNK_BYTES):
        pass  # the decompressor verifies the checksum at the end of the stream


def _open_decompressed(path: Path, name: str, stream: IO[bytes]) -> InputFile:
    inner_path, compression = split_compression(PurePath(name))
    return InputFile(
        path, name, _DECOMPRESSORS[compression](stream) if compression else stream, inner_path.suffix.lower()
    )


def split_compression(path: PurePath) -> tuple[PurePath, str | None]:
    """Return `path` without its compression suffix, and that suffix or None."""
    if long_suffix := _SHORT_SUFFIXES.get(path.suffix.lower()):
        path = path.with_suffix(long_suffix)
    compression = path.suffix.lower()
    return (path.with_suffix(""), compression) if compression in _DECOMPRESSORS else (path, None)


@contextmanager
def translate_read_errors(name: str) -> Iterator[None]:
    """Convert I/O and decompression errors to a ForewordError that names the file."""
    try:
        yield
    except _READ_ERRORS as error:
        cause = str(getattr(error, "strerror", None) or error or "it is truncated")
        raise ForewordError(f"Cannot read {getattr(error, 'filename', None) or name}: {cause.rstrip('.')}.") from error
