"""Extracts the prose of comments and docstrings, without their markers, examples, tags and tool directives."""

import re
from typing import NamedTuple

from foreword.text.markup.inline import BACKTICKS, mask_inline
from foreword.text.markup.lines import LineState, mask_item, mask_lines
from foreword.text.markup.mask import mask_as_spaces
from foreword.text.tokens import END_MARKER

_OPENER = re.compile(
    rf"""(?<![^\n{END_MARKER}])[ \t]*+
    (?://++!?|/\*++!?|\*++(?!/)|<!--|<\#|\#++[!:'|=]?
        |--\[=*\[|--++[ ]?[|^]?|\{{-\|?|\(\*++|;++|%++|[rRuU]?(?:\"{{3}}|'{{3}})|=\w+)""",
    re.VERBOSE,
)
_CLOSER = re.compile(r"""\*+/|\"{3}|'{3}|-->|-\}|\*\)""")
_MARGIN = re.compile(rf"[ \t{END_MARKER}]*")
_FENCE = re.compile(r"```(?!.*`)|~~~|</?(?:pre|code)>\s*$|[@\\](?:end)?code\b")
_EXAMPLE = re.compile(r">>>|\$ |@example\b")
_NO_PROSE = re.compile(
    r"""(?:noqa|nolint|NOLINT|eslint-|prettier-|shellcheck[ ]|SPDX-|-\*-|\+build|go:\w|:r?type\b
        |(?:type|pylint|pyright|mypy|ruff|fmt|pragma|isort|vim?):[ ])
    # Code that is commented out: an assignment, a call, or a line that opens or closes a block.
    | [\w.\[\]]+[ ][-+:|]?=[ ] | [\w.]+\(.*\);?\s*$ | .*(?:[{]|\);)\s*$ | [}]""",
    re.VERBOSE,
)
_ITEM = re.compile(
    r"""(?:[-+*•]|\d{1,3}[.)])[ \t] | (?:TODO|FIXME|NOTE|XXX)(?:\(\S*\))?: | :[\w *]+:(?=\s)
    | [@\\](?:t?param|arg|property|throws|exception)\b(?:\[.*?\])?(?:[ ]+\{.*?\})?(?:[ ]+\S+)?
    | @[\w-]+:?(?:[ ]+\{.*?\})?""",
    re.VERBOSE,
)
_NOT_PROSE = re.compile(
    rf"""(?P<code>(?::[\w:]{{1,40}}:)?{BACKTICKS} | \{{@[^}}{END_MARKER}]*\}}?)
    | </?[A-Za-z]+(?:[ ]\w+=[^>\n{END_MARKER}]*)?/?> | \]\([^)\s{END_MARKER}]*\)?""",
    re.VERBOSE,
)


class CommentState(NamedTuple):
    in_fence: bool = False
    in_example: bool = False  # until the next blank line


def mask_block(text: str, state: LineState[CommentState] | None) -> tuple[str, LineState[CommentState]]:
    """Mask the comments in `text`, whose code is already replaced by an END_MARKER followed by spaces."""
    prose, state = mask_lines(_OPENER.sub(mask_as_spaces, text), state, _mask_line, CommentState())
    return mask_inline(_NOT_PROSE, prose), state


def _mask_line(line: str, state: CommentState) -> tuple[str | None, CommentState]:
    line, closer_count = _CLOSER.subn(lambda match: END_MARKER.ljust(len(match[0])), line)
    margin = _MARGIN.match(line)
    assert margin, "the pattern matches the empty string"
    start = margin.end()
    if END_MARKER in margin[0]:
        state = CommentState()
    if line[start] == "\n":
        return None, CommentState(state.in_fence)
    if _FENCE.match(line, start):
        prose, state = None, CommentState(not state.in_fence)
    elif state.in_fence or state.in_example or _NO_PROSE.match(line, start):
        prose = None
    elif _EXAMPLE.match(line, start):
        prose, state = None, CommentState(in_example=True)
    else:
        marker = _ITEM.match(line, start)
        prose = mask_item(line, marker.end() if marker else 0)
    return prose, CommentState() if closer_count else state
