"""The prose files and bibliographies of a workspace directory that the privacy policy allows, updated incrementally."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from foreword.io.stamps import FileStamp, read_stamp
from foreword.io.walker import DirectoryWalker, is_hidden
from foreword.privacy.git_ignore import GIT_DIRECTORY, IGNORE_FILE
from foreword.privacy.paths import check_home_directory
from foreword.privacy.policy import DEPENDENCY_MARKERS, DirectoryPolicy, is_private_file
from foreword.text.markup import detect_file_markup
from foreword.text.markup.reference_targets import is_bibliography

# An entry with one of these names changes the policy of its directory.
_RULE_NAMES = frozenset({IGNORE_FILE, GIT_DIRECTORY, *DEPENDENCY_MARKERS})
# The coarsest resolution of a file system's timestamps. A second change within it may leave the stamp unchanged.
_TIMESTAMP_RESOLUTION_NS = 2_000_000_000
# Checking an entry against the policy is too slow for all of a large directory in one keystroke.
_MAX_LISTED_ENTRY_COUNT = 100

type _DirectoryStamp = tuple[FileStamp | None, FileStamp | None]  # of the directory, and of its ignore file


@dataclass(slots=True)
class _Directory:
    policy: DirectoryPolicy
    stamp: _DirectoryStamp | None = None  # from before the last full listing; None if it may have missed a change
    files: set[str] = field(default_factory=set)
    subdirectories: set[str] = field(default_factory=set)


class FileTree:
    def __init__(self, root: Path, exclude: Collection[str], pause: Callable[[], None]) -> None:
        self.root = root
        self.files: dict[str, FileStamp] = {}
        self.directories: dict[str, _Directory] = {}
        self.revision = 0  # increases when `files` or the policy may have changed
        self.skip_reason: str | None = None  # set if no file on disk may be read
        self._exclude, self._pause = exclude, pause
        # A missing or unreadable entry is not an error, since the user did not name it.
        self._walker = DirectoryWalker(on_error=lambda error: None, pause=pause, follows_file_links=False)
        self._root_policy: DirectoryPolicy | None = None
        self._added_directories: set[str] = set()

    def load_root_policy(self) -> None:
        """Reload the root's rules, which are mainly outside the tree. If they have changed, discard the tree."""
        result = DirectoryPolicy.load(self.root, _is_indexed_file, self._exclude)
        policy = None if isinstance(result, str) else result
        self.skip_reason = result if isinstance(result, str) else check_home_directory(self.root)
        if policy != self._root_policy or (self._root_policy and self._root_policy.has_index_changed()):
            self._root_policy = policy
            self.clear()

    def scan_if_empty(self) -> None:
        if self._root_policy and not self.skip_reason and not self.directories:
            self._add_subtree(str(self.root), self._root_policy)

    def clear(self) -> None:
        self._remove_subtree(str(self.root))
        self.revision += 1

    def take_added_directories(self) -> set[str]:
        """Return the directories that were added since the last call."""
        added, self._added_directories = self._added_directories, set()
        return added & self.directories.keys()

    def allows_file(self, path: Path) -> bool:
        """Whether the policy allows a file under the root. It need not be on disk."""
        policy, directory, relative_path = self._root_policy, self.root, path.relative_to(self.root)
        if policy is None or any(map(is_hidden, relative_path.parts)):
            return False
        for name in relative_path.parent.parts:
            directory /= name
            if isinstance(result := policy.enter_directory(str(directory), name), str):
                return False
            policy = result
        if policy.check_file(str(path), path.name):
            return False
        return not is_private_file(path, self._exclude)  # an open file may be a link to a private one

    def list_entries(self, path: str, prefix: str) -> list[str]:
        """Return the allowed names of any type in the directory `path` that start with `prefix`.

        A subdirectory's name ends with a slash. This reads the disk, and any thread may call it.
        """
        if not (directory := self.directories.get(path)):
            return []
        try:
            names = sorted(name for name in os.listdir(path) if name.startswith(prefix))  # noqa: PTH208
        except OSError:
            return []
        walker = replace(self._walker, pause=lambda: None)
        policy = replace(directory.policy, is_supported=lambda _: True)
        if not (listing := walker.list_directory(path, policy, set(names[:_MAX_LISTED_ENTRY_COUNT]))):
            return []
        return [entry.name for entry in listing.files] + [f"{Path(child).name}/" for child in listing.subdirectories]

    def apply_events(self, events: Iterable[tuple[str, bool]]) -> None:
        """Each event is a path, and whether it was created, deleted or renamed, as opposed to modified."""
        names_by_directory: defaultdict[str, set[str]] = defaultdict(set)
        changed_rules = set()
        for path, is_replaced in events:
            self._pause()
            parent, name = os.path.split(path)
            if is_replaced and path in self.directories:
                self._remove_subtree(path)
            if parent not in self.directories or path in self.directories:
                continue
            if name in _RULE_NAMES:
                changed_rules.add(parent)
            elif _is_indexed_file(name) or os.path.isdir(path):  # noqa: PTH112
                names_by_directory[parent].add(name)
        for directory in sorted(changed_rules):
            self._reload_policy(directory)
        for directory, names in sorted(names_by_directory.items()):
            self._update_entries(directory, names)

    def poll_directories(self, paths: Iterable[str]) -> None:
        """Find changes by their stamps. Only a directory whose own stamp has changed is listed again."""
        for path in sorted(paths):
            self._pause()
            if not (directory := self.directories.get(path)):
                continue
            stamp = _read_directory_stamp(path)
            is_changed = stamp is None or stamp != directory.stamp
            if is_changed or directory.policy.is_repository_root:
                self._reload_policy(path)
            if self.directories.get(path) is not directory:
                continue
            if is_changed:
                directory.stamp = stamp
                self._update_entries(path, None)
            elif names := self._find_modified_files(directory):
                self._update_entries(path, names)

    def _find_modified_files(self, directory: _Directory) -> set[str]:
        names = set()
        for path in directory.files:
            self._pause()
            if read_stamp(path) != self.files[path]:
                names.add(Path(path).name)
        return names

    def _reload_policy(self, path: str) -> None:
        if path == str(self.root):
            self.load_root_policy()
        elif directory := self.directories.get(path):
            if directory.policy.is_repository_root and directory.policy.has_index_changed():
                self._remove_subtree(path)
            parent, name = os.path.split(path)
            self._update_entries(parent, {name})

    def _update_entries(self, path: str, names: Collection[str] | None) -> None:
        """List the entries `names` of a directory again, or all of them. Walk the subdirectories that are new."""
        if not (directory := self.directories.get(path)):
            return
        if not (listing := self._walker.list_directory(path, directory.policy, names)):
            self._remove_subtree(path)
            return
        if names is None:
            listed_paths = directory.files | directory.subdirectories
        else:
            listed_paths = {os.path.join(path, name) for name in names}  # noqa: PTH118
        self._remove_files(directory, (directory.files & listed_paths).difference(map(os.fspath, listing.files)))
        self._add_files(directory, listing.files)
        for child in (directory.subdirectories & listed_paths).difference(listing.subdirectories):
            self._remove_subtree(child)
            directory.subdirectories.remove(child)
        for child, policy in listing.subdirectories.items():
            directory.subdirectories.add(child)
            if child not in self.directories or self.directories[child].policy != policy:
                self._remove_subtree(child)
                self._add_subtree(child, policy)

    def _add_subtree(self, root: str, policy: DirectoryPolicy) -> None:
        stamps = {root: _read_directory_stamp(root)}
        for listing in self._walker.walk_tree(root, policy):
            stamps |= {child: _read_directory_stamp(child) for child in listing.subdirectories}
            directory = _Directory(listing.entry_filter, stamps.pop(listing.path), set(), set(listing.subdirectories))
            self.directories[listing.path] = directory
            self._added_directories.add(listing.path)
            self._add_files(directory, listing.files)

    def _remove_subtree(self, root: str) -> None:
        pending = [root]
        while pending:
            if directory := self.directories.pop(pending.pop(), None):
                self._remove_files(directory, set(directory.files))
                pending += directory.subdirectories
                self.revision += 1

    def _add_files(self, directory: _Directory, entries: list[os.DirEntry[str]]) -> None:
        for entry in entries:
            if self.files.get(entry.path) != (stamp := FileStamp.from_status(entry.stat())):
                directory.files.add(entry.path)
                self.files[entry.path] = stamp
                self.revision += 1

    def _remove_files(self, directory: _Directory, paths: set[str]) -> None:
        directory.files -= paths
        for path in paths:
            del self.files[path]
            self.revision += 1


def _is_indexed_file(name: str) -> bool:
    return detect_file_markup(name) is not None or is_bibliography(name)


def _read_directory_stamp(path: str) -> _DirectoryStamp | None:
    """Return None if the last change is so recent that the next one may get the same timestamp."""
    stamps = read_stamp(path), read_stamp(f"{path}/{IGNORE_FILE}")
    now = time.time_ns()
    is_recent = any(stamp and abs(now - stamp.modified_ns) < _TIMESTAMP_RESOLUTION_NS for stamp in stamps)
    return None if is_recent else stamps
