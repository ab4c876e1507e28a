"""The parser for reStructuredText, including Sphinx directives and roles."""

import re
from typing import NamedTuple

from foreword.text.markup.inline import IN_PARAGRAPH, REST_OF_LINE, mask_inline
from foreword.text.markup.lines import LineState, mask_item, mask_lines, mask_title
from foreword.text.tokens import END_MARKER

_TAB_WIDTH = 8
# Directives whose body is not prose. The body of any other directive is prose.
_CODE_DIRECTIVE = re.compile(
    r"(?:.*-)?(?:code|sourcecode|codeblock|ipython|plot|execute|prompt|console|math|raw|literal|doctest|graphviz|uml)"
    r"(?:-.*)?|test(?:code|output|setup|cleanup)|(?:di)?graph|mermaid|tikz|toctree|autosummary|index|productionlist"
    r"|meta|literalinclude|bibliography"
)
# Directives whose first line is prose. Other directives have names, a signature or a path there.
_PROSE_DIRECTIVE = re.compile(
    r"(?:note|warning|tip|hint|important|caution|attention|danger|error|admonition|seealso|todo|topic|sidebar|rubric"
    r"|centered|epigraph|impl-detail|dropdown|card|tab(?:-item)?|(?:list-|csv-)?table)[ ]?::"
    r"|(?:version\w+|deprecated)[ ]?::[ ]*\S*"
)
_DIRECTIVE = re.compile(r"\.\.[ \t]+([\w:.+-]+?) ?::(?=\s)")
_FOOTNOTE = re.compile(r"\.\.[ \t]+\[[^\]\s]+\]")
_COMMENT_OR_TARGET = re.compile(r"\.\.\s|__ ")
_PROSE_OPTION = re.compile(r":(?:caption|alt|synopsis):")
_BULLETS = re.compile(r"[ \t]*(?:(?:[-+*•]|\(?(?:\d{1,3}|[#a-h]|[ivx]+)[.)])[ \t]+)*")
_FIELD = re.compile(r":(?:(?P<type>[rv]?type|vartype|meta)\b)?[^:`\n]*:(?=\s)")
# An underline, a transition, or the border of a table.
_ADORNMENT = re.compile(r"(?:([!-/:-@\[-`{-~])\1{2,}|[-=+]{2}[-=+ ]*)\s*$")
_ROLE = r":[A-Za-z][\w:+-]{0,40}:"
_NOT_PROSE = re.compile(
    rf"""(?=[`:|\[\\_])(?:
        (?P<link>(?:{_ROLE})?`(?P<text>[^`<{END_MARKER}]+?)\s<[^`{END_MARKER}]*+`_{{0,2}})
        | :(?:emphasis|strong|dfn|abbr|term|guilabel|menuselection):`(?=[^`<{END_MARKER}]*+`)
        | (?P<code>
            ``(?:{IN_PARAGRAPH}+?``(?!`)|{REST_OF_LINE})
            | (?:{_ROLE}|(?<![^\s(\["'*/{END_MARKER}-]))`(?:[^`{END_MARKER}]++`(?:{_ROLE}|_{{0,2}})|{REST_OF_LINE})
            | (?<![^\s({END_MARKER}]):[A-Za-z][\w:+-]*+ | \|(?!\s)[^|\n{END_MARKER}]++(?<!\s)\|_{{0,2}}
        )
        | \[[^\]\s{END_MARKER}]++\]_ | (?P<escape>\\[^\w\s{END_MARKER}])
    )""",
    re.VERBOSE,
)


class RstState(NamedTuple):
    # Each integer is an indentation level, and applies to the lines that are indented further.
    code: int | None = None
    code_after_blank: int | None = None  # the previous line ended with `::`
    options: int | None = None  # a directive's options, until the next blank line
    in_doctest: bool = False


def mask_block(text: str, state: LineState[RstState] | None) -> tuple[str, LineState[RstState]]:
    prose, state = mask_lines(text, state, _mask_line, RstState())
    return mask_inline(_NOT_PROSE, prose), state


def _mask_line(line: str, state: RstState) -> tuple[str | None, RstState]:
    if line.isspace():
        return None, RstState(state.code_after_blank if state.code is None else state.code)
    margin = len(line) - len(line.lstrip())
    indent = _count_columns(line, margin)
    if state.options is not None and indent > state.options:
        option = _PROSE_OPTION.match(line, margin)
        return mask_title(line, option.end()) if option else None, state
    if state.in_doctest or (state.code is not None and indent > state.code):
        return None, state
    if _ADORNMENT.match(line, margin) and not line.startswith(">>>", margin):
        return None, RstState()
    bullets = _BULLETS.match(line)
    assert bullets, "the pattern matches the empty string"
    start = bullets.end()
    indent = _count_columns(line, start)
    if line.startswith(">>>", start):
        return None, RstState(in_doctest=True)
    if directive := _DIRECTIVE.match(line, start):
        marker = _PROSE_DIRECTIVE.match(line, directive.start(1))
        if not marker:
            return None, RstState(indent if _CODE_DIRECTIVE.fullmatch(directive[1]) else None, options=indent)
    elif not (marker := _FOOTNOTE.match(line, start)) and _COMMENT_OR_TARGET.match(line, start):
        # An empty comment has no body. It only separates the constructs before and after it.
        return None, RstState(options=indent) if line.strip() == ".." else RstState(indent)
    elif not marker and (marker := _FIELD.match(line, start)) and marker["type"]:
        return None, RstState()
    # The body of a directive or field is indented relative to its marker, usually by three columns.
    literal_indent = (indent + 3 if marker else indent) if line.rstrip().endswith("::") and not directive else None
    if directive and line[directive.end() :].rstrip().endswith("::"):
        literal_indent = indent + 3
    return mask_item(line, marker.end() if marker else start if start > margin else 0), RstState(
        code_after_blank=literal_indent
    )


def _count_columns(line: str, end: int) -> int:
    return len(line[:end].expandtabs(_TAB_WIDTH))
