"""Terms: words with digits, underscores, dots or hyphens, which the tokenizer splits or classifies as code."""

import re
from itertools import filterfalse

from foreword.text.tokens import END_MARKER, pad_end_markers

MAX_TERM_LENGTH = 64
_MIN_SECRET_LENGTH = 8
_MAX_CHECKED_LENGTH = 200

_NAME = r"\w+(?:[-.]\w+)*"
_LEADING_PUNCTUATION = r"""["'“‘„«(\[*]*"""
_TERM_CHUNK = re.compile(rf"""{_LEADING_PUNCTUATION}({_NAME})(?:['’]s|\(\))?["'”’“»)\]*.,;:!?…]*""")
_TERM_PREFIX = re.compile(rf"{_LEADING_PUNCTUATION}({_NAME}-?)")
_IDENTIFIER = re.compile(rf"\b[^\W\d]\w{{3,{MAX_TERM_LENGTH}}}\b")
_STRING = re.compile(r"""(["']).*?\1""")
# The metadata lines that git writes in and above a diff, except for file names.
_GIT_LINE = re.compile(
    r"^(?:[#;\\] .*|(?:dis)?(?:similarity )?index .*|(?:new|old|deleted) (?:file )?mode .*|diff --git)", re.MULTILINE
)
_FILE_NAME = re.compile(rf"(?<=/)[\w.-]{{1,{MAX_TERM_LENGTH}}}\.\w{{1,8}}\b")
_CODE_LIKE = re.compile(r"^[^\s_.]*[_.]\w")
_TERM_CHARACTER = re.compile(r"[\d_]|[-.]\w")
_NOT_A_TERM = re.compile(r"[^\W\d_]+|[\W\d_]+|(?:\w\.)+\w|www\..*|\d+(?:st|nd|rd|th|s)")
_LONG_PART = re.compile(rf"[^\W_]{{{_MIN_SECRET_LENGTH},}}")
# Alternations of letters and digits, or of lowercase and uppercase, are typical of keys and hashes but not of names.
# _ALTERNATION is a fast prefilter for _RANDOM.
_ALTERNATION = re.compile(r"[0-9A-Z](?:(?<=[0-9])[A-Za-z]+[0-9]|(?<=[a-z].)[A-Z]*[a-z0-9]{1,2}[A-Z])")
_RANDOM = re.compile(r"(?:\d+[A-Za-z]+){2}\d|(?:\d+[A-Za-z]+){3}|(?:[a-z\d]{1,2}[A-Z]+){4}")


def find_terms(prose: str) -> list[str]:
    """Return every occurrence of a term in `prose`, in its original case."""
    return list(
        filter(
            None,
            map(
                _extract_term, filter(_TERM_CHARACTER.search, filterfalse(str.isalpha, pad_end_markers(prose).split()))
            ),
        )
    )


def _extract_term(chunk: str) -> str | None:
    match = _TERM_CHUNK.fullmatch(chunk) if len(chunk) <= MAX_TERM_LENGTH else None
    return match[1] if match and not _NOT_A_TERM.fullmatch(match[1]) and not is_random_looking(match[1]) else None


def find_identifiers(code: str) -> set[str]:
    """Return the identifiers and file names in `code`, which may be in any language, or a diff."""
    code = _GIT_LINE.sub("", code)
    return {name for name in {*_IDENTIFIER.findall(code), *_FILE_NAME.findall(code)} if not is_random_looking(name)}


def find_masked_identifiers(text: str, prose: str) -> frozenset[str]:
    """Return the identifiers in the source code `text`, excluding its `prose` and its strings, which may be secrets."""
    matches = _IDENTIFIER.finditer(_STRING.sub(lambda string: " " * len(string[0]), text))
    return frozenset(filterfalse(is_random_looking, {name[0] for name in matches if not prose[name.start()].isalnum()}))


def get_term_prefix(before: str, typed: str) -> str:
    """Return `typed` with the adjoining characters at the end of `before`, or "" if they cannot start a term."""
    if before[-1:].strip():
        chunk = before[-MAX_TERM_LENGTH:].rsplit(None, 1)[-1] + typed
    elif not typed or typed.isalpha():
        return typed
    else:
        chunk = typed
    return match[1] if (match := _TERM_PREFIX.fullmatch(chunk)) else ""


def complete_prefix(text: str, typed: str, replaced: str) -> str | None:
    """Return the part of `text` that replaces `replaced`, a suffix of `typed`.

    `text` is a term or phrase that starts with `typed`, ignoring case. It keeps its own capitals, and a lowercase
    `text` takes the case of the first typed letter. Returns None if the result conflicts with the typed characters that
    are not replaced, or if it would capitalize a lowercase identifier or file name, which changes that name.
    """
    if text.islower():
        if typed[0].isupper() and _CODE_LIKE.search(text):
            return None
        text = typed[0] + text[1:]
    kept_length = len(typed) - len(replaced)
    return text[kept_length:] if text.startswith(typed[:kept_length]) else None


def is_random_looking(chunk: str) -> bool:
    """Return whether `chunk`, a string without whitespace, appears to contain a key, hash or generated password."""
    return any(_RANDOM.search(part) for part in _LONG_PART.findall(chunk[:_MAX_CHECKED_LENGTH]))


def mask_random_chunks(text: str) -> str:
    """Replace each character of every random-looking chunk of `text` with END_MARKER."""
    if _ALTERNATION.search(text):
        for chunk in set(filter(_ALTERNATION.search, text.split())):
            if is_random_looking(chunk):
                text = text.replace(chunk, END_MARKER * len(chunk))
    return text
