"""The privacy policy for paths: what typing, `learn` and the workspace may use.

Each check returns the reason to skip a path, as a lower-case clause, or None.
"""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from foreword.privacy.git_ignore import GIT_DIRECTORY, IgnoreRules, UnreadableRulesError
from foreword.privacy.paths import (
    check_directory_spelling,
    check_file_spelling,
    check_private_directory,
    check_private_file,
    get_spellings,
)

IGNORED = "git ignores it"
UNREADABLE_RULES = "its git ignore rules cannot be read"
DEPENDENCY = "it holds dependencies or a cache"
UNSUPPORTED = "it is not a supported kind of file"

_DEPENDENCY_DIRECTORIES = frozenset(
    "bower_components site-packages dist-packages __pycache__ venv vendor third_party Pods".split()
)
# A Python or conda environment may have any name, and so may a build tool's cache.
DEPENDENCY_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def is_private_file(path: Path, exclude: Collection[str]) -> bool:
    """Whether text typed into `path` must not be learned."""
    return bool(check_private_file(path, exclude) or check_ignored_file(path))


def check_ignored_file(path: Path) -> str | None:
    try:
        # A commit message is in the git directory, to which no pattern applies.
        paths = [spelling for spelling in get_spellings(path) if GIT_DIRECTORY not in spelling.parts]
        is_ignored = any(IgnoreRules.load(file.parent).ignores_entry(file.name, is_directory=False) for file in paths)
    except UnreadableRulesError:
        return UNREADABLE_RULES
    return IGNORED if is_ignored else None


@dataclass(frozen=True)
class DirectoryPolicy:
    """The policy for the entries of one directory, as a filter for `DirectoryWalker`."""

    is_supported: Callable[[str], bool]  # by file name
    exclude: Collection[str]
    ignore_rules: dict[str, IgnoreRules]  # by each spelling of the directory's path, with forward slashes

    @classmethod
    def load(
        cls, directory: Path, is_supported: Callable[[str], bool], exclude: Collection[str], is_named: bool = False
    ) -> DirectoryPolicy | str:
        """Return the policy for the root of a walk, or the reason to skip it.

        `is_explicit` overrides git for the root.
        """
        if reason := check_private_directory(directory, exclude):
            return reason
        try:
            ignore_rules = {
                path.as_posix().removesuffix("/"): IgnoreRules.load(path) for path in get_spellings(directory)
            }
            if is_named:
                ignore_rules = {path: rules.include_directory(path) for path, rules in ignore_rules.items()}
        except UnreadableRulesError:
            return UNREADABLE_RULES
        if any(rules.ignores_all_entries() for rules in ignore_rules.values()):
            return IGNORED
        return cls(is_supported, exclude, ignore_rules)

    @property
    def is_repository_root(self) -> bool:
        return any(rules.is_repository_root for rules in self.ignore_rules.values())

    def has_index_changed(self) -> bool:
        return any(rules.has_index_changed() for rules in self.ignore_rules.values())

    def check_file(self, path: str, name: str) -> str | None:
        """If the file is a link, its target is not checked."""
        # Word keeps a lock file, ~$name, beside each open document.
        if not self.is_supported(name) or name.startswith("~$"):
            return UNSUPPORTED
        for directory, rules in self.ignore_rules.items():
            if rules.ignores_entry(name, is_directory=False):
                return IGNORED
            if reason := check_file_spelling(f"{directory}/{name}", self.exclude):
                return reason
        return None

    def enter_directory(self, path: str, name: str) -> DirectoryPolicy | str:
        marker_paths = (f"{path}/{marker}" for marker in DEPENDENCY_MARKERS)
        if name in _DEPENDENCY_DIRECTORIES or any(os.access(marker_path, os.F_OK) for marker_path in marker_paths):
            return DEPENDENCY
        ignore_rules = {}
        for directory, rules in self.ignore_rules.items():
            if rules.ignores_entry(name, is_directory=True):
                return IGNORED
            if reason := check_directory_spelling(spelling := f"{directory}/{name}", self.exclude):
                return reason
            try:
                ignore_rules[spelling] = rules.enter_directory(path, name)
            except UnreadableRulesError:
                return UNREADABLE_RULES
        return DirectoryPolicy(self.is_supported, self.exclude, ignore_rules)
