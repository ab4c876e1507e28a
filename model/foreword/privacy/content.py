"""Rules on content: encrypted files, and lines and words that may contain a secret."""

import re

import regex

from foreword.privacy.secret_lines import find_secret_spans
from foreword.text.tokens import END_MARKER, normalize_text

_ENCRYPTED = re.compile(
    r"-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED|[A-Z ]*PRIVATE KEY)|\$ANSIBLE_VAULT;|ENC\[AES256|VimCrypt~"
)
_ENCRYPTION_MARKERS = ("-----BEGIN", "$ANSIBLE", "ENC[", "VimCrypt")  # a fast prefilter for `_ENCRYPTED`
_MAX_CHUNK_LENGTH = 120
_QUOTATION = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_PLAIN_CHUNK = regex.compile(
    r"""[(\["'“‘„«‚‹¿¡*_]*[\p{L}\p{M}]+(?:['’\-–—/][\p{L}\p{M}]+)*[)\]"'”’“»›*_.,;:!?…]*|[-–—*+#|.,;:!?)"”]+"""
)
# Three inner capitals, or four hyphenated words as in a generated passphrase.
_GENERATED = regex.compile(r"(?:\p{Ll}\p{Lu}\p{L}*?){3}|\p{L}(?:-\p{L}++){3}")
# A long word with digits, a symbol between letters, a card number, or credentials in a URL.
_PASSWORD_LIKE = re.compile(
    r"""\b(?=\w*\d)(?:(?=\w*[a-z])\w{7}|(?=\w*[A-Z])\w{12}) | [^\W\d][!$%^*#?=+~]\w | (?<!\+)\b(?:\d[ -]?){15}
    | ://[^\s/]*@""",
    re.VERBOSE,
)
# Fast prefilters: ordinary text rarely matches them, and every match of the two patterns above does.
_INNER_CAPITAL = re.compile(r"[A-Z\xc0-\u2000\u2100-\U0010ffff](?<=\w.)")
_MIXED_CHARACTERS = re.compile(r"[\d!$%^*#?=+~@](?:(?<=[^\W\d]\d)|[^\W\d]|(?<=\D)\d|(?<=@)|[\d -]{14})")
_MAIL_ADDRESS = re.compile(r"(?<!\S)[<(]?(?:mailto:)?[\w.+-]+@[\w-]+\.[\w.-]+")


def is_encrypted(text: str) -> bool:
    return any(marker in text for marker in _ENCRYPTION_MARKERS) and bool(_ENCRYPTED.search(text))


def hide_private_lines(text: str) -> str:
    """Overwrite quoted lines, and lines that a label marks as secret, with END_MARKER. Offsets are preserved."""
    pieces: list[str] = []
    visible_start = 0
    for start, end in find_secret_spans(text):
        pieces += text[visible_start:start], END_MARKER * (end - start)
        visible_start = end
    text = "".join([*pieces, text[visible_start:]])
    return _QUOTATION.sub(lambda line: END_MARKER * len(line[0]), text) if ">" in text else text


def is_plain_text(chunk: str) -> bool:
    """Return whether a whitespace-free `chunk` has only words. Letters among digits or symbols may be a secret."""
    if len(chunk) > _MAX_CHUNK_LENGTH:
        return False
    chunk = normalize_text(chunk)
    return (chunk.isalpha() or _PLAIN_CHUNK.fullmatch(chunk) is not None) and not _is_generated(chunk)


def may_contain_secret(sentence: str) -> bool:
    """Check a sentence of a passage. Unlike `is_plain_text`, this allows ordinary numbers and addresses."""
    if _is_generated(sentence):
        return True
    if not _MIXED_CHARACTERS.search(sentence):
        return False
    return bool(_PASSWORD_LIKE.search(_MAIL_ADDRESS.sub("", sentence) if "@" in sentence else sentence))


def _is_generated(text: str) -> bool:
    return (text.count("-") >= 3 or _INNER_CAPITAL.search(text) is not None) and _GENERATED.search(text) is not None
