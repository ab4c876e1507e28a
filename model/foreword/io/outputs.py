"""Output rules for all commands: an output replaces only an earlier output of the same kind that is not an input."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from foreword.errors import ForewordError
from foreword.io.atomic import write_atomically
from foreword.io.signatures import HEAD_BYTES, detect_output_kind
from foreword.io.signatures import OutputKind as OutputKind

STANDARD_OUTPUT = Path("-")


def check_output(output: Path, kind: OutputKind, inputs: Iterable[Path], force: bool = False) -> None:
    """Raise ForewordError, before any work, if `output` is not writable or would overwrite an unrelated file."""
    if output == STANDARD_OUTPUT:
        if kind is OutputKind.STORE:
            raise ForewordError("A store is a database, and cannot be written to standard output. Specify a file.")
        return
    try:
        reason = _check_writable(output) or (None if force else _check_replaceable(output, kind, inputs))
    except OSError as error:
        reason = error.strerror
    if reason:
        raise ForewordError(f"Cannot write {output}: {reason}.")


def _check_writable(output: Path) -> str | None:
    """Return the reason that `output` cannot be written, or None."""
    if not output.parent.is_dir():
        return f"the directory {output.parent} does not exist"
    if os.path.lexists(output) and not output.is_file():
        return "it is a directory" if output.is_dir() else "it is not a regular file"
    return None


def _check_replaceable(output: Path, kind: OutputKind, inputs: Iterable[Path]) -> str | None:
    """Return the reason that `output` must not be replaced, or None.

    Files inside an input directory need no check, because earlier outputs found there are skipped.
    """
    if not output.exists():
        return None
    advice = "Specify another output, or pass --force to replace it"
    if any(path.exists() and path.samefile(output) for path in inputs):
        return f"it is also an input. {advice}"
    if output.stat().st_size and detect_output_kind(_read_head(output)) is not kind:
        return f"it exists, and is not {kind.description}. {advice}"
    return None


def _read_head(path: Path) -> bytes:
    try:
        with gzip.open(path) as decompressed:
            return decompressed.read(HEAD_BYTES)
    except gzip.BadGzipFile, EOFError, zlib.error:
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)


@contextmanager
def open_output(output: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open standard output, or a file that is written atomically and gzipped if its suffix is .gz."""
    with ExitStack() as stack:
        stream: IO[bytes] = sys.stdout.buffer
        if output != STANDARD_OUTPUT:
            stream = stack.enter_context(stack.enter_context(write_atomically(output)).open("wb"))
        if output.suffix.lower() == ".gz":
            stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile(output.name, "wb", 3, stream)))
        text = io.TextIOWrapper(stream, encoding, newline="")
        stack.callback(text.detach)  # flushes the wrapper without closing standard output
        yield text
