"""The parser for MDX: Markdown with imports, exports, expressions and JSX, and without indented code blocks."""

import re
from typing import NamedTuple

from foreword.text.markup import markdown_inline
from foreword.text.markup.inline import BACKTICKS, MATH
from foreword.text.markup.lines import LineState, mask_item, mask_lines, mask_title
from foreword.text.markup.markdown_regions import find_front_matter
from foreword.text.tokens import CODE_MARKER, END_MARKER

_MARKER = re.compile(
    r"[ \t>]*+(?:(?:(?P<bullet>[-+*]|\d+[.)]|\[\^\S+\]:)[ \t]+(?:\[[ xX]\] )?)+|(?P<heading>#+[ \t]))?"
)
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}|\$\$(?=\s*$)")
_NO_PROSE = re.compile(rf"(?:[-=*_|: \t]*$|{markdown_inline.LINE_WITHOUT_PROSE})", re.VERBOSE)
_IMPORT_OR_EXPORT = re.compile(r"(?:import|export)[ {]")
# Inline code and math are matched only so that their braces do not open an expression.
_JSX_START = re.compile(rf"{BACKTICKS}|{MATH}|\\.|(?P<jsx>\{{|<(?<!\w<)(?=[A-Za-z][\w.]*+[\s/>]))", re.VERBOSE)
_IN_JSX = re.compile(r"""\\.|"[^"\n]*"|'[^'\n]*'|/\*|\*/|[{}>`]""")
_CLOSERS = {"{": "}", "<": ">", "`": "`", "/*": "*/"}
_OPENS_INSIDE = {"{": ("{", "`", "/*"), "<": ("{",)}


class MdxState(NamedTuple):
    closer: re.Pattern[str] | None = None  # matches the end of the open fence or front matter
    module_depth: int | None = None  # bracket depth in an import or export, which ends at a blank line
    jsx: tuple[str, ...] = ()  # the open tags, expressions, template strings and comments
    is_block: bool = False  # whether the JSX starts its line, and so may contain blank lines
    in_paragraph: bool = False


def mask_block(text: str, state: LineState[MdxState] | None) -> tuple[str, LineState[MdxState]]:
    start, closer = find_front_matter(text) if state is None else (0, None)
    prose, state = mask_lines(text[start:], state, _mask_line, MdxState(closer))
    return " " * start + markdown_inline.mask_markdown_inline(prose), state


def _mask_line(line: str, state: MdxState) -> tuple[str | None, MdxState]:
    if state.closer:
        return None, MdxState() if state.closer.match(line[:-1]) else state
    if state.module_depth is not None:
        is_closed = line.isspace() and state.module_depth <= 0
        return None, MdxState() if is_closed else MdxState(module_depth=state.module_depth + _count_open_brackets(line))
    if line.isspace():
        return None, state if state.jsx and state.is_block else MdxState()
    if state.jsx:
        return _mask_jsx(line, state)
    if not state.in_paragraph and _IMPORT_OR_EXPORT.match(line):
        return None, MdxState(module_depth=_count_open_brackets(line))
    marker = _MARKER.match(line)
    assert marker, "the pattern matches the empty string"
    if fence := _FENCE.match(line, marker.end()):
        return None, MdxState(re.compile(rf"[ \t>]*{re.escape(fence[0])}+\s*$"))
    if _NO_PROSE.match(line, marker.end()):
        return None, MdxState()
    prose, state = _mask_jsx(line, MdxState(is_block=line[marker.end()] in "<{", in_paragraph=True))
    if marker["heading"]:
        return mask_title(prose, marker.end()), MdxState()
    return mask_item(prose, marker.end()) if marker["bullet"] else prose, state


def _count_open_brackets(line: str) -> int:
    return sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))


def _mask_jsx(line: str, state: MdxState) -> tuple[str, MdxState]:
    prose, stack, offset = "", list(state.jsx), 0
    while match := (_IN_JSX if stack else _JSX_START).search(line, offset):
        delimiter, offset = match[0], match.end()
        if not stack:
            if match["jsx"] and not line.startswith(("<code>", "<kbd>"), match.start()):
                prose += line[len(prose) : match.start()]
                stack.append(delimiter)
        elif delimiter in _OPENS_INSIDE.get(stack[-1], ()):
            stack.append(delimiter)
        elif delimiter == _CLOSERS[stack[-1]]:
            stack.pop()
            if not stack:
                ends_line = state.is_block and line[offset:].isspace()
                marker = END_MARKER if ends_line else CODE_MARKER if delimiter == "}" else " "
                prose = prose.ljust(offset - 1) + marker
    return prose.ljust(len(line)) if stack else prose + line[len(prose) :], state._replace(jsx=tuple(stack))
