"""The tokenizer, which converts plain prose to words and special tokens.

A chunk is a run of non-whitespace characters. Its tokens never depend on the adjacent chunks, so callers may tokenize
each distinct chunk once. Tokens keep their case; `fold_case` returns the form that is counted.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from sys import intern

import regex

from foreword.text.abbreviations import ABBREVIATIONS

# Special tokens are context for the following words, and are never suggested.
START = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
NUMBER = "<num>"
CODE = "<code>"
HYPHEN = "-"
DASH = "--"
PUNCTUATION = frozenset({",", ":", "(", "/", "&", HYPHEN, DASH})
SPECIAL_TOKENS = frozenset({START, END, UNKNOWN, NUMBER, CODE, *PUNCTUATION})

# Unicode noncharacters, which are reserved for internal use. The markup parsers insert them into prose.
CURSOR = "\ufdd0"  # replaces the word that is being typed
END_MARKER = "\ufdd1"  # becomes END
CODE_MARKER = "\ufdd2"  # becomes CODE

MAX_WORD_LENGTH = 40

# This tokenizer cannot segment scripts that are written without spaces.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = rf"[[\p{{L}}{CURSOR}]--{_UNSPACED}]"
# After its first letter, a word may contain accents, zero-width joiners, the Hebrew geresh and the Catalan dot (l·l).
_INNER = rf"[{_LETTER}\p{{M}}\u200c\u200d׳״]"
_LETTERS = rf"{_LETTER}(?:{_INNER}++|·(?<=[lL]·)(?=[lL]))*+"
# A colon attaches a suffix in Finnish and Swedish (EU:n, 5:e), and in German (Leser:innen).
_COLON_SUFFIX = (
    r":(?:i?(?:ss|st|ll|lt|[njt])?[aä]{1,2}n?|i?(?:lle|ksi|den)|(?:h?[aeiouyäö]{1,2})?n|[enrt]?s|e?[rt]|e|innen)"
    r"(?:kin)?\b"
)
_WORD = rf"{_LETTERS}(?:'{_LETTERS})*+(?:{_COLON_SUFFIX})?"
# French, Italian and Catalan words whose final vowel is elided. The elided word and the next one are separate tokens.
_ELIDED = (
    r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|co|da|de|ne|que|su)ll|un|quest|anch|senz|tutt|nessun|dov|cos)['’]"
)
_VOWEL = rf"(?i:[aeiouyhàâæéèêëíîïóòôœúùû{CURSOR}])"
# 25-летний and 90-х are single words, whereas the second part of 64-bit is a word of its own.
_CYRILLIC_SUFFIX = r"-[\p{Cyrillic}&&\p{Ll}]++"
_NAME = rf"[{_LETTER}\p{{M}}\d_]"
_TO_CLOSING_PUNCTUATION = r"""\S*[^\s.,;:!?)\]"'”»]"""

_PATTERN_BY_KIND = {
    "address": rf"(?:{_NAME}++://|www\.|mailto:|(?:~|\.\.?|\b\p{{L}}:|(?<!{_NAME}))[/\\](?={_NAME}))"
    rf"(?:{_TO_CLOSING_PUNCTUATION})?"
    rf"|{_NAME}[{_NAME}.+\-]{{0,64}}+@(?:{_TO_CLOSING_PUNCTUATION})?"
    rf"|{_NAME}++[/\\][{_NAME}\-]++[/\\.]{_TO_CLOSING_PUNCTUATION}",
    "handle": rf"@{_NAME}++",
    "hashtag": rf"\#{_LETTER}{_NAME}*+",
    "initials": rf"(?:[\p{{L}}--{_UNSPACED}]\.)++(?:\p{{L}}\b|(?!{_NAME}))(?<=\..+)|Ph\.D\b\.?",
    "number": rf"\d++(?:[.,:/]\d++)*+(?:'?{_NAME}++|{_COLON_SUFFIX}|{_CYRILLIC_SUFFIX})?",
    "code": rf"{CODE_MARKER}(?:'?{_LETTERS})?|[$\\]{_LETTER}{_NAME}*+"
    rf"|{_NAME}++(?:(?:\.(?!\p{{Lu}}\p{{Ll}}|I\b)|::|=){_NAME}++)++(?:/{_TO_CLOSING_PUNCTUATION})?"
    rf"|(?:{_LETTERS}|_++{_LETTERS})(?:\d|_++{_NAME}){_NAME}*+(?:'s\b)?",
    "elided": rf"{_ELIDED}(?={_VOWEL})",
    "word": rf"(?P<letters>{_WORD})(?P<stop>\.(?!\.))?",
    "unspaced": rf"{_UNSPACED}++",
    "dash": r"\.{2,}+|…|-{2,}+|[—–;]|^-$",
    "end": rf"[.!?|。！？।؟۔{END_MARKER}]++",
    "punctuation": rf"[,:(/&]|(?<={_NAME})-",
}
_TOKEN = regex.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERN_BY_KIND.items()), regex.V1)
_WHOLE_WORD = regex.compile(_WORD, regex.V1)
_WORD_BEFORE = regex.compile(rf"(?r){_LETTER}(?:{_INNER}|['’](?={_LETTER}|$)|(?<=[lL])·(?=[lL]|$))*", regex.V1)
_ELISIONS = re.compile(rf"(?:{_ELIDED}(?={_VOWEL}|$))*")
_WORD_AFTER = regex.compile(rf"(?:['’]?{_LETTERS})*", regex.V1)
# Fast path for `find_word_span`: ASCII letters that end at an ASCII character other than an apostrophe.
_ASCII_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_ASCII_WORD_AFTER = re.compile(r"[A-Za-z]*+(?![^\0-&(-\x7f])")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};|[gl]t\b)")
# Real words contain triple letters (Schifffahrt, viii), so a triple counts as stretched only at the end of a word.
_STRETCHED = regex.compile(r"(.)\1\1(?:\1|(?<![ix]|www)$)")
# Fast path: most chunks are one word with surrounding punctuation, whose tokens do not depend on the word.
_SIMPLE_CHUNK = re.compile(
    r"""(["'‘“«„(*]{0,2})(?!mailto)([A-Za-zÀ-ÖØ-öø-ÿЀ-џ]{2,30}+(?:['’][dlmrstv][a-z]?)?)"""
    r"""([-—…,;:.!?"'’”“»)*]{0,4})"""
)
_SIMPLE_COMPOUND = re.compile(r"([A-Za-z]{2,30}+)-((?:[A-Za-z]{2,30}+-){0,3}[A-Za-z]{2,30}+[,.]?)")
_TURKISH_LETTERS = frozenset("ıİğĞşŞ")
_TRIPLE = re.compile(r"(.)\1\1")

_INVISIBLE = [*range(9), *range(0x0E, 0x1C), 0x7F, 0xAD, 0x2060, 0xFEFF]
_NORMALIZATION_TABLE = dict.fromkeys(_INVISIBLE, "") | dict(zip(map(ord, "’ʼ\u2010\u2011،"), "''--,", strict=True))

# The token kinds that cleaning removes, and the placeholder for each. The placeholder prevents false n-grams.
PLACEHOLDER_BY_REMOVED_KIND = {
    "address": CODE,
    "handle": UNKNOWN,
    "hashtag": UNKNOWN,
    "stretched": UNKNOWN,
    "overlong": UNKNOWN,
    "unspaced": UNKNOWN,
}
_TOKEN_BY_KIND = PLACEHOLDER_BY_REMOVED_KIND | {"number": NUMBER, "code": CODE, "dash": DASH, "end": END}


def normalize_text(text: str) -> str:
    """Compose accents, straighten apostrophes and remove invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", text.translate(_NORMALIZATION_TABLE))


def fold_case(token: str) -> str:
    """Return the lowercase form in which `token` is counted. `str.casefold` would respell Straße as strasse."""
    if token.isascii():
        return token.lower()
    # In Turkish, I is the capital of ı, and İ is the capital of i. `lower` would add a combining dot to the latter.
    if "I" in token and not _TURKISH_LETTERS.isdisjoint(token):
        token = token.replace("I", "ı")
    return token.lower().replace("i\u0307", "i")


def is_word(token: str) -> bool:
    """Return whether `token` is a word that may be suggested, as opposed to a special token."""
    return (token.isascii() and token.isalpha()) or _WHOLE_WORD.fullmatch(token) is not None


def scan_chunk(chunk: str, abbreviations: frozenset[str] = ABBREVIATIONS) -> Iterator[tuple[str, str]]:
    """Yield the kind and the text of each token in `chunk`."""
    for match in _TOKEN.finditer(normalize_text(_ENTITY.sub(_decode_entity, chunk) if "&" in chunk else chunk)):
        kind = match.lastgroup or ""
        if kind != "word":
            yield kind, match[0]
            continue
        word = match["letters"]
        yield classify_word(word), word
        if match["stop"] and not _is_abbreviation(word, abbreviations):
            yield "end", "."


def _decode_entity(entity: re.Match[str]) -> str:
    import html  # deferred: its entity table slows start-up, and few texts need it

    return html.unescape(f"&{entity[1]}")


def classify_word(word: str) -> str:
    """Return the token kind of `word`: "word", or "overlong" or "stretched" if cleaning removes it."""
    if len(word) > MAX_WORD_LENGTH:
        return "overlong"
    return "stretched" if _STRETCHED.search(fold_case(word)) else "word"


def _is_abbreviation(word: str, abbreviations: frozenset[str]) -> bool:
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    return is_initial or fold_case(word) in abbreviations


def tokenize_chunk(chunk: str, abbreviations: frozenset[str] = ABBREVIATIONS) -> tuple[str, ...]:
    """Return the tokens of `chunk`, a string without whitespace."""
    if simple := _SIMPLE_CHUNK.fullmatch(chunk):
        leading, word, trailing = simple.groups()
        if not _TRIPLE.search(word.lower()) and not (trailing[:1] == "." and _is_abbreviation(word, abbreviations)):
            if word == chunk and word.isalpha():
                return (chunk,)
            before, after = _tokenize_punctuation(leading, trailing)
            return (*before, word.replace("’", "'"), *after)
    elif compound := _SIMPLE_COMPOUND.fullmatch(chunk):
        return (*tokenize_chunk(compound[1], abbreviations), HYPHEN, *tokenize_chunk(compound[2], abbreviations))
    return _scan_tokens(chunk, abbreviations)


def _scan_tokens(chunk: str, abbreviations: frozenset[str]) -> tuple[str, ...]:
    return tuple([_TOKEN_BY_KIND.get(kind, text) for kind, text in scan_chunk(chunk, abbreviations)])


@lru_cache(maxsize=1024)
def _tokenize_punctuation(leading: str, trailing: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the tokens of the punctuation before a word, and of the punctuation after it."""
    tokens = _scan_tokens(f"{leading}word{trailing}", ABBREVIATIONS)
    return tokens[: tokens.index("word")], tokens[tokens.index("word") + 1 :]


@lru_cache(maxsize=4)
def _get_cached_tokenizer(abbreviations: frozenset[str]) -> Callable[[str], tuple[str, ...]]:
    # Interning lets all blocks of a document share one string for each distinct token.
    return lru_cache(maxsize=8192)(lambda chunk: tuple(map(intern, tokenize_chunk(chunk, abbreviations))))


def tokenize(prose: str, abbreviations: frozenset[str] = ABBREVIATIONS) -> list[str]:
    """Return the words, in their original case, and the special tokens. One or more END tokens separate sentences."""
    return list(chain.from_iterable(map(_get_cached_tokenizer(abbreviations), pad_end_markers(prose).split())))


def pad_end_markers(prose: str) -> str:
    """Surround each END_MARKER with spaces. It replaces whitespace, so it must also separate chunks."""
    return prose.replace(END_MARKER, f" {END_MARKER} ")


def find_word_span(text: str, offset: int) -> tuple[int, int]:
    """Return the span of the word that touches `offset`, or an empty span at `offset` if there is none."""
    after = _ASCII_WORD_AFTER.match(text, offset) or _WORD_AFTER.match(text, offset)
    end = after.end() if after else offset
    min_start = max(offset - 2 * MAX_WORD_LENGTH, 0)
    head = text[min_start:offset].rstrip(_ASCII_LETTERS)
    if (separator := head[-1:]).isascii() and separator != "'":
        return min_start + len(head), end
    before = _WORD_BEFORE.match(text, min_start, offset)
    start = before.start() if before else offset
    if elisions := _ELISIONS.match(text, start, offset):
        start = elisions.end()
    return start, end
