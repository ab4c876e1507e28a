"""Options for reading input files."""

from dataclasses import dataclass
from enum import StrEnum


class Layout(StrEnum):
    """How the text of a file is laid out."""

    LINES = "lines"  # one post per line
    WRAPPED = "wrapped"  # multi-line paragraphs separated by blank lines
    MARKDOWN = "markdown"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    tokenized: bool = False
    layout: Layout | None = None  # default: the markup that the file name implies, or else one post per line
    fields: tuple[str, ...] = ()  # JSON fields or table columns; default: detect the text field
    encoding: str | None = None  # default: detect per file
