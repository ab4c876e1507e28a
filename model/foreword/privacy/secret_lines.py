"""Finding the lines that a label such as "password" marks as secret, in any layout."""

import re
from collections.abc import Iterator

from foreword.privacy.secret_names import NON_SECRET_MODIFIERS

# Matched against lowercase text. A strong label indicates a secret in any context. The others are also common words.
_LABEL = re.compile(
    r"""\b(?=[abckloprmstuwп])(?:
    (?P<strong>pass[- ]?(?:word|phrase|code)s?|passwd|passwort|kennwort|pw|pins?|credentials?|mnemonic|otp|cvv|ssn
        |(?:seed|recovery|backup|security|access)[-\s](?:phrase|words|codes?|answers?)|пароль|salasana
        |(?:api|secret|private|access|auth|recovery|backup|licen[cs]e|ssh|encryption|master|wi-?fi)[-\s]?(?:key|token)s?)
    | pass|pwd|secrets?|tokens?|keys?|logins?|(?P<user>user[- ]?(?:name|id)?)
    )(?![a-z])(?:\ (?:codes?|numbers?|details|info|list)\b)?""",
    re.VERBOSE,
)
# The text that may follow a label that is the head of its phrase: "token for the build", but not "key idea".
_QUALIFIER = r"(?:[ *`\"']*(?:(?:for|of|to|at|on|and|or)\b|[-–—(/&#\d])[^\n:=|.,]{0,40}?)?[ \t*`\"')\]}]*"
_ENDS_PHRASE = re.compile(rf"{_QUALIFIER}(?:$|[:=|])", re.MULTILINE)
_STRONG_SEPARATOR = re.compile(r"[^\n:=|.,]{0,30}[:=|]|[ *`]*[-–—→]+>?\s")
_WEAK_SEPARATOR = re.compile(rf"{_QUALIFIER}[:=|]")
_STATEMENT = re.compile(r"(?:[^\n.]|\n(?![ \t]*\n)){0,50}?\b(?:is|was|are|were|be|ist|lautet)\b[\s:]*|'s\s+|\s+to\s+")
_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n[ \t]*(?:\n|[-*+] |\d+[.)] )|\Z")
_HEADING = re.compile(r"^(#+|=+) |^[^\n]+\n(?:(={3,})|[-~^]{3,})[ \t]*$", re.MULTILINE)
_ITEM = r"[ \t]*(?:[-*+•]|\d+[.)])[ \t]"
_FENCED = r"(```|~~~)(?s:.*?)(?:\n[ \t]*\1|\Z)"
_LEADING_FENCE = re.compile(rf"\s*+{_FENCED}")
# A paragraph, with the items and the indented lines that follow it after blank lines.
_NEXT_BLOCK = re.compile(rf"\s*+(?:{_FENCED}|\S[^\n]*(?:\n[ \t]*\S[^\n]*|\n\s*\n(?:{_ITEM}|[ \t]+\S)[^\n]*)*+)")
_TABLE_ROWS = re.compile(r"(?:\n(?:[^\n|\t]*[|\t]|[ \t]*\+[-=])[^\n]*|\n(?=\n\|))*+")
_COLUMN_GAP = re.compile(r"\S(?:\t| {2,})\S")
_MAX_CAPTION_WORD_COUNT = 6
# A line this long may have been wrapped.
_MIN_WRAPPED_LENGTH = 60
# The search distance on each side of a label. It keeps the time linear on a very long line with many labels.
_MAX_SEARCH_DISTANCE = 2000


def find_secret_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of the secret spans, which are whole lines, sorted and non-overlapping."""
    # İ is the only character whose lowercase form is longer, which would shift the offsets.
    text, hidden_end = text.replace("İ", "i").lower().replace("_", " "), 0
    for label in _LABEL.finditer(text):
        # A label at the end of the last hidden line can still hide what follows it.
        if hidden_end - label.end() > _MAX_SEARCH_DISTANCE or text.find("\n", label.end(), hidden_end) >= 0:
            continue
        min_start = max(label.start() - _MAX_SEARCH_DISTANCE, 0)
        start = max(text.rfind("\n", min_start, label.start()) + 1, min_start)
        if (end := _find_secret_end(text, start, label)) > hidden_end:
            end = _find_line_end(text, end)
            yield max(start, hidden_end), end
            hidden_end = end


def _find_secret_end(text: str, start: int, label: re.Match[str]) -> int:
    """Return an offset in the last line to hide, or 0 if `label` is an ordinary word. Its line begins at `start`."""
    is_strong, label_end = bool(label["strong"]), label.end()
    if not is_strong and not NON_SECRET_MODIFIERS.isdisjoint(text[start : label.start()].split()[-1:]):
        return 0
    end = _find_line_end(text, label_end, label_end + _MAX_SEARCH_DISTANCE)
    line = text[start:end]
    ends_phrase = not label["user"] and _ENDS_PHRASE.match(text, label_end)
    if ends_phrase and (heading := _HEADING.match(text, start)):
        body_start = max(heading.end(), end)
        if is_strong:
            return _find_section_end(text, body_start, _get_heading_level(heading))
        return _find_block_end(text, body_start)
    if "|" in line and (is_strong or not label[0].startswith(("key", "user"))) and ends_phrase:
        return _find_match_end(_TABLE_ROWS, text, end)
    if is_strong and _COLUMN_GAP.search(line) and text.startswith(("\t", "  "), label_end):
        return _find_block_end(text, start)
    if is_strong and (statement := _STATEMENT.match(text, label_end)):
        if re.search(r"\n[^\n]*\n|:\s*\n", statement[0]):
            return _find_block_end(text, statement.end())
        return next(_SENTENCE_END.finditer(text, statement.end())).start()
    if (_STRONG_SEPARATOR if is_strong else _WEAK_SEPARATOR).match(text, label_end):
        if line.rstrip(" \t*").endswith((":", "=")):
            return _find_block_end(text, end)
        return next(_SENTENCE_END.finditer(text, end - 1)).start() if len(line) >= _MIN_WRAPPED_LENGTH else end
    if is_strong and len(line.split()) <= _MAX_CAPTION_WORD_COUNT and not line.rstrip().endswith((".", "?", "!")):
        return _find_block_end(text, end) if ends_phrase else end
    return 0


def _find_line_end(text: str, offset: int, limit: int | None = None) -> int:
    end = text.find("\n", offset, limit)
    return end if end >= 0 else min(len(text), limit or len(text))


def _find_match_end(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


def _find_block_end(text: str, offset: int) -> int:
    return _find_match_end(_NEXT_BLOCK, text, offset)


def _find_section_end(text: str, offset: int, level: int) -> int:
    # Skip a leading code fence, since a comment in it would match as a heading.
    offset = _find_match_end(_LEADING_FENCE, text, offset)
    headings = _HEADING.finditer(text, offset)
    return next((heading.start() - 1 for heading in headings if _get_heading_level(heading) <= level), len(text))


def _get_heading_level(heading: re.Match[str]) -> int:
    return len(heading[1]) if heading[1] else 1 if heading[2] else 2
