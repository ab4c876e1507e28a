"""Fast tests of whether a text may contain some n-grams, so that most of a long document need not be parsed."""

import re
from collections.abc import Collection
from itertools import zip_longest
from unicodedata import normalize

from foreword.store.personal import PASSAGE, Ngram
from foreword.text.tokens import END, normalize_text

_TERM = re.compile(r"[^\W_]+")
# The longest few terms of a passage are selective enough.
_MAX_TERM_COUNT = 5
# More than a word and its neighbour are long.
_ENCODED_WORD_MARGIN = 250
# The leading character class makes the search several times as fast as the alternatives alone.
_ENCODED_LETTER = re.compile(
    r"""[\\&=*{}\x00-\x08\x0e-\x1b\x7f\xad\u02bc\u2060\ufeff](?:
        (?<![&=*{}])  # an escape, such as a LaTeX accent, or a character that normalization drops or replaces
        | (?<=&)(?!(?:amp|[lg]t|quot|nbsp|[mn]dash|[lr][sd]quo|hellip);)\#?\w+;  # an HTML entity
        | (?<==)(?:[0-9A-F]{2}|\n)  # quoted-printable
        | (?<=[^\W_][*{}])[*{}]*[^\W_]  # emphasis or a group inside a word
    )""",
    re.VERBOSE,
)
# A gap and a following run that have no character with which any markup could hide that run.
_PLAIN_GAP = r"""(?:['’-]|[,.;!?"”]?[ ]["“]?)"""
_PLAIN_RUN = r"""[^\W_]+(?:['’-][^\W_]+)*[,.;:!?"”]{0,2}\s"""


def find_encoded_range(text: str) -> tuple[int, int] | None:
    """Return a range that covers the words of the prose that `text` may not spell literally. It may exceed `text`."""
    offsets = [match.start() for match in _ENCODED_LETTER.finditer(text)]
    return (offsets[0] - _ENCODED_WORD_MARGIN, offsets[-1] + _ENCODED_WORD_MARGIN) if offsets else None


class NgramFilter:
    """Both tests have false positives, and no false negatives."""

    def __init__(self, ngrams: Collection[Ngram]) -> None:
        # Grouped by each n-gram's longest term, since a substring search for that rejects most texts.
        self._patterns_by_term: dict[str, dict[Ngram, list[re.Pattern[str]]]] = {}
        self._phrases: dict[Ngram, str] = {}
        for ngram in ngrams:
            text = " ".join(token for token in ngram if token not in (END, PASSAGE))
            terms = _TERM.findall(_fold_text(normalize_text(text)))
            self._phrases[ngram] = f" {' '.join(terms)} "
            pairs = sorted(zip_longest(terms, terms[1:]), key=lambda pair: -len(pair[0]))[:_MAX_TERM_COUNT]
            self._patterns_by_term.setdefault(pairs[0][0], {})[ngram] = [_compile_term(*pair) for pair in pairs]

    def matches_source(self, text: str, ngrams: Collection[Ngram]) -> bool:
        """Return whether `text` may contain any of `ngrams`, a subset of the filter's n-grams.

        `text` is source text, followed by the prose of its `find_encoded_range`.
        """
        text = _fold_text(normalize("NFC", text))
        return any(
            ngram in ngrams and all(pattern.search(text) for pattern in patterns)
            for term, patterns_by_ngram in self._patterns_by_term.items()
            if term in text
            for ngram, patterns in patterns_by_ngram.items()
        )

    def matches_prose(self, source: str, prose: str, ngrams: Collection[Ngram]) -> bool:
        """Like `matches_source`, but stricter. `prose` is the masked `source`."""
        terms = f" {' '.join(_TERM.findall(_fold_text(normalize_text(prose))))} "
        return any(ngram[-1] in source if ngram[0] == PASSAGE else self._phrases[ngram] in terms for ngram in ngrams)


def _compile_term(term: str, next_term: str | None) -> re.Pattern[str]:
    """Match `term`, unless a plain word other than `next_term` follows. Masked text may lie between the two terms."""
    # A pattern that starts with a literal is searched for several times as fast.
    pattern = rf"{term}(?<![^\W_]{term})(?![^\W_])"
    if next_term:
        pattern += rf"(?!{_PLAIN_GAP}(?!{next_term}(?![^\W_])){_PLAIN_RUN})"
    return re.compile(pattern)


def _fold_text(text: str) -> str:
    """`fold_case` decides for each token whether I is Turkish, so dotted and dotless i are merged here."""
    return text.lower().replace("i\u0307", "i").replace("ı", "i")
