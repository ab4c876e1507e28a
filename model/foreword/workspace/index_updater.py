"""Keeping the index of one workspace directory consistent with its files and open buffers."""

import os
import time
from collections.abc import Callable, Mapping
from functools import cache
from itertools import accumulate
from pathlib import Path

from foreword.errors import ForewordError
from foreword.io.decoding import decode_text
from foreword.io.stamps import FileStamp, is_cloud_placeholder
from foreword.text.markup import detect_file_markup
from foreword.text.markup.reference_targets import find_bibliography_keys, is_bibliography
from foreword.text.sequences import get_common_prefix_length
from foreword.workspace.file_content import parse_content
from foreword.workspace.file_tree import FileTree
from foreword.workspace.index import WorkspaceIndex
from foreword.workspace.limits import MAX_FILE_COUNT, MAX_FILE_SIZE, MAX_TOTAL_SIZE


class IndexUpdater:
    def __init__(self, tree: FileTree, pause: Callable[[], None]) -> None:
        self.index = WorkspaceIndex(pause)
        self.tree, self._pause = tree, pause
        self._versions: dict[str, FileStamp | int] = {}  # by path, the indexed file's stamp or buffer's hash

    def update_index(self, buffers: Mapping[Path, str], active_document: Path) -> None:
        """Index the files that have changed. A text in `buffers` has priority over the file on disk."""
        texts = {str(path): text for path, text in buffers.items() if self.tree.allows_file(path)}
        stamps = self.tree.files | {path: FileStamp(time.time_ns(), len(text)) for path, text in texts.items()}
        # Bibliographies have their own limits, so that a large one displaces no prose.
        bibliographies = {path: stamps.pop(path) for path in list(filter(is_bibliography, stamps))}
        paths = _select_within_limits(bibliographies, active_document) + _select_within_limits(stamps, active_document)
        stamps |= bibliographies
        versions = {path: hash(texts[path]) if path in texts else stamps[path] for path in paths}
        for path in self._versions.keys() - versions.keys():
            self.index.remove_file(path)
        for path, version in versions.items():
            if version != self._versions.get(path):
                self._index_file(path, texts[path] if path in texts else _read_file(Path(path)))
        self._versions = versions
        self.index.publish_snapshot()

    def _index_file(self, path: str, text: str | None) -> None:
        if text is None:
            self.index.remove_file(path)
        elif markup := detect_file_markup(path):
            self.index.add_file(path, parse_content(text, markup, self._pause))
        else:
            self.index.add_bibliography(path, find_bibliography_keys(text))


def _read_file(path: Path) -> str | None:
    """Return None for a file that is missing, locked or not text. The user did not name it, so this is not an error."""
    try:
        # A cloud provider may have evicted the file since it was listed.
        if is_cloud_placeholder(path.stat()):
            return None
        with path.open("rb") as file:
            return decode_text(file.read(_get_max_size(path.name)), path.name)
    except OSError, ForewordError:
        return None


def _get_max_size(path: str) -> int:
    return MAX_TOTAL_SIZE if is_bibliography(path) else MAX_FILE_SIZE


def _select_within_limits(stamps: Mapping[str, FileStamp], active_document: Path) -> list[str]:
    """Return the paths that fit the limits, by directory distance from `active_document` and then newest first."""
    document_parts = active_document.parent.parts

    @cache
    def get_distance(directory: str) -> int:
        parts = Path(directory).parts
        return len(document_parts) + len(parts) - 2 * get_common_prefix_length(document_parts, parts)

    paths = [path for path, stamp in stamps.items() if stamp.size <= _get_max_size(path)]
    paths.sort(key=lambda path: (get_distance(path.rpartition(os.sep)[0]), -stamps[path].modified_ns))
    total_sizes = accumulate(stamps[path].size for path in paths[:MAX_FILE_COUNT])
    return paths[: sum(size <= MAX_TOTAL_SIZE for size in total_sizes)]
