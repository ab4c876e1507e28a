"""The input of a request: the position of a word, and its letters so far."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from foreword.index.array_types import Floats
from foreword.index.document_index import DocumentIndex
from foreword.text.letter_case import DEFAULT_CASE, LetterCase
from foreword.text.tokens import END, fold_case, tokenize
from foreword.workspace.limits import MIN_SINGLE_FILE_PREFIX_LENGTH

# Tokens and characters on either side of the word. These limits keep a request's cost independent of document size.
TOKEN_RADIUS = 2000
TEXT_RADIUS = 12_000
_MAX_HISTORY_LENGTH = 8
# The probability that any word is typed in an unusual case: in a title, or in a hurry.
_UNUSUAL_CASE_PROBABILITY = 0.02
_QUOTED_SPEECH_START = re.compile(r"""[^\W\d_][,:]\s(?:["“„‘'»]|``|«\s?)\Z""")
_QUOTED_SPEECH_LOOKBEHIND = 5


@dataclass(frozen=True, eq=False)
class Context:
    """The position of one word. It is the same for every letter of that word."""

    document: DocumentIndex
    before: str  # the text on either side of the word, with its markup
    after: str
    offset: int  # of the word, in the whole text
    tokens: list[str]  # folded; the word itself is CURSOR
    cased_tokens: list[str]  # the same tokens, as written
    cursor_index: int  # of the word, in `tokens`
    path: Path | None = None  # of the document
    is_in_comment: bool = False  # of a source file

    @cached_property
    def history(self) -> tuple[str, ...]:
        """The tokens before the word, nearest first, up to and including the END before its sentence."""
        history = self.get_preceding_tokens(_MAX_HISTORY_LENGTH) or [END]
        return tuple(history[: history.index(END) + 1] if END in history else history)

    @property
    def starts_sentence(self) -> bool:
        return self.history[0] == END

    @cached_property
    def expects_capital(self) -> bool:
        """Whether every word is capitalized here: at the start of a sentence, or of quoted speech."""
        return self.starts_sentence or bool(_QUOTED_SPEECH_START.search(self.before[-_QUOTED_SPEECH_LOOKBEHIND:]))

    @cached_property
    def is_mid_line(self) -> bool:
        """Whether text follows on the same line, other than the marks that editors close automatically."""
        return bool(self.after.partition("\n")[0].strip(' \t)]*_"”'))

    @cached_property
    def next_word(self) -> str:
        """The folded word that directly follows in the same sentence, or an empty string."""
        token = "".join(self.tokens[self.cursor_index + 1 : self.cursor_index + 2])
        return token if token[:1].isalpha() else ""

    def get_preceding_tokens(self, max_count: int) -> list[str]:
        """Return the folded tokens before the word, nearest first."""
        return self.tokens[max(self.cursor_index - max_count, 0) : self.cursor_index][::-1]

    def insert_text(self, text: str) -> Context:
        """Return the context of the word after `text`, which is a word and its separator."""
        index, tokens = self.cursor_index, tokenize(text)
        return replace(
            self,
            before=self.before + text,
            offset=self.offset + len(text),
            tokens=[*self.tokens[:index], *map(fold_case, tokens), *self.tokens[index:]],
            cased_tokens=[*self.cased_tokens[:index], *tokens, *self.cased_tokens[index:]],
            cursor_index=index + len(tokens),
        )


class Prefix(NamedTuple):
    typed: str = ""
    folded: str = ""
    is_capitalized: bool | None = None  # None where the case of the first letter is no evidence about the word

    @classmethod
    def from_typed(cls, typed: str, context: Context, case: LetterCase = DEFAULT_CASE) -> Self:
        is_capitalized = typed[0].isupper() if typed and not context.expects_capital else None
        return cls(typed, case.fold_prefix(typed), is_capitalized)

    @property
    def reveals_withheld_words(self) -> bool:
        """Whether enough letters are typed to offer a word that only one file of the workspace has."""
        return len(self.folded) >= MIN_SINGLE_FILE_PREFIX_LENGTH

    def compute_case_likelihoods(self, capital_probabilities: Floats) -> Floats:
        """Return each word's probability of being typed in the case of this prefix."""
        if self.is_capitalized:
            return capital_probabilities + _UNUSUAL_CASE_PROBABILITY
        return (1 + _UNUSUAL_CASE_PROBABILITY) - capital_probabilities
