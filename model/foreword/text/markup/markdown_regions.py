"""Multi-line non-prose regions outside CommonMark: display math, comments, front matter, and template or HTML code."""

import re
from typing import NamedTuple

from foreword.text.markup.mask import FILLER
from foreword.text.tokens import CODE_MARKER, END_MARKER

_FRONT_MATTER = re.compile(r"(?:(?P<yaml>---)|\+\+\+)[ \t]*\n(?![ \t]*\n)")
_YAML_END = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_TOML_END = re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE)

# Searching for this alone is several times faster than for _OPENER, and most prose has no match.
_OPENER_START = re.compile(r"[$\\%{<`~]")
_OPENER = re.compile(
    r"""(?=[$\\%{<`~])(?<!\\)(?:
        (?P<dollars>\$\$) | (?P<bracket>\\\\?\[(?=\s)) | \\begin\{(?P<environment>[A-Za-z]+)\*?\}
        | (?P<percents>%%) | (?P<comment><!--) | <(?P<element>pre|script|style|svg)(?![^\s>])
        | \{%-?[ ]*(?P<liquid>highlight|comment|katex)\b | \{\{<[ ]*(?P<shortcode>highlight)\b
        # pulldown-cmark treats a fence directly after a line of HTML as more HTML.
        | (?P<fence>`{3,}|~{3,})
    )""",
    re.VERBOSE,
)
_CLOSERS = {
    "dollars": r"\$\$",
    "bracket": r"\\\]",
    "environment": r"\\end\{NAME\*?\}",
    "percents": "%%",
    "comment": "-->",
    "element": "</NAME>",
    "liquid": r"\{%-? *endNAME *-?%\}",
    "shortcode": r"\{\{< */ *NAME *>\}\}",
    "fence": r"(?m)^[ >]*NAME+ *$",
}
_MATH_KINDS = ("dollars", "bracket", "environment")
_BLANK_LINE = re.compile(r"\n[ >]*\n")
_LINE_START = re.compile(r"(?:[ >]|(?:[-+*]|\d+[.)]|\[\^\S+\]:) )*")


class Region(NamedTuple):
    start: int
    content_start: int  # the end offset of the opening delimiter
    closer: re.Pattern[str]
    placeholder: str  # the character that replaces the region in its sentence


def find_front_matter(text: str) -> tuple[int, re.Pattern[str] | None]:
    """Return the end offset of the front matter's opening line and its closing pattern, or (0, None) without any."""
    opening = _FRONT_MATTER.match(text)
    return (opening.end(), _YAML_END if opening["yaml"] else _TOML_END) if opening else (0, None)


def mask_region(content: str) -> str:
    """Mask a region's `content`. It ends the surrounding sentence only if it contains a blank line."""
    return (END_MARKER if _BLANK_LINE.search(content) else "").ljust(len(content))


def find_region(prose: str, text: str) -> Region | None:
    """Return the first region that opens in `prose`, the masked form of `text`.

    A construct that closes on the line where it opens is inline markup, not a region.
    """
    if not (first_candidate := _OPENER_START.search(prose)):
        return None
    offset = first_candidate.start()
    while opener := _OPENER.search(prose, offset):
        kind, (start, offset) = opener.lastgroup or "", opener.span()
        closer = re.compile(_CLOSERS[kind].replace("NAME", opener[kind]))
        closing = closer.search(text, offset)
        content = text[offset : closing.start() if closing else None]
        if kind == "bracket" and not text[offset].isspace():
            continue  # an escaped bracket followed by emphasis
        if closing and "\n" not in content and kind not in ("environment", "liquid", "shortcode"):
            offset = closing.end()
            continue
        is_block = _LINE_START.fullmatch(text, text.rfind("\n", 0, start) + 1, start) is not None
        if kind in ("dollars", "bracket"):
            is_block = is_block and not content.partition("\n")[0].strip()
        if is_block or (closing and kind != "fence" and not _BLANK_LINE.search(content)):
            return Region(start, offset, closer, CODE_MARKER if kind in _MATH_KINDS else FILLER)
    return None
