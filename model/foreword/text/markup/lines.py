"""The shared loop of the line-oriented parsers."""

from collections.abc import Callable
from typing import NamedTuple

from foreword.text.tokens import END_MARKER

# Takes a line, including its line break, and a state. Returns the line's prose and the next state. The prose is None if
# the line has none and ends the paragraph.
type LineMasker[S] = Callable[[str, S], tuple[str | None, S]]


class LineState[S](NamedTuple):
    parser_state: S
    # Set if a very long line is split across blocks. Its remainder is prose if its start was.
    rest_is_prose: bool | None = None


def mask_lines[S](
    text: str, state: LineState[S] | None, mask_line: LineMasker[S], initial_state: S
) -> tuple[str, LineState[S]]:
    """Apply `mask_line` to each line of `text`. `initial_state` applies at the start of a document."""
    parser_state, rest_is_prose = state or LineState(initial_state)
    parts = []
    in_paragraph = True
    for line in text.removesuffix("\n").split("\n") if text else ():
        line += "\n"
        if rest_is_prose is None:
            prose, parser_state = mask_line(line, parser_state)
        else:
            prose, rest_is_prose = line if rest_is_prose else None, None
        parts.append(prose or (END_MARKER if in_paragraph else "\n").rjust(len(line)))
        in_paragraph = prose is not None
    if text and not text.endswith("\n"):
        rest_is_prose = in_paragraph
    return "".join(parts)[: len(text)], LineState(parser_state, rest_is_prose)


def mask_item(line: str, start: int) -> str:
    """Replace the marker `line[:start]` with a paragraph break."""
    return END_MARKER.ljust(start) + line[start:] if start else line


def mask_title(line: str, start: int, end: int = -1) -> str:
    """Keep `line[start:end]` as a paragraph of its own, and mask the rest of the line."""
    return mask_item(line[:end], start).ljust(len(line) - 1) + END_MARKER
