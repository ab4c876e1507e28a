"""Finds the reference that the cursor is in: inline code, a link target, a citation key, a label or a note's title."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

MAX_REFERENCE_LENGTH = 120
# Only this many characters of the cursor's line are searched on each side.
LINE_RADIUS = 2000


class ReferenceKind(Enum):
    CODE = auto()  # the content of inline code
    CODE_WORD = auto()  # one word of inline code, or an identifier of a fenced block
    LINK = auto()  # a link's target
    ANCHOR = auto()  # the part of a link's target after `#`
    CITATION = auto()
    LABEL = auto()
    TITLE = auto()  # of a note, in `[[...]]`
    TRAILER = auto()  # of a commit message


class OpenReference(NamedTuple):
    """A reference that starts before the cursor and does not end before it."""

    kinds: tuple[ReferenceKind, ...]
    opener: str  # the markup from the start of the construct to `typed`
    typed: str
    closer: str  # the delimiter that a completion may end with, or ""


class _Rule(NamedTuple):
    kinds: tuple[ReferenceKind, ...]
    marker: str  # a substring of every match, as a fast prefilter
    pattern: str  # has the group `typed`, and is matched at the end of the line
    closer: str = ""


_KEY = r"(?P<typed>[\w:./+-]*)"
_CITATION_OR_LABEL = (ReferenceKind.CITATION, ReferenceKind.LABEL)
_LATEX_ARGUMENTS = r"\*?(?:\[[^\]]*\]){0,2}\{(?:[^{}]*,)?[ ]*(?P<typed>[^\s{},]*)"
_LINK = _Rule((ReferenceKind.LINK,), "](", r"\]\((?P<typed>[^\s()<>]*)", ")")
_AT_KEY = _Rule(_CITATION_OR_LABEL, "@", rf"(?<![\w\\/])@{_KEY}")
_RULES = {
    "markdown": (_Rule((ReferenceKind.TITLE,), "[[", r"\[\[(?P<typed>[^\[\]|#^]*)"), _LINK, _AT_KEY),
    "mdx": (_LINK,),
    "latex": (
        _Rule((ReferenceKind.CITATION,), "ite", rf"\\[A-Za-z]*[Cc]ite[A-Za-z]*{_LATEX_ARGUMENTS}"),
        _Rule((ReferenceKind.LABEL,), "ref", rf"\\(?:eq|auto|name|labelc|[cCvV]|[cCv]?page|sub)?ref{_LATEX_ARGUMENTS}"),
        _Rule((ReferenceKind.LABEL,), "ref[", rf"\\hyperref\[{_KEY}"),
    ),
    "typst": (
        _AT_KEY,
        _Rule((ReferenceKind.CITATION,), "(<", rf"#cite\(<{_KEY}"),
        _Rule((ReferenceKind.LABEL,), "(<", rf"#(?:ref|link)\(<{_KEY}"),
    ),
    # Without its first hyphen, a trailer is indistinguishable from the first word of a sentence.
    "commit": (_Rule((ReferenceKind.TRAILER,), "-", r"^(?P<typed>[A-Z][a-z]+-[A-Za-z-]*)"),),
}
# The delimiter of inline code, by markup.
CODE_DELIMITERS = dict.fromkeys(("markdown", "mdx", "typst", "asciidoc", "commit"), "`") | {"rst": "``", "org": "~"}


def find_open_reference(markup_name: str, line: str) -> OpenReference | None:
    """Return the reference at the end of `line`. The caller must check that its opener is in prose."""
    delimiter = CODE_DELIMITERS.get(markup_name)
    if delimiter and delimiter in line:
        *_, last_span = None, *compile_code_pattern(delimiter).finditer(line)
        if last_span and not last_span["closer"]:
            return OpenReference((ReferenceKind.CODE,), last_span["opener"], last_span["code"], last_span["opener"])
    for rule in _RULES.get(markup_name, ()):
        if rule.marker in line and (match := _compile_rule(rule.pattern).search(line[-3 * MAX_REFERENCE_LENGTH :])):
            return OpenReference(rule.kinds, match[0].removesuffix(match["typed"]), match["typed"], rule.closer)
    return None


def is_closed(reference: OpenReference, rest_of_line: str) -> bool:
    """Return whether `rest_of_line`, which follows the cursor, already has the closer of `reference`."""
    if reference.closer == ")":
        return ")" in rest_of_line.partition("(")[0]
    return rest_of_line.startswith(reference.closer) or rest_of_line.count(reference.closer) % 2 == 1


@cache
def compile_code_pattern(delimiter: str) -> re.Pattern[str]:
    """Return the pattern of inline code on one line. Its group `closer` is empty if the line ends first."""
    mark = re.escape(delimiter[0])
    return re.compile(
        rf"(?P<opener>{mark}(?<![\w\\{mark}]{mark}){mark}{{{len(delimiter) - 1},}}+)"
        rf"(?P<code>.*?)(?P<closer>(?<!{mark})(?P=opener)(?!{mark})|$)",
        re.MULTILINE,
    )


@cache
def _compile_rule(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{pattern}\Z")
