"""File metadata that is available without reading the file."""

import os
import stat
from typing import NamedTuple

# Windows: FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_RECALL_ON_OPEN and FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS.
_PLACEHOLDER_ATTRIBUTES = 0x1000 | 0x40000 | 0x400000


class FileStamp(NamedTuple):
    """A file's modification time and size, for change detection."""

    modified_ns: int
    size: int

    @classmethod
    def from_status(cls, status: os.stat_result) -> FileStamp:
        return cls(status.st_mtime_ns, status.st_size)


def read_stamp(path: str) -> FileStamp | None:
    """Return None if `path` is missing or inaccessible."""
    try:
        return FileStamp.from_status(os.stat(path))  # noqa: PTH116
    except OSError:
        return None


def is_cloud_placeholder(status: os.stat_result) -> bool:
    """Whether reading the file or directory would make OneDrive, iCloud or another provider download it."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _PLACEHOLDER_ATTRIBUTES
        or getattr(status, "st_flags", 0) & stat.SF_DATALESS
    )
