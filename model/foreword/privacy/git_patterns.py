"""Reading ignore files. dulwich is imported on first use, to save its start-up cost where there are none."""

import codecs
import errno
import io
import os
import stat
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from foreword.io.stamps import is_cloud_placeholder

if TYPE_CHECKING:
    from dulwich.ignore import Pattern

type Patterns = tuple[Pattern, ...]


def read_rule_file(path: str) -> bytes:
    """Return b"" if `path` is not a regular file. Raise OSError if it is one that cannot be read."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except FileNotFoundError, NotADirectoryError:
        return b""
    if is_cloud_placeholder(status):
        raise OSError(errno.ENODATA, "it is a cloud placeholder", path)
    if not stat.S_ISREG(status.st_mode):
        return b""
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read()


def read_patterns(path: str, ignore_case: bool) -> Patterns:
    """Return the patterns of an ignore file in order of precedence, which is last line first."""
    content = read_rule_file(path)
    return _parse_patterns(content, ignore_case) if content else ()


@lru_cache(maxsize=256)
def _parse_patterns(content: bytes, ignore_case: bool) -> Patterns:
    from dulwich.ignore import Pattern, read_ignore_patterns
    from dulwich.wildmatch import MalformedPattern

    patterns = []
    for line in read_ignore_patterns(io.BytesIO(content.removeprefix(codecs.BOM_UTF8))):
        with suppress(MalformedPattern):  # in git, such a pattern matches nothing
            patterns.append(Pattern(line, ignore_case))
    return tuple(reversed(patterns))
