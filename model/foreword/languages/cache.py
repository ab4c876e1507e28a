"""The language files that are built on first use and kept in the user's cache directory.

A subprocess builds them, which keeps the CPU time and the dictionaries' memory out of the language server. Each file is
written atomically, so concurrent builds by two editors only waste a few seconds.
"""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import platformdirs

from foreword.errors import ForewordError
from foreword.languages.codes import LANGUAGES

if TYPE_CHECKING:
    from subprocess import Popen

# Increment this whenever the content or format of the built files changes.
_VERSION = 2
IDENTIFIER_TABLE = "identifier"
_POLL_SECONDS = 0.02
_INTERIM_SUFFIX = "-interim.db"


def is_interim(path: Path) -> bool:
    return path.name.endswith(_INTERIM_SUFFIX)


class LanguageCache:
    """Builds and locates cached files. A `name` is a language code, for its store, or IDENTIFIER_TABLE."""

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = (
            directory or platformdirs.user_cache_path("foreword", appauthor=False) / f"languages-{_VERSION}"
        )
        self._builders: dict[str, Popen[bytes]] = {}
        self._failures: dict[str, str] = {}
        self._discarded: set[str] = set()

    def get_path(self, name: str) -> Path:
        return self.directory / (f"{name}.bin" if name == IDENTIFIER_TABLE else f"{name}.db")

    def get_interim_path(self, code: str) -> Path:
        return self.directory / f"{code}{_INTERIM_SUFFIX}"

    def request_file(self, name: str, language_hint: object = None) -> Path | None:
        """Return the full file, or else the interim one, or else None. Starts a build if one is needed.

        `language_hint` is a pair of samples and candidate codes. After building the identifier table, the subprocess
        also builds the store of the language that it detects in them. Raises ForewordError if the build has failed.
        """
        if name in self._failures:
            raise ForewordError(self._failures[name])
        builder = self._builders.get(name)
        has_exited = builder is not None and builder.poll() is not None
        if self.get_path(name).exists():
            return self.get_path(name)
        if builder and has_exited and builder.returncode:
            error_line = builder.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
            self._raise_failure(name, error_line or f"exit status {builder.returncode}")
        is_table_building = IDENTIFIER_TABLE in self._builders and self._builders[IDENTIFIER_TABLE].poll() is None
        if (not builder or has_exited) and not is_table_building:
            self._start_builder(name, language_hint)
        return self.get_interim_path(name) if self.get_interim_path(name).exists() else None

    def wait_for_file(self, name: str, *, require_full: bool = True) -> Path:
        while not (path := self.request_file(name)) or (require_full and path != self.get_path(name)):
            time.sleep(_POLL_SECONDS)
        return path

    def discard_file(self, name: str, error: Exception) -> None:
        """Delete the damaged files of `name`, so that they are rebuilt. A second call for it raises ForewordError."""
        if name in self._discarded:
            self._raise_failure(name, str(error))
        self._discarded.add(name)
        for path in (self.get_path(name), self.get_interim_path(name)):
            with suppress(OSError):
                path.unlink()

    def _start_builder(self, name: str, language_hint: object) -> None:
        import subprocess  # deferred: it slows start-up, and is needed only for a build

        # -P keeps the working directory, which is the user's workspace, off the import path.
        command = [sys.executable, "-P", "-m", "foreword.languages", str(self.directory), name]
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            builder = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
            assert builder.stdin
            with builder.stdin as pipe:
                pipe.write(json.dumps(language_hint).encode())
        except OSError as error:
            self._raise_failure(name, error.strerror or str(error))
        builder.stdin = None
        self._builders[name] = builder

    def _raise_failure(self, name: str, cause: str) -> NoReturn:
        subject = LANGUAGES.get(name, "other languages")
        self._failures[name] = f"Cannot prepare {subject} in {self.directory}: {cause.rstrip('.')}."
        raise ForewordError(self._failures[name])
