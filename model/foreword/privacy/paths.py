"""Files and directories that are private by their path: the built-in rules, and the `exclude` patterns."""

import os
import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path, PurePath

from foreword.privacy.secret_names import is_secret_name
from foreword.text.file_kinds import can_contain_prose

# Directories for secrets, and the temporary directories in which password managers and encryption tools edit files.
_SECRET_DIRECTORY = re.compile(
    r"""\.(?:ssh|gnupg|aws|kube|password-store|passage|ansible)
    | [\W\d_]*(?:secrets?|passwords?|credentials?|private|confidential)(?:[-_ ](?:notes|docs|files|stuff))?
    | (?:l?pass|passage|pa|prs|rbw|sops|agenix)\.\w+|gopass.*|ansible-local-.*|.*(?:keepass|bitwarden|1password).*""",
    re.VERBOSE,
)
_MEMORY_DIRECTORIES = ("/dev/shm/", "/run/user/", "/run/shm/")
# macOS keeps its temporary files here.
_SYSTEM_PRIVATE = re.compile(r"^/private(?=/(?:tmp|var|etc)/)")


def get_spellings(path: Path) -> list[Path]:
    """Return the absolute path as given and, if it differs, with its links resolved."""
    return list(dict.fromkeys([Path(os.path.abspath(path)), Path(os.path.realpath(path))]))  # noqa: PTH100


def check_private_file(path: Path, exclude: Iterable[str], holds_prose: bool = False) -> str | None:
    """Return the reason why a file is private, or None. With `holds_prose`, its suffix is not checked."""
    reasons = (check_file_spelling(spelling.as_posix(), exclude, holds_prose) for spelling in get_spellings(path))
    return next(filter(None, reasons), None)


def check_private_directory(path: Path, exclude: Iterable[str]) -> str | None:
    """Return the reason why every file under a directory is private, or None."""
    reasons = (check_directory_spelling(spelling.as_posix(), exclude) for spelling in get_spellings(path))
    return next(filter(None, reasons), None)


def check_file_spelling(path: str, exclude: Iterable[str], holds_prose: bool = False) -> str | None:
    """`path` is absolute, with forward slashes. Its links are not resolved."""
    directory, _, name = path.rpartition("/")
    return _check_excluded(path, exclude) or _check_name(name, holds_prose) or _check_location(directory)


def check_directory_spelling(path: str, exclude: Iterable[str]) -> str | None:
    """`path` is absolute, with forward slashes. Its links are not resolved."""
    return _check_excluded(path, exclude) or _check_location(path)


def check_home_directory(directory: Path) -> str | None:
    """The home directory and its ancestors contain all of a user's files, so they are not read as a workspace."""
    real_path, home = Path(os.path.realpath(directory)), Path(os.path.realpath(os.path.expanduser("~")))
    if real_path == home:
        return "it is the home directory"
    if real_path == real_path.parent:
        return "it is a root directory"
    return "it contains the home directory" if home.is_relative_to(real_path) else None


def _check_excluded(path: str, exclude: Iterable[str]) -> str | None:
    if not (patterns := tuple(exclude)):
        return None
    is_excluded = _compile_patterns(patterns, os.path.expanduser("~"))
    return "it matches a pattern to exclude" if is_excluded(_normalize_case(f"/{path}/")) else None


def _check_name(file_name: str, holds_prose: bool) -> str | None:
    if not (holds_prose or can_contain_prose(file_name)):
        return "its name says that it is not prose"
    return "its name suggests a secret" if is_secret_name(file_name) else None


def _check_location(directory: str) -> str | None:
    path = f"{directory}/"
    # A directory in memory is chosen to keep a file off the disk, unless all temporary files go there.
    if path.startswith(_MEMORY_DIRECTORIES) and not PurePath(directory).is_relative_to(tempfile.gettempdir()):
        return "it is kept in memory"
    names = _SYSTEM_PRIVATE.sub("", path).split("/")
    return next((f"it is in the directory {name}" for name in names if _SECRET_DIRECTORY.fullmatch(name.lower())), None)


@lru_cache(8)
def _compile_patterns(patterns: tuple[str, ...], home: str) -> Callable[[str], bool]:
    """Return a predicate on normalized paths that errs toward excluding.

    A pattern matches in any case and at any depth, as a glob or as a literal, and covers all of a matching directory.
    """
    # Start-up cost: these are needed only if `exclude` has patterns.
    import bracex
    from wcmatch import fnmatch

    try:
        expanded = [variant for pattern in patterns for variant in bracex.expand(pattern.replace("\\", "/"))]
    except bracex.ExpansionLimitException:
        return lambda _: True
    literals = [_normalize_pattern(pattern, home) for pattern in (*patterns, *expanded)]
    globs = [f"*{_normalize_pattern(pattern, convert_to_pattern(Path(home)))}*" for pattern in expanded]
    compiled = fnmatch.compile(globs, flags=fnmatch.DOTMATCH | fnmatch.FORCEUNIX, limit=0)
    return lambda path: any(literal in path for literal in literals) or compiled.match(path)


def convert_to_pattern(directory: PurePath) -> str:
    """Return an `exclude` pattern for `directory`, with `?` in place of each glob metacharacter in its path."""
    return re.sub(r"[][{},*\\]", "?", directory.as_posix())


def _normalize_pattern(pattern: str, home: str) -> str:
    """Expand `~`, and add a slash at each end so that `pattern` matches only whole path components."""
    pattern = re.sub("^~(?=/|$)", lambda _: home, pattern.replace("\\", "/").strip()).replace("\\", "/")
    parts = [part for part in pattern.replace("**/", "*").split("/") if part not in ("", ".", "..")]
    return _normalize_case("/".join(["", *parts, ""]))


def _normalize_case(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()
