"""Extracts the texts that complete a reference: a file's inline code, link targets, anchors, keys and labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from foreword.text.markup.references import CODE_DELIMITERS, MAX_REFERENCE_LENGTH, ReferenceKind, compile_code_pattern
from foreword.text.tokens import END_MARKER

BIBLIOGRAPHY_SUFFIX = ".bib"
# A word of code. A leading hyphen belongs to it, as in a command-line option.
CODE_WORD = re.compile(r"-{0,2}\w+(?:[-.]\w+)*")
_LAST_CODE_WORD = re.compile(r"(?:-{0,2}\w+(?:[-.]\w+)*[-.]?|--?)\Z")
_MIN_CODE_WORD_LENGTH = 4

_FENCED_BLOCK = re.compile(
    r"^[ \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,}+).*+(?P<code>(?:\n(?![ \t]*+(?P=fence)).*+)*+)(?:\n.*)?", re.MULTILINE
)
# A string may be a secret, unless it is the key of a mapping.
_STRING_VALUE = re.compile(r"""("[\w.-]+":)|"[^"\n]*"|'[^'\n]*'""")
_LINK_TARGET = re.compile(r"\]\(([^\s()<>:?]+)[) ]")
_HEADING = re.compile(r"^(?:#{1,6}[ \t]+(?P<atx>.+)|(?P<setext>\w.*+)\n(?:=+|-+)[ \t]*$)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?s:.*?)\n\1$", re.MULTILINE)
_EXPLICIT_ID = re.compile(r"\{ ?#([\w:.-]+)[^}\n]*\}")
_NOT_IN_SLUG = re.compile(r"\]\([^)]*\)|<[^<>`]*>(?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)|[^\w -]")
_BIBLIOGRAPHY_KEY = re.compile(r"^[ \t]*@(?!comment|string|preamble)\w+\s*[{(]\s*([^\s,{}]+)\s*,", re.MULTILINE | re.I)
_LATEX_COMMENT = r"\\[\\%]|%.*"
# The patterns of the names that a markup declares. A match without the group is skipped.
_DECLARATIONS = {
    "latex": {
        ReferenceKind.LABEL: re.compile(rf"{_LATEX_COMMENT}|\\label(?:\[\w+\])?\{{([^\s{{}}#\\]+)\}}"),
        ReferenceKind.CITATION: re.compile(rf"{_LATEX_COMMENT}|\\bibitem(?:\[[^\]\n]*\])?\{{([^\s{{}}]+)\}}"),
    },
    "typst": {ReferenceKind.LABEL: re.compile(r"(?<!:)//.*|`[^`\n]*`|(?<![(\\])<([^\W\d][\w:.-]*)>")},
    # pandoc-crossref and Quarto refer only to a label that starts with its type, as in `fig:map` or `fig-map`.
    "markdown": {ReferenceKind.LABEL: re.compile(r"\{ ?#([a-z]{2,3}[-:][\w:.-]+)[^}\n]*\}")},
}
_CELL_LABEL = re.compile(r"^#\| *label: *([a-z]{2,3}-[\w-]+)", re.MULTILINE)
_MARKDOWN_NAMES = ("markdown", "mdx")


class ReferenceTarget(NamedTuple):
    kind: ReferenceKind
    text: str
    offset: int


def is_bibliography(file_name: str) -> bool:
    return file_name.lower().endswith(BIBLIOGRAPHY_SUFFIX)


def find_bibliography_keys(text: str) -> list[str]:
    return _BIBLIOGRAPHY_KEY.findall(text)


def get_last_code_word(code: str) -> str:
    """Return the possibly incomplete word at the end of `code`, or "" if there is none."""
    return match[0] if (match := _LAST_CODE_WORD.search(code)) else ""


def find_reference_targets(
    markup_name: str, text: str, public_text: str, hide_secrets: Callable[[str], str]
) -> Iterator[ReferenceTarget]:
    """Yield the targets in `text`. `public_text` is `text` with END_MARKER over the spans that must not be used.

    `hide_secrets` replaces further spans of a piece of code with END_MARKER.
    """
    pieces, end = list[str](), 0
    has_fences = CODE_DELIMITERS.get(markup_name) == "`" and ("```" in text or "~~~" in text)
    # Fences are matched in `text`, since a hidden line may open or close one.
    for block in _FENCED_BLOCK.finditer(text) if has_fences else ():
        code = public_text[block.start("code") : block.end("code")]
        yield from _find_code_words(_STRING_VALUE.sub(r"\1 ", hide_secrets(code)), block.start())
        if markup_name == "markdown" and "#|" in code:
            yield from (ReferenceTarget(ReferenceKind.LABEL, name, block.start()) for name in _CELL_LABEL.findall(code))
        pieces += public_text[end : block.start()], "\n".rjust(len(block[0]))
        end = block.end()
    for target in _find_unfenced_targets(markup_name, "".join([*pieces, public_text[end:]]), hide_secrets):
        if 0 < len(target.text) <= MAX_REFERENCE_LENGTH and END_MARKER not in target.text:
            yield target


def _find_unfenced_targets(
    markup_name: str, text: str, hide_secrets: Callable[[str], str]
) -> Iterator[ReferenceTarget]:
    if delimiter := CODE_DELIMITERS.get(markup_name):
        for span in compile_code_pattern(delimiter).finditer(text):
            if span["closer"] and (code := hide_secrets(span["code"])) == code.strip() and delimiter not in code:
                yield ReferenceTarget(ReferenceKind.CODE, code, span.start())
                yield from _find_code_words(code, span.start())
    for kind, pattern in _DECLARATIONS.get(markup_name, {}).items():
        yield from (ReferenceTarget(kind, match[1], match.start()) for match in pattern.finditer(text) if match[1])
    if markup_name in _MARKDOWN_NAMES:
        yield from (ReferenceTarget(ReferenceKind.LINK, link[1], link.start()) for link in _LINK_TARGET.finditer(text))
        yield from _find_anchors(text)


def _find_code_words(code: str, offset: int) -> Iterator[ReferenceTarget]:
    for word in dict.fromkeys(CODE_WORD.findall(code)):
        if _MIN_CODE_WORD_LENGTH <= len(word) <= MAX_REFERENCE_LENGTH and not word[0].isdigit():
            yield ReferenceTarget(ReferenceKind.CODE_WORD, word, offset)


def _find_anchors(text: str) -> Iterator[ReferenceTarget]:
    """Yield the explicit id of each heading, or else the id that GitHub generates."""
    front_matter = _FRONT_MATTER.match(text)
    slug_counts: Counter[str] = Counter()
    for heading in _HEADING.finditer(text, front_matter.end() if front_matter else 0):
        title = (heading["atx"] or heading["setext"]).rstrip("# \t")
        if END_MARKER in title or len(title) > 2 * MAX_REFERENCE_LENGTH:
            continue
        explicit_id = _EXPLICIT_ID.search(title)
        slug = explicit_id[1] if explicit_id else _NOT_IN_SLUG.sub("", title.lower()).replace(" ", "-")
        suffix = f"-{slug_counts[slug]}" if slug_counts[slug] else ""
        slug_counts[slug] += 1
        yield ReferenceTarget(ReferenceKind.ANCHOR, slug + suffix, heading.start())
