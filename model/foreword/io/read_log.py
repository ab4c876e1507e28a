"""A record of which files were read, with which detected settings, and which were skipped and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from foreword.errors import ForewordError

# Keeps the summary short when, for example, a directory of images is skipped.
_MAX_NAMES_PER_REASON = 20


class NoTextError(ForewordError):
    """A file has no readable text. This is fatal for an explicit file; a discovered file is skipped."""

    def __init__(self, name: str, reason: str, advice: str = "") -> None:
        super().__init__(f"{name} is {reason}. {advice}".strip())
        self.reason = reason


@dataclass
class ReadLog:
    files: list[Path] = field(default_factory=list)  # for each file read, its path or its archive's path
    detections: Counter[str] = field(default_factory=Counter)  # file counts by setting: "as Windows-1250"
    skipped: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # names by reason

    def record_skip(self, name: object, reason: str) -> None:
        self.skipped[reason].append(str(name))

    def __str__(self) -> str:
        detections = ", ".join(f"{count:,} {detection}" for detection, count in self.detections.most_common())
        file_count = len(self.files)
        lines = [f"Read {file_count:,} file{'' if file_count == 1 else 's'}{f' ({detections})' if detections else ''}."]
        for reason, names in self.skipped.items():
            overflow = (
                f", and {len(names) - _MAX_NAMES_PER_REASON:,} more" if len(names) > _MAX_NAMES_PER_REASON else ""
            )
            lines.append(f"Skipped as {reason}: {', '.join(names[:_MAX_NAMES_PER_REASON])}{overflow}")
        return "\n".join(lines)
