"""Rules on references: which inline code, link targets, keys and labels may be secrets."""

import re
from collections.abc import Iterator
from functools import lru_cache

from foreword.privacy.content import is_plain_text
from foreword.text.markup.reference_targets import CODE_WORD, ReferenceTarget, find_reference_targets
from foreword.text.terms import is_random_looking
from foreword.text.tokens import END_MARKER

# A credential in a command, a header, an assignment or a URL. Matched against lowercase text.
_CREDENTIAL = re.compile(
    r"""(?P<label>pass(?:word|wd|phrase)?|pwd|secret|token|key)["']?[ ]*[=:][ ]*[^\s`]++
    | -(?:pass(?:word|wd|phrase)?|secret|token|key)[ ]++[^\s`]++
    | bearer[ ][^\s`]++ | authorization:[^\n`]++ | ://[^\s/@:]*+:[^\s/@]*+@
    | -u(?:ser)?[ ][^\s:`]++:[^\s`]++ | (?:mysql|mariadb|sshpass|login)[^\n`]{0,80}?[ ]-p[ ]?[^\s`]++""",
    re.VERBOSE,
)
# The prefix of a service's token, a card number, a long hexadecimal number, or a symbol within letters and digits.
_SECRET_FORMAT = re.compile(
    r"""\b(?:[spr]k[-_](?:live|test|proj|ant)[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)\w
    | \b(?:sk-|hf_|npm_)[^\W_]{16} | (?:\d[ -]?){15} | \b[0-9a-fA-F]{16}
    | (?<!\S)(?=\S*\d)(?=\S*[a-z])(?=\S*[A-Z])[^\s/]*\w[!$%^*&#]""",
    re.VERBOSE,
)
_CHUNK_WITH_DIGIT = re.compile(r"(?<!\S)[^\s\d]*+\d\S*+")
_MIN_SECRET_LENGTH = 8


def find_public_targets(markup_name: str, text: str, public_text: str) -> Iterator[ReferenceTarget]:
    """Yield the reference targets of `text` that are not credentials. `public_text` is from `hide_private_lines`."""
    return find_reference_targets(markup_name, text, public_text, _hide_credentials)


def _hide_credentials(code: str) -> str:
    """Replace each credential in `code` with END_MARKER."""
    # The whole chunk is hidden, since its words may look ordinary on their own.
    for chunk in set(_CHUNK_WITH_DIGIT.findall(code)):
        if len(chunk) >= _MIN_SECRET_LENGTH and not chunk.islower() and is_secret_like(chunk):
            code = code.replace(chunk, END_MARKER)
    pieces, end = list[str](), 0
    # İ is the only character whose lowercase form is longer, which would shift the offsets.
    for credential in _CREDENTIAL.finditer(code.replace("İ", "i").lower()):
        # A label keeps its name, such as `API_TOKEN`, and loses only its value.
        start = credential.start() + len(credential["label"] or "")
        pieces += code[end:start], END_MARKER
        end = credential.end()
    return "".join([*pieces, code[end:]])


@lru_cache(4096)
def is_secret_like(text: str) -> bool:
    """Return whether `text` has the format of a key, a hash or a token."""
    return bool(_SECRET_FORMAT.search(text)) or any(map(is_random_looking, text.split()))


@lru_cache(4096)
def is_secret_like_code(code: str) -> bool:
    """Like `is_secret_like`, but also true for a generated passphrase, which a heading's anchor would resemble."""
    return is_secret_like(code) or any(map(is_passphrase, CODE_WORD.findall(code)))


def is_passphrase(term: str) -> bool:
    return not term.startswith("-") and term.replace("-", "").isalpha() and not is_plain_text(term)
