"""The plain text parser. A blank line or a bullet starts a new sentence; a single line break does not."""

import re

from foreword.text.markup.mask import mask_as_code, mask_as_end
from foreword.text.tokens import END_MARKER

_BLANK_LINE = re.compile(r"\n(?=[ \t>]*\n)")
_BULLET = re.compile(r"\n[ \t>]*(?:[-*+•]|\d{1,3}[.)])[ \t]")
_BACKTICKS = re.compile(rf"`[^`\n{END_MARKER}]+`")


def mask_block(text: str, previous_character: str | None) -> tuple[str, str]:
    """The state, `previous_character`, is a line break if the preceding text ended with one, and otherwise a space."""
    prose = _BACKTICKS.sub(
        mask_as_code, _BLANK_LINE.sub(END_MARKER, _BULLET.sub(mask_as_end, (previous_character or "\n") + text))
    )
    # If the prepended line break became an END_MARKER, move that onto the blank line or bullet that caused it.
    prose = prose[0] + prose[2:] if prose[0] == END_MARKER else prose[1:]
    return prose, "\n" if text.endswith("\n") else " "
