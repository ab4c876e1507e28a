"""Splitting a document into segments whose private lines can be found without reading the text before them."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from foreword.privacy.content import hide_private_lines, is_encrypted

# Scanning this many blocks holds the GIL for about a millisecond.
_TARGET_BLOCK_COUNT = 8
# Whether a label hides the lines after it depends on those lines. In non-space characters.
_MIN_LOOKAHEAD_LENGTH = 200


class Segment(NamedTuple):
    """Consecutive blocks that start at a line, and that no private range enters or leaves."""

    blocks: Sequence[str]  # its own, then the lookahead
    block_count: int  # without the lookahead
    is_encrypted: bool
    is_truncated: bool  # whether the lookahead reaches the end of the document

    def hide_private_lines(self) -> str:
        """Return the segment's part of what `hide_private_lines` returns for the whole document."""
        return hide_private_lines("".join(self.blocks))[: sum(map(len, self.blocks[: self.block_count]))]


class SegmentCache:
    """Keeps the segments of a document's last save, so that the next one scans only the blocks that have changed."""

    def __init__(self) -> None:
        # By the `id` of the first block. An unedited block stays the same object, which the segment keeps alive.
        self._segments: dict[int, Segment] = {}

    def split_segments(self, blocks: list[str]) -> list[Segment]:
        segments, start = [], 0
        while start < len(blocks):
            segments.append(self._find_cached_segment(blocks, start) or self._scan_segment(blocks, start))
            start += segments[-1].block_count
        self._segments = {id(segment.blocks[0]): segment for segment in segments}
        return segments

    def _find_cached_segment(self, blocks: list[str], start: int) -> Segment | None:
        if not (segment := self._segments.get(id(blocks[start]))):
            return None
        stop = start + len(segment.blocks)
        # The end of the document may have cut the lookahead short, and blocks may have been appended since.
        is_valid = blocks[start:stop] == segment.blocks and (stop == len(blocks) or not segment.is_truncated)
        return segment if is_valid else None

    def _scan_segment(self, blocks: list[str], start: int) -> Segment:
        # Ending where a cached segment starts makes that one usable, even if blocks were inserted before it.
        limit = min(start + _TARGET_BLOCK_COUNT, len(blocks))
        stop = next((index for index in range(start + 1, limit) if id(blocks[index]) in self._segments), limit)
        while True:
            time.sleep(0)  # releases the GIL to a waiting keystroke
            stop = _find_boundary(blocks, stop)
            lookahead_stop = _find_lookahead_stop(blocks, stop)
            segment = Segment(
                blocks[start:lookahead_stop],
                stop - start,
                is_encrypted("".join(blocks[start:stop])),
                lookahead_stop == len(blocks),
            )
            # A private range that continues in the next block masks the last line break too.
            if stop == len(blocks) or segment.hide_private_lines().endswith("\n"):
                return segment
            stop = min(start + 2 * segment.block_count, len(blocks))


def _find_boundary(blocks: list[str], index: int) -> int:
    """Return the first index from `index` at which a line starts, and not inside a label such as "recovery⏎phrase"."""
    while index < len(blocks):
        previous = blocks[index - 1]
        if len(previous) > 1 and previous[-1] == "\n" and not previous[-2].isalpha():
            break
        index += 1
    return index


def _find_lookahead_stop(blocks: list[str], index: int) -> int:
    length = 0
    while index < len(blocks) and (length < _MIN_LOOKAHEAD_LENGTH or not blocks[index - 1].endswith("\n")):
        length += sum(map(len, blocks[index].split()))
        index += 1
    return index
