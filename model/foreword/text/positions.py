"""Line and column positions. Editors count columns in bytes, UTF-16 code units or characters."""

from enum import Enum
from typing import NamedTuple


class Position(NamedTuple):
    """A zero-based line and column. Only CR, LF and CRLF end a line."""

    line: int
    column: int


class PositionEncoding(Enum):
    """The code unit in which columns are counted."""

    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def count_units(self, text: str) -> int:
        if text.isascii() or self is PositionEncoding.UTF32:
            return len(text)
        if self is PositionEncoding.UTF8:
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2

    def get_offset(self, line: str, column: int) -> int:
        """Return the number of complete characters of `line` before `column`."""
        if line.isascii():
            return min(column, len(line))
        offset = 0
        # No character is wider than four units, so a step of a quarter of the distance cannot overshoot.
        while offset < len(line):
            step = line[offset : offset + max(column // 4, 1)]
            column -= self.count_units(step)
            if column < 0:
                break
            offset += len(step)
        return offset

    def advance_position(self, start: Position, text: str) -> Position:
        """Return the end position of `text` if it begins at `start`. `text` must have LF line endings."""
        last_line_start = text.rfind("\n") + 1
        if not last_line_start:
            return Position(start.line, start.column + self.count_units(text))
        return Position(start.line + text.count("\n"), self.count_units(text[last_line_start:]))
