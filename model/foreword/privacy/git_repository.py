"""The configuration of a git repository that decides what it ignores.

dulwich's `Repo` is not used: it rejects repositories with unknown extensions, such as partial clones, and looks for a
linked worktree's exclude file in the wrong directory.
"""

import os
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from dulwich.config import ConfigFile, StackedConfig, get_xdg_config_home_path
from dulwich.wildmatch import translate

from foreword.privacy.git_index import TrackedFiles
from foreword.privacy.git_patterns import Patterns, read_patterns, read_rule_file

_FALSE_VALUES = ("", "false", "no", "off", "0")


@dataclass(frozen=True)
class Repository:
    patterns: Patterns  # those of info/exclude, then those of the global ignore file
    ignore_case: bool
    precompose_unicode: bool
    tracked_files: TrackedFiles = field(compare=False)


def open_repository(working_tree: str) -> Repository:
    """Raise OSError or ValueError if the configuration or an ignore file cannot be read."""
    git_directory = _find_git_directory(Path(working_tree))
    common_directory = git_directory / _read_line(git_directory / "commondir")
    config = _read_config(git_directory, common_directory)
    ignore_case = _get_boolean(config, "core", "ignorecase")
    global_file = _get_string(config, "core", "excludesfile", get_xdg_config_home_path("git", "ignore"))
    ignore_files = (common_directory / "info" / "exclude", Path(working_tree, os.path.expanduser(global_file)))
    return Repository(
        tuple(pattern for path in ignore_files for pattern in read_patterns(str(path), ignore_case)),
        ignore_case,
        _get_boolean(config, "core", "precomposeunicode"),
        TrackedFiles(str(git_directory / "index"), _get_string(config, "extensions", "objectformat", "sha1")),
    )


def _find_git_directory(working_tree: Path) -> Path:
    """In a linked worktree or a submodule, `.git` is a file that names the directory."""
    path = working_tree / ".git"
    if path.is_dir():
        return path
    if not (line := _read_line(path)).startswith("gitdir: "):
        raise ValueError(f"{path} does not name a git directory")
    return (working_tree / line.removeprefix("gitdir: ")).resolve(strict=True)


def _read_line(path: Path) -> str:
    return os.fsdecode(read_rule_file(str(path)).rstrip(b"\r\n"))


def _read_config(git_directory: Path, common_directory: Path) -> StackedConfig:
    matchers = {
        "gitdir:": partial(_match_git_directory, git_directory, re.NOFLAG),
        "gitdir/i:": partial(_match_git_directory, git_directory, re.IGNORECASE),
        "onbranch:": partial(_match_branch, git_directory),
    }
    # `default_backends` finds the user's and the system's files, but does not evaluate their includeIf sections.
    shared_paths = [os.fsdecode(backend.path) for backend in StackedConfig.default_backends() if backend.path]
    paths = [str(git_directory / "config.worktree"), str(common_directory / "config"), *shared_paths]
    return StackedConfig(
        [ConfigFile.from_path(path, condition_matchers=matchers) for path in paths if read_rule_file(path)]
    )


def _match_git_directory(git_directory: Path, flags: re.RegexFlag, pattern: str) -> bool:
    pattern = os.path.expanduser(pattern).replace(os.sep, "/")
    pattern = pattern if Path(pattern).is_absolute() else f"**/{pattern}"
    return any(_match_condition(pattern, path.as_posix(), flags) for path in (git_directory, git_directory.resolve()))


def _match_branch(git_directory: Path, pattern: str) -> bool:
    return _match_condition(f"ref: refs/heads/{pattern}", _read_line(git_directory / "HEAD"), re.NOFLAG)


def _match_condition(pattern: str, value: str, flags: re.RegexFlag) -> bool:
    pattern += "**" if pattern.endswith("/") else ""
    return bool(re.fullmatch(translate(os.fsencode(pattern)), os.fsencode(value), flags))


def _get_string(config: StackedConfig, section: str, name: str, default: str) -> str:
    try:
        return os.fsdecode(config.get(section, name))
    except KeyError:
        return default


def _get_boolean(config: StackedConfig, section: str, name: str) -> bool:
    """dulwich's `get_boolean` rejects git's other spellings, such as `yes` and `1`."""
    return _get_string(config, section, name, "false").lower() not in _FALSE_VALUES
