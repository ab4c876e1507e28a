"""Masks non-prose characters while preserving the offsets of the prose."""

import re

from foreword.text.tokens import CODE_MARKER, END_MARKER

# Markup parsers treat this character as text, and the tokenizer ignores it.
FILLER = "\x01"
TAB_WIDTH = 4
# Markup that does not split a word when it is between two letters: un*believ*able, M{\"u}ller.
_INSIDE_WORD = frozenset({"*", "**", "{", "}"})


def mask_as_spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def mask_as_code(match: re.Match[str]) -> str:
    """Put CODE_MARKER at the end of the match, so that a suffix stays attached to it, as in `list`s."""
    return CODE_MARKER.rjust(len(match[0]))


def mask_as_end(match: re.Match[str]) -> str:
    return END_MARKER.ljust(len(match[0]))


class Mask:
    """Builds the prose of a text from left to right. Skipped characters become spaces.

    Inline code becomes one CODE_MARKER, and a paragraph break one END_MARKER. Markup inside a word becomes FILLER.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._parts: list[str] = []
        self._length = 0
        self._paragraph_ended = False

    def keep_span(self, start: int, end: int) -> None:
        start = max(start, self._length)
        if prose := self._text[start : max(end, 0)]:
            self.write_prose(start, prose)

    def mark_code(self, start: int, end: int) -> None:
        if self._length < (end := min(end, len(self._text))):
            self.write_prose(end - 1, CODE_MARKER)

    def end_paragraph(self) -> None:
        """Replace the next skipped character with END_MARKER."""
        self._paragraph_ended = True

    def __str__(self) -> str:
        self.write_prose(len(self._text), "")
        return "".join(self._parts)

    def write_prose(self, start: int, prose: str) -> None:
        """Write `prose` over the same number of characters at offset `start`."""
        if gap := start - self._length:
            if self._paragraph_ended:
                self._parts.append(END_MARKER.ljust(gap))
            else:
                self._parts.append((FILLER if self._is_inside_word(start, prose[:1]) else " ") * gap)
        self._parts.append(prose)
        self._length, self._paragraph_ended = start + len(prose), False

    def _is_inside_word(self, start: int, following: str) -> bool:
        if not (following and self._parts and self._parts[-1].rstrip(FILLER)[-1:].isalnum()):
            return False
        gap = self._text[self._length : start]
        return gap in _INSIDE_WORD if following.isalnum() else following in "'’-_" and "\n" not in gap


def contract_tabs(prose: str, text: str) -> str:
    """Convert `prose`, extracted from `text.expandtabs(TAB_WIDTH)`, to the offsets of `text`."""
    if len(prose) == len(text):
        return prose
    parts: list[str] = []
    start = column = 0
    for segment in text.split("\t"):
        column = len(segment) - segment.rfind("\n") - 1 if "\n" in segment else column + len(segment)
        width = TAB_WIDTH - column % TAB_WIDTH
        end = start + len(segment)
        tab = prose[end : end + width]
        parts += prose[start:end], tab.strip()[:1] or tab[:1]
        start, column = end + width, column + width
    return "".join(parts)
