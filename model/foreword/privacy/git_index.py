"""The tracked files of a repository, to which ignore patterns do not apply."""

import io
from bisect import bisect_left
from functools import lru_cache

from foreword.io.stamps import FileStamp, read_stamp
from foreword.privacy.git_patterns import read_rule_file

# Index versions 2 and 3 store each path whole, so a path that a byte search does not find is untracked. Parsing takes
# about a second for 100,000 entries, which is as long as several hundred such searches.
_UNCOMPRESSED_HEADERS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
_MAX_BYTE_SEARCH_COUNT = 200


class TrackedFiles:
    """Reads the index only when queried, which is when a pattern has matched."""

    def __init__(self, index_path: str, object_format: str) -> None:
        self._index_path, self._object_format = index_path, object_format
        self._stamp = read_stamp(index_path)
        self._results: dict[bytes, bool] = {}

    def contains_path(self, path: bytes) -> bool:
        """Whether `path`, relative to the working tree, is a tracked file or a directory with one under it."""
        result = self._results[path] = self._search_index(path)
        return result

    def has_changed(self) -> bool:
        """Whether `contains_path` would now return another result for any earlier query."""
        previous, self._stamp = self._stamp, read_stamp(self._index_path)
        return previous != self._stamp and any(self._search_index(path) != old for path, old in self._results.items())

    def _search_index(self, path: bytes) -> bool:
        content = _read_content(self._index_path, self._stamp)
        can_search_bytes = content.startswith(_UNCOMPRESSED_HEADERS) and len(self._results) < _MAX_BYTE_SEARCH_COUNT
        if not content or (can_search_bytes and path + b"/" not in content and path + b"\0" not in content):
            return False
        names = _parse_names(content, self._object_format)
        index = bisect_left(names, prefix := path + b"/")
        return index < len(names) and names[index].startswith(prefix)


@lru_cache(maxsize=2)
def _read_content(index_path: str, stamp: FileStamp | None) -> bytes:
    """`stamp` is only a part of the cache key. With an unreadable index no file is tracked, so all patterns apply."""
    try:
        return read_rule_file(index_path)
    except OSError:
        return b""


@lru_cache(maxsize=2)
def _parse_names(content: bytes, object_format: str) -> list[bytes]:
    """Return the tracked paths, sorted, each with a trailing slash."""
    # Start-up cost: `dulwich.index` is the slowest dulwich module to import, and is rarely needed.
    from dulwich.index import read_index
    from dulwich.object_format import get_object_format

    try:
        return sorted(entry.name + b"/" for entry in read_index(io.BytesIO(content), get_object_format(object_format)))
    except Exception:  # dulwich has no common exception for a corrupt index
        return []
