"""Whether git ignores a path, as `git check-ignore` decides it."""

import os
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from foreword.privacy.git_patterns import Patterns, read_patterns

if TYPE_CHECKING:
    from foreword.privacy.git_repository import Repository

IGNORE_FILE = ".gitignore"
GIT_DIRECTORY = ".git"
# No file has this name, so only a pattern that matches every name matches it.
_ANY_NAME = b"\0" * 16


class UnreadableRulesError(Exception):
    """An ignore file or the git configuration cannot be read, so any path under it may be ignored."""


class _PatternFile(NamedTuple):
    prefix_length: int  # of the part of `IgnoreRules.prefix` that leads to the file's directory
    patterns: Patterns


@dataclass(frozen=True)
class IgnoreRules:
    """The rules for the entries of one directory."""

    repository: Repository | None = None
    prefix: bytes = b""  # the directory's path in the working tree, with a trailing slash
    pattern_files: tuple[_PatternFile, ...] = ()  # in order of precedence
    is_excluded: bool = False  # a pattern matches this directory or an ancestor, so only tracked files remain

    @classmethod
    def load(cls, directory: Path) -> IgnoreRules:
        """Return the rules of the nearest repository that contains the absolute path `directory`.

        Outside a repository, the ignore files of the ancestors apply too, up to but not including the home directory.
        """
        ancestors = [directory, *directory.parents]
        depth = next((index for index, path in enumerate(ancestors) if os.path.lexists(path / GIT_DIRECTORY)), None)
        if depth is None:
            home = Path(os.path.expanduser("~"))
            outside = {home, *home.parents, home.resolve(), *home.resolve().parents}
            depth = sum(parent not in outside for parent in directory.parents)
        rules = cls()._add_directory_rules(str(ancestors[depth]))
        for path in reversed(ancestors[:depth]):
            rules = rules.enter_directory(str(path), path.name)
        return rules

    @property
    def is_repository_root(self) -> bool:
        return self.repository is not None and not self.prefix

    def enter_directory(self, path: str, name: str) -> IgnoreRules:
        """Return the rules inside the subdirectory `name`, whose full path is `path`."""
        relative_path = self._get_relative_path(name)
        is_excluded = self._is_matched(relative_path, is_directory=True)
        return IgnoreRules(self.repository, relative_path + b"/", self.pattern_files, is_excluded)._add_directory_rules(
            path
        )

    def ignores_entry(self, name: str, is_directory: bool) -> bool:
        """A directory that contains a tracked file is not ignored, although its other files may be."""
        relative_path = self._get_relative_path(name)
        return self._is_matched(relative_path, is_directory) and not self._is_tracked(relative_path)

    def ignores_all_entries(self) -> bool:
        return self.is_excluded and not self._is_tracked(self.prefix.removesuffix(b"/"))

    def has_index_changed(self) -> bool:
        """Whether a file that a pattern matches has become tracked or untracked since it was checked."""
        return self.repository is not None and self.repository.tracked_files.has_changed()

    def include_directory(self, path: str) -> IgnoreRules:
        """Return the rules without the outer patterns that ignore this whole directory, such as `drafts/*`."""
        outer_files = [file for file in self.pattern_files if file.prefix_length < len(self.prefix)]
        if not outer_files:
            return self
        pattern_files = tuple(map(self._drop_match_all_patterns, outer_files))
        return IgnoreRules(self.repository, self.prefix, pattern_files)._add_directory_rules(path)

    def _drop_match_all_patterns(self, file: _PatternFile) -> _PatternFile:
        """A pattern for every directory, such as `*` before a list of exceptions, stays unless it ignores this one."""
        child_here, child_anywhere = self.prefix[file.prefix_length :] + _ANY_NAME, _ANY_NAME + b"/" + _ANY_NAME
        patterns = (
            pattern
            for pattern in file.patterns
            if not (pattern.is_exclude and pattern.matches(child_here, is_dir=True))
            or (pattern.matches(child_anywhere, is_dir=True) and not self.is_excluded)
        )
        return file._replace(patterns=tuple(patterns))

    def _add_directory_rules(self, path: str) -> IgnoreRules:
        """Add the ignore file of the directory `path`. A nested repository inherits no rules."""
        rules = self
        try:
            if os.path.lexists(f"{path}/{GIT_DIRECTORY}"):
                # Start-up cost: dulwich is needed only inside a repository.
                from foreword.privacy.git_repository import open_repository

                repository = open_repository(path)
                rules = IgnoreRules(repository, b"", (_PatternFile(0, repository.patterns),))
            if rules.is_excluded:
                return rules
            patterns = read_patterns(f"{path}/{IGNORE_FILE}", bool(rules.repository and rules.repository.ignore_case))
        except (OSError, ValueError) as error:
            raise UnreadableRulesError(path) from error
        if not patterns:
            return rules
        return replace(rules, pattern_files=(_PatternFile(len(rules.prefix), patterns), *rules.pattern_files))

    def _get_relative_path(self, name: str) -> bytes:
        if self.repository and self.repository.precompose_unicode:
            name = unicodedata.normalize("NFC", name)
        return self.prefix + os.fsencode(name)

    def _is_matched(self, relative_path: bytes, is_directory: bool) -> bool:
        if self.is_excluded:
            return True
        for prefix_length, patterns in self.pattern_files:
            path = relative_path[prefix_length:]
            for pattern in patterns:
                if pattern.matches(path, is_directory):
                    return pattern.is_exclude
        return False

    def _is_tracked(self, relative_path: bytes) -> bool:
        return self.repository is not None and self.repository.tracked_files.contains_path(relative_path)
