"""The directory walker shared by training, learning and the workspace.

Paths are strings, because a tree may have 100,000 entries and a `Path` costs several times as much.
"""

import os
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple, Protocol, Self

from foreword.io.stamps import is_cloud_placeholder


class SkipReason(StrEnum):
    """The reasons for which the walker skips an entry, whatever the filter."""

    HIDDEN = "hidden"
    DIRECTORY_LINK = "a link to a directory"
    SPECIAL_FILE = "not a regular file"
    CLOUD_PLACEHOLDER = "a cloud placeholder"


class EntryFilter(Protocol):
    """The rules for the entries of one directory."""

    def check_file(self, path: str, name: str) -> str | None:
        """Return the reason to skip a file, or None."""

    def enter_directory(self, path: str, name: str) -> Self | str:
        """Return the filter for the entries of a subdirectory, or the reason to skip it."""


class AcceptAll:
    def check_file(self, path: str, name: str) -> None:
        return None

    def enter_directory(self, path: str, name: str) -> Self:
        return self


class Listing[Filter](NamedTuple):
    """The accepted entries of one directory, sorted by name."""

    path: str
    entry_filter: Filter
    files: list[os.DirEntry[str]]
    subdirectories: dict[str, Filter]  # by path


def is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name in ("__MACOSX", "node_modules")


def _raise_error(error: OSError) -> None:
    raise error


@dataclass(frozen=True)
class DirectoryWalker:
    on_skip: Callable[[str, str], None] = lambda path, reason: None
    on_error: Callable[[OSError], None] = _raise_error
    pause: Callable[[], None] = lambda: None  # called for each entry
    follows_file_links: bool = True  # links to directories are never followed

    def walk_tree[Filter: EntryFilter](self, root: str, entry_filter: Filter) -> Iterator[Listing[Filter]]:
        """Yield `root` and each accepted directory under it, depth first."""
        pending = [(root, entry_filter)]
        while pending:
            if listing := self.list_directory(*pending.pop()):
                yield listing
                pending += reversed(listing.subdirectories.items())

    def list_directory[Filter: EntryFilter](
        self, path: str, entry_filter: Filter, names: Container[str] | None = None
    ) -> Listing[Filter] | None:
        """List all entries, or only `names`. Return None if the directory cannot be read and `on_error` returns."""
        try:
            with os.scandir(path) as scanner:
                entries = [entry for entry in scanner if names is None or entry.name in names]
        except OSError as error:
            self.on_error(error)
            return None
        listing = Listing(path, entry_filter, [], {})
        for entry in sorted(entries, key=attrgetter("name")):
            self.pause()
            try:
                if reason := self._add_entry(listing, entry):
                    self.on_skip(entry.path, reason)
            except OSError as error:
                self.on_error(error)
        return listing

    def _add_entry[Filter: EntryFilter](self, listing: Listing[Filter], entry: os.DirEntry[str]) -> str | None:
        """Add `entry` to `listing`, or return the reason to skip it."""
        if is_hidden(entry.name):
            return SkipReason.HIDDEN
        if entry.is_symlink() or entry.is_junction():
            # Unlike those of DirEntry, these functions return False for a loop of links.
            if os.path.isdir(entry):  # noqa: PTH112
                return SkipReason.DIRECTORY_LINK
            if not (self.follows_file_links and os.path.isfile(entry)):  # noqa: PTH113
                return SkipReason.SPECIAL_FILE
        if entry.is_dir():
            return _add_subdirectory(listing, entry)
        if not entry.is_file():
            return SkipReason.SPECIAL_FILE
        if reason := listing.entry_filter.check_file(entry.path, entry.name):
            return reason
        if is_cloud_placeholder(entry.stat()):
            return SkipReason.CLOUD_PLACEHOLDER
        listing.files.append(entry)
        return None


def _add_subdirectory[Filter: EntryFilter](listing: Listing[Filter], entry: os.DirEntry[str]) -> str | None:
    if is_cloud_placeholder(entry.stat()):
        return SkipReason.CLOUD_PLACEHOLDER
    result = listing.entry_filter.enter_directory(entry.path, entry.name)
    if isinstance(result, str):
        return result
    listing.subdirectories[entry.path] = result
    return None
