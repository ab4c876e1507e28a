"""Masking only the requested ranges of a saved document, with the same result as masking all of it.

What is masked at an offset depends on all the text before it: a code fence or a "Passwords" section may be open. So
each block is scanned once, and the result is cached for as long as the block is not edited.
"""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from foreword.learning.private_segments import SegmentCache
from foreword.learning.snapshot import DocumentSnapshot
from foreword.text.markup import MarkupState


class _Transition(NamedTuple):
    block: str
    state: MarkupState
    next_state: MarkupState


class MaskCache:
    """What the saves of one document have found out about its blocks."""

    def __init__(self) -> None:
        self.segments = SegmentCache()
        # By the `id` of the block, which the transition keeps alive.
        self.transitions: dict[int, _Transition] = {}


class MaskedSnapshot:
    """A `MaskedText` that masks on demand."""

    def __init__(self, snapshot: DocumentSnapshot, cache: MaskCache) -> None:
        self._snapshot, blocks = snapshot, snapshot.blocks
        self._transitions = cache.transitions = {
            key: cache.transitions[key] for key in map(id, blocks) if key in cache.transitions
        }
        self._states: list[MarkupState] = [None]  # before each block, as far as they have been needed
        segments = cache.segments.split_segments(blocks)
        offsets = list(accumulate(map(len, blocks), initial=0))
        first_blocks = accumulate((segment.block_count for segment in segments), initial=0)
        self.length = 0 if any(segment.is_encrypted for segment in segments) else offsets[-1]
        self._text = _ChunkReader(offsets, blocks.__getitem__)
        self._prose = _ChunkReader(offsets, self._mask_block)
        self._public_text = _ChunkReader(
            [offsets[index] for index in first_blocks], lambda index: segments[index].hide_private_lines()
        )

    def read_text(self, start: int, end: int) -> str:
        return self._text.read_range(start, end)

    def read_prose(self, start: int, end: int) -> str:
        return self._prose.read_range(start, end)

    def read_public_text(self, start: int, end: int) -> str:
        return self._public_text.read_range(start, end)

    def _mask_block(self, index: int) -> str:
        while len(self._states) <= index:
            self._states.append(self._find_next_state(len(self._states) - 1))
        return self._parse_block(index)[0]

    def _find_next_state(self, index: int) -> MarkupState:
        snapshot = self._snapshot
        block, state = snapshot.blocks[index], self._states[index]
        parsed_input, next_state = snapshot.parsed_inputs[index], snapshot.next_states[index]
        if parsed_input and next_state and parsed_input[0] == block and parsed_input[1].markup == state:
            return next_state.markup
        if (transition := self._transitions.get(id(block))) and transition.state == state:
            return transition.next_state
        return self._parse_block(index)[1]

    def _parse_block(self, index: int) -> tuple[str, MarkupState]:
        time.sleep(0)  # releases the GIL to a waiting keystroke
        block, state = self._snapshot.blocks[index], self._states[index]
        prose, next_state = self._snapshot.markup.mask_block(block, state)
        self._transitions[id(block)] = _Transition(block, state, next_state)
        return prose, next_state


class _ChunkReader:
    """Reads ranges of a text whose chunk at `index` is `load_chunk(index)`, and starts at `offsets[index]`."""

    def __init__(self, offsets: list[int], load_chunk: Callable[[int], str]) -> None:
        self._offsets, self._load_chunk = offsets, load_chunk
        self._chunks: dict[int, str] = {}  # those of the last range, which the next one often overlaps

    def read_range(self, start: int, end: int) -> str:
        offsets, cached = self._offsets, self._chunks
        indexes = range(bisect_right(offsets, start) - 1, min(bisect_left(offsets, end), len(offsets) - 1))
        self._chunks = {index: cached[index] if index in cached else self._load_chunk(index) for index in indexes}
        return "".join(
            chunk[max(start - offsets[index], 0) : end - offsets[index]] for index, chunk in self._chunks.items()
        )
