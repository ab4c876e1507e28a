"""Read-only queries on what a document can refer to in the other files of its workspace directory."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from foreword.index.prefix_search import find_prefix_range, select_top_indexes
from foreword.text.markup import detect_file_markup
from foreword.text.markup.references import ReferenceKind
from foreword.text.tokens import fold_case, normalize_text
from foreword.workspace.index import IndexSnapshot

type EntryLister = Callable[[str, str], list[str]]  # see `FileTree.list_entries`

_MAX_MATCH_COUNT = 60
# These would end a link's target, or change its meaning.
_PERCENT_ENCODINGS = {ord(character): f"%{ord(character):02X}" for character in " ()<>#?%"}


class ReferenceMatch(NamedTuple):
    text: str
    file_count: int
    is_multi_file: bool  # near-duplicates count as one file


class ReferenceView:
    def __init__(self, snapshot: IndexSnapshot, document: Path, list_entries: EntryLister) -> None:
        self._snapshot, self._document, self._list_entries = snapshot, str(document), list_entries
        self._directory = document.parent

    def find_matches(self, kind: ReferenceKind, prefix: str, markup_name: str) -> list[ReferenceMatch]:
        """Return the most widely used texts that start with `prefix`. A label must be from a file in `markup_name`."""
        table = self._snapshot.references.tables[kind]
        indexes = find_prefix_range(table.texts, prefix)
        path_counts = table.path_counts[indexes.start : indexes.stop]
        matches = []
        for index in sorted((indexes.start + select_top_indexes(path_counts, _MAX_MATCH_COUNT)).tolist()):
            paths = [path for path in table.paths[index] if path != self._document]
            if kind is ReferenceKind.LABEL:
                paths = [path for path in paths if (markup := detect_file_markup(path)) and markup.name == markup_name]
            if paths:
                matches.append(ReferenceMatch(table.texts[index], len(paths), self._has_several_groups(paths)))
        return matches

    def find_paths(self, typed: str) -> list[str]:
        """Return the relative link targets that complete the last component of `typed`, and exist."""
        directory, slash, prefix = typed.rpartition("/")
        if typed.startswith("/"):
            return []
        names = self._list_entries(self._resolve_target(directory), unquote(prefix))
        return [directory + slash + name.translate(_PERCENT_ENCODINGS) for name in names]

    def get_anchors(self, target: str) -> tuple[str, ...] | None:
        """Return the anchors of the file at the relative link `target`, or None if that file is not indexed."""
        references = self._snapshot.references.files.get(self._resolve_target(target))
        return None if references is None else references.get(ReferenceKind.ANCHOR, ())

    def find_titles(self, typed: str) -> list[str]:
        """Return the stems of the file names that start with `typed`, and then those in which a later word does."""
        query = _make_search_key(typed)
        offsets = {title: offset for title, key in self._title_keys.items() if (offset := key.find(query)) >= 0}
        return sorted(offsets, key=lambda title: offsets[title] > 0)

    @cached_property
    def _title_keys(self) -> dict[str, str]:
        titles = (Path(path).stem for path in self._snapshot.files if path != self._document)
        return {title: _make_search_key(title) for title in titles}

    def _resolve_target(self, target: str) -> str:
        return os.path.normpath(self._directory / unquote(target))

    def _has_several_groups(self, paths: Iterable[str]) -> bool:
        files, group_ids = self._snapshot.files, self._snapshot.group_ids
        groups = (group_ids.item(files[path].id) for path in paths if path in files)
        first_group = next(groups, None)
        return any(group != first_group for group in groups)


def _make_search_key(title: str) -> str:
    """Return `title` folded, with a space before each word."""
    return " " + fold_case(normalize_text(title)).replace("-", " ").replace("_", " ")
