"""The AsciiDoc parser, which follows Asciidoctor's syntax."""

import re
from typing import NamedTuple

from foreword.text.markup.inline import BACKTICKS, ENTITY, IN_PARAGRAPH, REST_OF_LINE, mask_inline
from foreword.text.markup.lines import LineState, mask_item, mask_lines, mask_title
from foreword.text.tokens import END_MARKER

_CODE_DELIMITER = re.compile(r"(?:-{4,}|\.{4,}|\+{4,}|/{4,})$|```")
_OTHER_DELIMITER = re.compile(r"(?:={4,}|\*{4,}|_{4,}|--|[|,:!]={3,}|a\||\+|'{3,}|<<<)$")
_UNDERLINE = re.compile(r"([-=~^+])\1+$")
# A verse block is more often a command synopsis than a poem.
_CODE_STYLE = r"source|listing|literal|verse|pass|comment|stem|\w+math|plantuml|mermaid|,"
_ATTRIBUTES = re.compile(rf"\[(?:(?P<code>{_CODE_STYLE})|\S).*\]$")
_DESCRIPTION = ":description: "
_ATTRIBUTE_ENTRY = re.compile(r":!?\w[\w-]*!?:(?:\s|$)")
_COMMENT_OR_MACRO = re.compile(r"//(?!//)|\w+::(?!\s)\S*(?:\[.*)?(?<!::)$")
_TITLE = re.compile(r"(?:={1,6}|#{1,6})[ \t]+|\.(?=[^\s.])")
_ITEM = re.compile(
    r"[ \t]*(?:(?:\*+|\.+|-|\d+\.|<(?:\d+|\.)>)[ \t]+(?:\[[ x*]\] )?|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): )"
)
_TERM = re.compile(r".*?\S(?::{2,4}|;;)(?:\s|$)")
_NOT_PROSE = re.compile(
    rf"""(?P<escape>\\[^\w\s{END_MARKER}]) | (?P<entity>{ENTITY})
    | "` | `" | '`(?=\w) | `' | ``(?=[^`{END_MARKER}]*?'')  # quotation marks
    | (?P<end>(?<=[^\s{END_MARKER}])(?::{{2,4}}|;;)(?![^\s{END_MARKER}])
        | (?<![^\s{END_MARKER}])[\d.+*<>^]*+[adehlms]?\| | footnote:[\w-]*+\[)
    # The target of a link that has display text.
    | <<[^,>\s{END_MARKER}]++, | \b(?:link:|xref:|mailto:|https?://|image:)[^\s\[{END_MARKER}]*+\[(?!\])
    | (?P<code>
        {BACKTICKS} | (?<![\w+])(?P<plus>\+{{1,3}})(?![\s+\]']){IN_PARAGRAPH}+?(?<!\s)(?P=plus)(?!\w)
        | <<[^>\n{END_MARKER}]*+>{{0,2}} | \{{[\w:-]++\}}?
        | \b[a-z]++:(?![\s:])[^\s\[{END_MARKER}]*+\[(?:[^\]{END_MARKER}]*+\]|{REST_OF_LINE})
        | \b(?:link|xref|image):[^\s{END_MARKER}]++
    )
    | \[\[[^\]\n{END_MARKER}]*+\]{{0,3}} | \[[.\#][^\]\s{END_MARKER}]*+\]? | \(\(\({IN_PARAGRAPH}*?\)\)\)
    """,
    re.VERBOSE,
)


class AsciidocState(NamedTuple):
    closer: str | None = None  # the line that closes the code block; "" for a literal paragraph
    code_follows: bool = False  # set by a style such as [source]
    in_paragraph: bool = False
    in_item: bool = False
    title_length: int = 0  # length of the previous line, if an underline would make it a title


def mask_block(text: str, state: LineState[AsciidocState] | None) -> tuple[str, LineState[AsciidocState]]:
    prose, state = mask_lines(text, state, _mask_line, AsciidocState())
    return mask_inline(_NOT_PROSE, prose), state


def _mask_line(line: str, state: AsciidocState) -> tuple[str | None, AsciidocState]:
    content = line.rstrip()
    if state.closer is not None:
        is_closed = content == state.closer or (not state.closer and _OTHER_DELIMITER.match(content))
        return None, AsciidocState() if is_closed else state
    if not content:
        # A blank line may separate a term from its description.
        return None, AsciidocState(code_follows=state.code_follows, in_item=state.in_item and not state.in_paragraph)
    if state.title_length and abs(len(content) - state.title_length) <= 1 and _UNDERLINE.match(content):
        return None, AsciidocState()
    if delimiter := _CODE_DELIMITER.match(content):
        return None, AsciidocState(delimiter[0])
    if _OTHER_DELIMITER.match(content):
        return None, AsciidocState(content if state.code_follows else None)
    if attributes := _ATTRIBUTES.match(content):
        return None, AsciidocState(code_follows=state.code_follows or attributes["code"] is not None)
    if _COMMENT_OR_MACRO.match(content):
        return " " * (len(line) - 1) + "\n", state
    if not state.in_paragraph:
        if line.startswith(_DESCRIPTION):
            return mask_title(line, len(_DESCRIPTION)), AsciidocState()
        if _ATTRIBUTE_ENTRY.match(content):
            return None, AsciidocState("" if content.endswith("\\") else None)
        if marker := _TITLE.match(line):
            return mask_title(line, marker.end()), AsciidocState(code_follows=state.code_follows)
    if state.code_follows:
        return None, AsciidocState("")
    if marker := _ITEM.match(line):
        return mask_item(line, marker.end()), AsciidocState(in_paragraph=True, in_item=True)
    if term := _TERM.match(content):
        return line, AsciidocState(in_paragraph=term.end() < len(content), in_item=True)
    if line[0] in " \t" and not state.in_paragraph and not state.in_item:
        return None, AsciidocState("")
    return line, AsciidocState(
        in_paragraph=True, title_length=0 if state.in_paragraph or state.in_item else len(content)
    )
