"""The Markdown parser, which accepts unfinished input. pulldown-cmark parses blocks, and `markdown_inline` the rest."""

import re
from typing import Any, NamedTuple

import pyromark

from foreword.text.markup import markdown_inline
from foreword.text.markup.markdown_regions import find_front_matter, find_region, mask_region
from foreword.text.markup.mask import FILLER, TAB_WIDTH, Mask, contract_tabs
from foreword.text.tokens import END_MARKER

# Includes indentation, bullets and block quote markers.
MAX_NESTING_COLUMNS = 200

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_TASKLISTS
)
_INLINE_TAGS = frozenset({"Emphasis", "Strong", "Link", "Image"})
_ASCII_PLACEHOLDERS = bytes.maketrans(b"?\0", b"x?")

# Appended to the source. It is indented deeply enough to continue every block that is still open.
_PROBE = " " * MAX_NESTING_COLUMNS + FILLER
_CONTAINERS = r"(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])(?=\s)|\[\^[^\]\n]+\]:)*+"
_OPENER = re.compile(rf"({_CONTAINERS})(`{{3,}}|~{{3,}}|<(?:!--|[!?/]?\w*)|\#{{1,6}}(?=\s))?")
_DEFINITION = re.compile(r"^( *):(?=   )", re.MULTILINE)
_EXTENSION_LINE = re.compile(
    rf"""^({_CONTAINERS})(?:
        # MkDocs' admonitions and tabs are indented like list items.
        (?P<item>(?:!!!|\?\?\?\+?)[ ][^"\n]*+|===[!+]*[ ]++(?="))(?P<title>.*)
        | {markdown_inline.LINE_WITHOUT_PROSE}
    )""",
    re.MULTILINE | re.VERBOSE,
)
# A heading or its underline, with Logseq's property lines.
_HEADING = r"^(?:\#{1,6}(?:[ \t].*)?|={3,}|-{3,})\n(?:[\w-]+::.*\n)*+"
_TRAILING_HEADING = re.compile(rf"{_HEADING}\s*+\Z", re.MULTILINE)
# Outliners indent a heading's bullets, which CommonMark reads as code. Spaces after a blank line do indicate code.
_OUTLINE_START = re.compile(
    rf"({_HEADING}(?:(?:[ \t]*+\n)++(?=\t))?)((?:\t|[ ]{{{TAB_WIDTH}}})++)(?=(?:[-+*]|\d{{1,9}}[.)])\s)", re.MULTILINE
)


class MarkdownState(NamedTuple):
    # Markdown lines that reopen the blocks (lists, quotes, fences) that the preceding text left open.
    resume_prefix: str = ""
    # Matches the end of the region that is open at the start of the text, if any.
    closer: re.Pattern[str] | None = None
    follows_heading: bool = False


def mask_block(text: str, state: MarkdownState | None) -> tuple[str, MarkdownState]:
    heading = "#\n\n" if state and state.follows_heading else ""
    # pulldown-cmark reports a tab-indented item as starting on the previous line.
    rest = _OUTLINE_START.sub(_convert_outline_indent, heading + text)[len(heading) :].expandtabs(TAB_WIDTH)
    parts = []
    if state is None:
        start, closer = find_front_matter(rest)
        state, parts, rest = MarkdownState("", closer), [" " * start], rest[start:]
    while True:
        if state.closer:
            closing = state.closer.search(rest)
            end = closing.end() if closing else len(rest)
            parts.append(mask_region(rest[:end]))
            if not closing:
                break
            rest = rest[end:]
        prose, resume_prefix = _mask_commonmark(rest, state.resume_prefix)
        if not (region := find_region(prose, rest)):
            parts.append(prose)
            state = MarkdownState(resume_prefix)
            break
        # pulldown-cmark must not see the content of a region, where `+ b` would start a list.
        prose, resume_prefix = _mask_commonmark(rest[: region.start] + region.placeholder, state.resume_prefix)
        parts.append(prose.ljust(region.content_start))
        state, rest = MarkdownState(resume_prefix, region.closer), rest[region.content_start :]
    state = state._replace(follows_heading=_TRAILING_HEADING.search(heading + text) is not None)
    return contract_tabs(markdown_inline.mask_markdown_inline("".join(parts)), text), state


def get_limit_message(line: str) -> str | None:
    """Return an error message if `line` is nested more deeply than the parser state can track."""
    if (opener := _OPENER.match(line)) and len(opener[1].expandtabs(TAB_WIDTH)) > MAX_NESTING_COLUMNS:
        return f"No suggestions on a line that is nested deeper than the limit of {MAX_NESTING_COLUMNS} columns."
    return None


def _convert_outline_indent(match: re.Match[str]) -> str:
    """Rewrite each indentation level as a list item of the same width, which contains the bullets that follow."""
    return match[1] + "+".ljust(TAB_WIDTH) * (len(match[2].expandtabs(TAB_WIDTH)) // TAB_WIDTH)


def _mask_commonmark(text: str, resume_prefix: str) -> tuple[str, str]:
    text = _EXTENSION_LINE.sub(_convert_to_commonmark, _DEFINITION.sub(r"\1-", text) if ":   " in text else text)
    source = resume_prefix + _replace_non_ascii(text)
    prose, open_blocks = _parse_blocks(source, text)
    return prose, _build_resume_prefix(source, open_blocks)


def _convert_to_commonmark(match: re.Match[str]) -> str:
    """Rewrite an extension line as a list item if it opens an indented body, and otherwise as an empty heading."""
    if not match["item"]:
        return f"{match[1]}#".ljust(len(match[0]))
    title = re.sub(r'"(?= *$)', END_MARKER, match["title"])
    return match[1] + "-   ".ljust(len(match["item"]), FILLER) + title


def _replace_non_ascii(text: str) -> str:
    """Replace non-ASCII characters with a letter. pulldown-cmark reports byte offsets, and treats them as letters."""
    if text.isascii():
        return text
    return (
        text.replace("\0", FILLER).replace("?", "\0").encode("ascii", "replace").translate(_ASCII_PLACEHOLDERS).decode()
    )


def _parse_blocks(source: str, text: str) -> tuple[str, list[int]]:
    """Return the prose of `text`, a suffix of `source`, and the offset in `source` of each block that is still open."""
    mask, shift = Mask(text), len(source) - len(text)
    open_blocks: list[int] = []
    in_code_block = False
    event: Any
    value: Any
    for event, span in _PARSER.events_with_range(source + _PROBE):
        kind, value = (event, None) if isinstance(event, str) else next(iter(event.items()))
        start, end = span["start"] - shift, span["end"] - shift
        if kind in ("Text", "Html", "InlineHtml", "SoftBreak", "HardBreak", "FootnoteReference"):
            if not in_code_block:
                # Keep the backslash of an escape for the inline rules, since `\(` opens math.
                mask.keep_span(start - source.endswith("\\", 0, span["start"]), end)
        elif kind == "Code":
            mask.mark_code(start, end)
        elif kind in ("Start", "End"):
            tag = value if isinstance(value, str) else next(iter(value))
            in_code_block = kind == "Start" and tag == "CodeBlock"
            if tag in _INLINE_TAGS:
                continue
            if start >= 0 if kind == "Start" else 0 < end <= len(text):
                mask.end_paragraph()
            if kind == "Start" and start < len(text) < end and tag != "List":
                open_blocks.append(span["start"])
    return str(mask), open_blocks


def _build_resume_prefix(source: str, open_blocks: list[int]) -> str:
    if not open_blocks:
        return ""
    lines = []
    for line_start in sorted({source.rfind("\n", 0, start) + 1 for start in open_blocks}):
        opener = _OPENER.match(source, line_start)
        assert opener, "the pattern matches the empty string"
        lines.append(opener[0] + (" " if opener[2] else "") + FILLER)
    last_line = source[source.rfind("\n", 0, -1) + 1 :]
    if not last_line.endswith("\n"):
        return "\n".join(lines) + " "
    return "\n".join(lines) + ("\n\n" if last_line.isspace() else "\n")
