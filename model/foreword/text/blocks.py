"""Splits a document into small blocks, so that the cost of an edit is independent of the document's length."""

import re
from collections.abc import Iterator

TARGET_BLOCK_LENGTH = 1000
# A longer paragraph is split across blocks. Inline markup that spans the split is parsed as unclosed.
MAX_PARAGRAPH_LENGTH = 4000

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
# Each pattern matches up to the last boundary of one kind. They are in order of preference.
_BOUNDARY_PATTERNS = [re.compile(rf"(?s:.*){boundary}") for boundary in (_BLANK_LINE.pattern, r"\n", r"[.!?] ", r"\s")]


def normalize_line_endings(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_blocks(text: str) -> Iterator[str]:
    """Yield one or more blocks whose concatenation is `text`."""
    start = 0
    while (end := _find_block_end(text, start)) < len(text):
        yield text[start:end]
        start = end
    yield text[start:]


def _find_block_end(text: str, start: int) -> int:
    if len(text) - start <= TARGET_BLOCK_LENGTH:
        return len(text)
    limit = start + TARGET_BLOCK_LENGTH
    last_blank_line = _BOUNDARY_PATTERNS[0].match(text, start, limit)
    if boundary := last_blank_line or _BLANK_LINE.search(text, start, start + MAX_PARAGRAPH_LENGTH):
        return boundary.end()
    if len(text) - start <= MAX_PARAGRAPH_LENGTH:
        return len(text)
    for pattern in _BOUNDARY_PATTERNS[1:]:
        if boundary := pattern.match(text, start, limit):
            return boundary.end()
    return limit


def score_block_boundary(block: str) -> int:
    """Return 3 if `block` ends with a blank line, 2 for a line break, 1 for other whitespace, and otherwise 0."""
    trailing_whitespace = block[len(block.rstrip()) :]
    if trailing_whitespace.endswith("\n"):
        return 3 if _BLANK_LINE.search(trailing_whitespace) else 2
    return 1 if trailing_whitespace else 0
