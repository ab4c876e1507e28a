"""The reference targets of a workspace directory's files. One thread updates them, and publishes snapshots."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.text.markup.reference_targets import ReferenceTarget
from foreword.text.markup.references import ReferenceKind

type FileReferences = dict[ReferenceKind, tuple[str, ...]]  # the distinct texts of each kind

# Limits the memory for a generated file, such as a listing of identifiers.
_MAX_TEXT_COUNT_PER_KIND = 3000
# An anchor is looked up by its file, never by its prefix.
_TABLE_KINDS = (
    ReferenceKind.CODE,
    ReferenceKind.CODE_WORD,
    ReferenceKind.LINK,
    ReferenceKind.CITATION,
    ReferenceKind.LABEL,
)


class ReferenceTable(NamedTuple):
    """The texts of one kind, sorted so that a prefix is a range. The fields are parallel."""

    texts: list[str]
    paths: list[tuple[str, ...]]  # of the files that contain each text
    path_counts: NDArray[np.int32]


class ReferenceSnapshot(NamedTuple):
    tables: dict[ReferenceKind, ReferenceTable]
    files: dict[str, FileReferences]  # by path


def collect_references(targets: Iterable[ReferenceTarget], pause: Callable[[], None]) -> FileReferences:
    texts: defaultdict[ReferenceKind, dict[str, None]] = defaultdict(dict)
    last_offset = 0
    for kind, text, offset in targets:
        texts[kind][text] = None
        if offset != last_offset:
            last_offset = offset
            pause()
    return {kind: tuple(map(intern, list(distinct)[:_MAX_TEXT_COUNT_PER_KIND])) for kind, distinct in texts.items()}


class ReferenceIndex:
    def __init__(self) -> None:
        self._files: dict[str, FileReferences] = {}
        self._paths: dict[ReferenceKind, dict[str, tuple[str, ...]]] = {kind: {} for kind in _TABLE_KINDS}
        self._tables: dict[ReferenceKind, ReferenceTable] = {}  # only those that are up to date

    def has_file(self, path: str, references: FileReferences) -> bool:
        return self._files.get(path) == references

    def add_file(self, path: str, references: FileReferences) -> None:
        self.remove_file(path)
        self._files[path] = references
        own_path = (path,)  # shared by the texts that no other file has
        for kind in references.keys() & self._paths.keys():
            paths = self._paths[kind]
            for text in references[kind]:
                paths[text] = paths[text] + own_path if text in paths else own_path
            self._tables.pop(kind, None)

    def remove_file(self, path: str) -> bool:
        """Return whether the index had the file."""
        if (references := self._files.pop(path, None)) is None:
            return False
        for kind in references.keys() & self._paths.keys():
            paths = self._paths[kind]
            for text in references[kind]:
                index = paths[text].index(path)
                paths[text] = paths[text][:index] + paths[text][index + 1 :]
                if not paths[text]:
                    del paths[text]
            self._tables.pop(kind, None)
        return True

    def create_snapshot(self, pause: Callable[[], None]) -> ReferenceSnapshot:
        for kind in self._paths.keys() - self._tables.keys():
            texts = sorted(self._paths[kind])
            pause()
            paths = list(map(self._paths[kind].__getitem__, texts))
            # In sorted order, the next sort takes linear time.
            self._paths[kind] = dict(zip(texts, paths, strict=True))
            pause()
            self._tables[kind] = ReferenceTable(texts, paths, np.fromiter(map(len, paths), np.int32, len(paths)))
        return ReferenceSnapshot(self._tables.copy(), self._files.copy())
