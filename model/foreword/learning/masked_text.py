"""A text with its markup and private lines masked, readable by range."""

from typing import Protocol

from foreword.privacy.content import hide_private_lines, is_encrypted
from foreword.text.markup import Markup


class MaskedText(Protocol):
    """Masking preserves offsets, so each method returns as many characters as its range has."""

    @property
    def length(self) -> int:
        """The number of characters that may be read: 0 if the text contains a key or encrypted data."""

    def read_text(self, start: int, end: int) -> str: ...

    def read_prose(self, start: int, end: int) -> str:
        """Return the range with markup and code masked."""

    def read_public_text(self, start: int, end: int) -> str:
        """Return the range with secret and quoted lines masked."""


class MaskedString:
    """Masks all of `text` at once, for callers that read all of it."""

    def __init__(self, text: str, markup: Markup) -> None:
        self._text = "" if is_encrypted(text) else text
        self._prose, self._public_text = markup.extract_prose(self._text), hide_private_lines(self._text)
        self.length = len(self._text)

    def read_text(self, start: int, end: int) -> str:
        return self._text[start:end]

    def read_prose(self, start: int, end: int) -> str:
        return self._prose[start:end]

    def read_public_text(self, start: int, end: int) -> str:
        return self._public_text[start:end]
