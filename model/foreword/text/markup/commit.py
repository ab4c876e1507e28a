"""The parser for git and Jujutsu commit messages: plain text, without comments or the diff below the scissors line."""

import re

from foreword.text.markup import plain
from foreword.text.markup.mask import mask_as_spaces

_COMMENT = re.compile(r"^(?:[#;]|JJ:).*", re.MULTILINE)
# git's core.commentChar may be any symbol.
_SCISSORS = re.compile(r"^(?:\S+ -+ >8 -+|JJ: ignore-rest)$", re.MULTILINE)
_IN_DIFF = "diff"


def mask_block(text: str, state: str | None) -> tuple[str, str]:
    if state == _IN_DIFF:
        return " " * len(text), state
    scissors = _SCISSORS.search(text)
    prose, state = plain.mask_block(_COMMENT.sub(mask_as_spaces, text[: scissors.start()] if scissors else text), state)
    return prose.ljust(len(text)), _IN_DIFF if scissors else state


def get_described_code(text: str) -> str:
    """Return the text below the scissors line, or "" if there is none."""
    scissors = _SCISSORS.search(text)
    return text[scissors.end() :] if scissors else ""
