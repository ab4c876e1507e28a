"""An editable document, stored as blocks. A block is reparsed only if its text or its initial parser state changes."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from foreword.errors import ForewordError
from foreword.text.abbreviations import ABBREVIATIONS
from foreword.text.blocks import normalize_line_endings, score_block_boundary, split_blocks
from foreword.text.markup import Markup, MarkupState
from foreword.text.positions import Position, PositionEncoding
from foreword.text.terms import find_masked_identifiers, find_terms
from foreword.text.tokens import CURSOR, END, find_word_span, tokenize

MAX_DOCUMENT_LENGTH = 32_000_000
# A document of up to this many blocks is parsed completely for each request. In a larger one, only the blocks within
# CURSOR_BLOCK_RADIUS of the cursor are.
MAX_EAGER_BLOCK_COUNT = 256
CURSOR_BLOCK_RADIUS = 24

# Complete words, each followed by a space. Inserting them between a prose word and the cursor does not change how the
# rest of the block is parsed.
_PLAIN_WORDS = re.compile(r"(?<=[\w,.;?!] )(?:[^\W_]++(?:['’-][^\W_]++)*+[,.;?!]? )++")

# Each call of `frozenset()` allocates 216 bytes, so all blocks of prose share this one.
NO_IDENTIFIERS: frozenset[str] = frozenset()
_START = Position(0, 0)


class ParserState(NamedTuple):
    """The state that the preceding text passes to a block."""

    markup: MarkupState = None
    starts_sentence: bool = True


class BlockProse(NamedTuple):
    """The tokens, terms and identifiers extracted from one block."""

    tokens: list[str]
    terms: list[str]
    identifiers: frozenset[str] = NO_IDENTIFIERS  # from the code around the comments of a source file


@dataclass(slots=True)
class Block[Counts]:
    text: str
    counts: Counts | None = None
    prose: BlockProse | None = None  # retained only while the cursor is in the block
    # The text and initial state from which `counts` and `next_state` were computed.
    parsed_input: tuple[str, ParserState] | None = None
    next_state: ParserState | None = None


class Cursor(NamedTuple):
    """A position in a block, with the block's text split around the word at that position."""

    block_index: int
    before: str
    typed: str
    rest_of_word: str
    after: str


class Change(NamedTuple):
    """An edit. `start` and `end` are character offsets in the document, and `blocks` are the affected indexes."""

    start: int
    end: int
    inserted_length: int
    blocks: range
    removed_text: str


class Document[Counts]:
    """A text buffer that parses its blocks incrementally.

    `recount(old_counts, prose)` returns the new counts of a block. `old_counts` is None for a new block, and `prose` is
    empty for a deleted one.
    """

    def __init__(
        self,
        text: str,
        markup: Markup,
        encoding: PositionEncoding,
        recount: Callable[[Counts | None, BlockProse], Counts],
    ) -> None:
        _check_length(len(text))
        self.markup = markup
        self.encoding = encoding
        self.abbreviations = ABBREVIATIONS  # call `invalidate_blocks` after assigning
        self.blocks: list[Block[Counts]] = list(map(Block, split_blocks(normalize_line_endings(text))))
        self._recount = recount
        self._length = sum(len(block.text) for block in self.blocks)
        self._starts = [_START]  # start positions of the leading blocks, computed lazily
        self._offsets = [0]  # the same positions as character offsets
        self._stale = range(len(self.blocks))  # every block outside this range is up to date
        self._cursor: Cursor | None = None
        # The last position that was resolved or typed up to, and its block index and offset. Most requests repeat it.
        self._last_position, self._last_location = _START, (0, 0)

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks)

    @property
    def end(self) -> Position:
        self._compute_starts(Position(self._length + 1, 0))
        return self.encoding.advance_position(self._starts[-1], self.blocks[-1].text)

    @property
    def has_unread_blocks(self) -> bool:
        """Whether `parse_stale_blocks` has background work. A small document is parsed on request instead."""
        return len(self.blocks) > MAX_EAGER_BLOCK_COUNT and len(self._stale) > 2

    def edit(self, start: Position, end: Position, text: str) -> Change:
        """Replace a span with `text`. A position past the end of its line or of the document is clamped to that end."""
        first, start_offset = last, end_offset = self._locate_position(start)
        if end != start:
            (first, start_offset), (last, end_offset) = sorted([(first, start_offset), self._locate_position(end)])
        blocks, text = self.blocks, normalize_line_endings(text)
        old_text = blocks[first].text if first == last else "".join([block.text for block in blocks[first : last + 1]])
        suffix = blocks[last].text[end_offset:]
        removed_text = old_text[start_offset : len(old_text) - len(suffix)]
        length = self._length + len(text) - len(removed_text)
        _check_length(length)
        self._length = length

        new_text = old_text[:start_offset] + text + suffix
        if not suffix or suffix.isspace():
            new_text, last = self._merge_following_blocks(new_text, last)
        block_texts = list(split_blocks(new_text))
        self._replace_blocks(first, last, block_texts)

        if end == start and last == first and len(block_texts) == 1 and "\n" not in text and min(start) >= 0:
            self._last_position = Position(start.line, start.column + self.encoding.count_units(text))
            self._last_location = first, start_offset + len(text)
        else:
            self._last_position, self._last_location = _START, (0, 0)
        offset = self._offsets[first] + start_offset
        changed_blocks = range(first, max(last + 1, first + len(block_texts)))
        return Change(offset, offset + len(removed_text), len(text), changed_blocks, removed_text)

    def clamp_position(self, position: Position) -> Position:
        index, offset = self._locate_position(position)
        return self.encoding.advance_position(self._starts[index], self.blocks[index].text[:offset])

    def get_cursor(self, position: Position) -> Cursor:
        index, offset = self._locate_position(position)
        text = self.blocks[index].text
        start, end = find_word_span(text, offset)
        return Cursor(index, text[:start], text[start:offset], text[offset:end], text[end:])

    def get_text_around(self, cursor: Cursor, max_length: int) -> tuple[str, str, int]:
        """Return up to `max_length` characters before and after the word at `cursor`, and that word's offset."""
        before, first = cursor.before, cursor.block_index
        while len(before) < max_length and first:
            first -= 1
            before = self.blocks[first].text + before
        after, last = cursor.after, cursor.block_index
        while len(after) < max_length and last + 1 < len(self.blocks):
            last += 1
            after += self.blocks[last].text
        return before[-max_length:], after[:max_length], self._offsets[cursor.block_index] + len(cursor.before)

    def parse_around(self, cursor: Cursor) -> tuple[list[Counts], Counts, list[Counts]]:
        """Return the counts of the blocks before, at and after `cursor`. The token CURSOR replaces the word there."""
        self._release_cursor()
        self._cursor, index = cursor, cursor.block_index
        self._mark_stale(index, index + 1)
        start = max(index - CURSOR_BLOCK_RADIUS, 0)
        stop = min(index + CURSOR_BLOCK_RADIUS + 1, len(self.blocks))
        if len(self.blocks) <= MAX_EAGER_BLOCK_COUNT:
            self.parse_stale_blocks(MAX_EAGER_BLOCK_COUNT)
        else:
            for nearby_index in range(start, stop):
                self._parse_block(nearby_index)
        counts = [block.counts for block in self.blocks[start:stop] if block.counts is not None]
        return counts[: index - start], counts[index - start], counts[index - start + 1 :]

    def parse_stale_blocks(self, max_block_count: int) -> bool:
        """Parse up to `max_block_count` stale blocks. Return whether any stale blocks remain."""
        while self._stale and max_block_count:
            index, self._stale = self._stale[0], self._stale[1:]
            max_block_count -= self._parse_block(index)
        return bool(self._stale)

    def invalidate_blocks(self) -> None:
        for block in self.blocks:
            block.parsed_input = None
        self._mark_stale(0, len(self.blocks))

    def _parse_block(self, index: int) -> bool:
        """Update the counts of the block at `index`. Return False if they were already up to date."""
        block = self.blocks[index]
        cursor = self._cursor if self._cursor and self._cursor.block_index == index else None
        sides = (cursor.before, cursor.after) if cursor else (block.text,)
        text = CURSOR.join([side.replace(CURSOR, " ") for side in sides])
        state = self._get_state_before(index)
        if block.parsed_input == (text, state):
            return False
        prose = _extend_prose(block, text, state, self.abbreviations)
        if prose is None:
            masked, markup_state = self.markup.mask_block(text, state.markup)
            tokens = [END] * state.starts_sentence + tokenize(masked, self.abbreviations)
            identifiers = find_masked_identifiers(text, masked) if self.markup.is_code else NO_IDENTIFIERS
            prose = BlockProse(tokens, find_terms(masked), identifiers)
            next_state = ParserState(markup_state, tokens[-1:] == [END])
            if next_state != block.next_state:
                self._mark_stale(index + 1, index + 2)
            # Most blocks end in the state in which they start, and can share that object.
            block.next_state = state if next_state == state else next_state
        block.parsed_input, block.prose = (text, state), prose if cursor else None
        block.counts = self._recount(block.counts, prose)
        return True

    def _get_state_before(self, index: int) -> ParserState:
        if not index:
            return ParserState()
        # In a large document, the previous block may not be parsed yet. Until it is, assume that no markup is open.
        return self.blocks[index - 1].next_state or ParserState(self.markup.mask_block("\n\n")[1])

    def _merge_following_blocks(self, text: str, index: int) -> tuple[str, int]:
        """Append blocks to `text`, the edited text of the block at `index`, while it is empty or has a worse boundary.

        Returns the merged text and the index of the last block in it.
        """
        while index + 1 < len(self.blocks) and (
            not text or score_block_boundary(text) < score_block_boundary(self.blocks[index].text)
        ):
            index += 1
            text += self.blocks[index].text
        return text, index

    def _replace_blocks(self, first: int, last: int, block_texts: list[str]) -> None:
        self._release_cursor()
        self.blocks[first].text = block_texts[0]
        del self._starts[first + 1 :], self._offsets[first + 1 :]
        if last > first or len(block_texts) > 1:
            for block in self.blocks[first + 1 : last + 1]:
                if block.counts is not None:
                    self._recount(block.counts, BlockProse([], []))
            self.blocks[first + 1 : last + 1] = [Block(block_text) for block_text in block_texts[1:]]
            if self._stale:
                # The stale blocks may have shifted in either direction.
                self._mark_stale(first, self._stale.stop + len(block_texts))
        self._mark_stale(first, first + len(block_texts) + 1)

    def _release_cursor(self) -> None:
        if self._cursor:
            self._mark_stale(self._cursor.block_index, self._cursor.block_index + 1)
            self._cursor = None

    def _mark_stale(self, start: int, stop: int) -> None:
        if self._stale:
            start, stop = min(start, self._stale.start), max(stop, self._stale.stop)
        self._stale = range(start, min(stop, len(self.blocks)))

    def _compute_starts(self, position: Position) -> None:
        """Extend `_starts` and `_offsets` to the first block that starts after `position`, or to the last block."""
        starts = self._starts
        while len(starts) < len(self.blocks) and starts[-1] <= position:
            text = self.blocks[len(starts) - 1].text
            starts.append(self.encoding.advance_position(starts[-1], text))
            self._offsets.append(self._offsets[-1] + len(text))

    def _locate_position(self, position: Position) -> tuple[int, int]:
        """Return the index of the block that contains `position`, and the character offset in that block."""
        if position != self._last_position:
            self._last_position, self._last_location = position, self._compute_location(position)
        return self._last_location

    def _compute_location(self, position: Position) -> tuple[int, int]:
        self._compute_starts(position)
        starts = self._starts
        index = max(bisect_right(starts, position) - 1, 0)
        text, line_delta = self.blocks[index].text, position.line - starts[index].line
        *skipped_lines, rest = text.split("\n", max(line_delta, 0))
        if len(skipped_lines) < line_delta:
            return index, len(text)
        column = position.column if line_delta else position.column - starts[index].column
        return index, len(text) - len(rest) + self.encoding.get_offset(rest.partition("\n")[0], max(column, 0))


def _extend_prose[Counts](
    block: Block[Counts], text: str, state: ParserState, abbreviations: frozenset[str]
) -> BlockProse | None:
    """Return the prose of `text` without parsing its markup.

    Returns None unless `text` is the block's last input with only plain words inserted before the cursor.
    """
    if not block.prose or not block.parsed_input or block.parsed_input[1] != state or CURSOR not in block.prose.tokens:
        return None
    before, _, after = block.parsed_input[0].partition(CURSOR)
    added = _PLAIN_WORDS.match(text, len(before))
    if not added or text != f"{before}{added[0]}{CURSOR}{after}":
        return None
    tokens, terms, identifiers = block.prose
    cursor_index = tokens.index(CURSOR)
    return BlockProse(
        tokens[:cursor_index] + tokenize(added[0], abbreviations) + tokens[cursor_index:],
        terms + find_terms(added[0]),
        identifiers,
    )


def _check_length(length: int) -> None:
    if length > MAX_DOCUMENT_LENGTH:
        raise ForewordError(f"The document is over the limit of {MAX_DOCUMENT_LENGTH:,} characters.")
