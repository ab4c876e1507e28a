"""Usage: with_placeholders.py FIELD VALUE LOG MODULE [ARGUMENT...]

Runs MODULE on a mock cloud drive. Each path with "remote" in its name has VALUE in the field FIELD of its status, and
is appended to LOG if it is opened or listed. Only a cloud provider's driver can set those flags on a real file.
"""

import os
import runpy
import sys
from contextlib import contextmanager
from pathlib import Path

real_stat, real_scandir = os.stat, os.scandir


def is_remote(path):
    return isinstance(path, str | os.PathLike) and Path(path).name.startswith("remote-")


class PlaceholderStatus:
    def __init__(self, status):
        self._status = status

    def __getattr__(self, name):
        return int(value, 0) if name == field else getattr(self._status, name)


class PlaceholderEntry:
    def __init__(self, entry):
        self._entry = entry

    def __getattr__(self, name):
        return getattr(self._entry, name)

    def __fspath__(self):
        return self._entry.path

    def stat(self, **options):
        return PlaceholderStatus(self._entry.stat(**options))


def mock_stat(path, **options):
    status = real_stat(path, **options)
    return PlaceholderStatus(status) if is_remote(path) else status


@contextmanager
def mock_scandir(path):
    with real_scandir(path) as entries:
        yield (PlaceholderEntry(entry) if is_remote(entry) else entry for entry in entries)


def log_download(event, arguments):
    if event in ("open", "os.scandir") and is_remote(arguments[0]):
        with Path(log_path).open("a") as log:
            print(arguments[0], file=log)


if __name__ == "__main__":
    _, field, value, log_path, *sys.argv = sys.argv
    os.stat, os.scandir = mock_stat, mock_scandir
    sys.addaudithook(log_download)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
