"""The result of a request."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`text` replaces `typed`, which is the part of the word before the cursor, and `rest`, the part after it."""

    text: str
    typed: str
    probability: float
    rest: str = ""

    def __str__(self) -> str:
        return self.text
