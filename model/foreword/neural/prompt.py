"""Builds the prompt from which the model predicts a word."""

import re

_MIN_EXCERPT_LENGTH = 1500
_EXCERPT_START_STEP = 9000

_FENCE = re.compile(r"^[ \t>]*(?:```|~~~)[^`\n]*\n", re.MULTILINE)
_CODE_BLOCK_PLACEHOLDER = "```\n...\n```\n"
# These constructs use many tokens and carry little information about the next word. Each pattern matches a complete
# construct, so further typing never changes an earlier replacement.
_REPLACEMENTS = [
    (re.compile(r"\]\([^()\s]+\)"), "](#)"),
    (re.compile(r"https?://\S*[^\s.,;:)>`]"), "URL"),
    (re.compile(r"\{\{[<%][^{}]*\}\}|</?(?:img|figure|picture|source|video|iframe)\b[^<>]*>"), ""),
    (re.compile(r"(?<=\S)  +"), " "),
    (re.compile(r"----+"), "---"),
    # A curly apostrophe is a separate token, which would cost an extra forward pass per contraction.
    (re.compile(r"’(?<=\w’)(?=\w)"), "'"),
]

_CHANGED_FILE = re.compile(r"^\+\+\+ (?:b/)?(?!/dev/null)(.+)", re.MULTILINE)
_CHANGED_LINE = re.compile(r"^(?!---|\+\+\+)([-+])[ \t]*+(?=.*\w)(.+)", re.MULTILINE)
# Lengths are in characters. The whole preamble is processed before the first suggestion, in about half a second.
_MAX_FILE_COUNT, _MAX_LINE_LENGTH, _MAX_DIFF_LENGTH = 5, 120, 800


def get_excerpt_length(offset: int) -> int:
    """Return the number of characters before `offset` to include in the prompt.

    The excerpt's start advances in large steps, because moving it invalidates the key-value cache.
    """
    return offset - max(offset - _MIN_EXCERPT_LENGTH, 0) // _EXCERPT_START_STEP * _EXCERPT_START_STEP


def compress_prompt(text: str) -> str:
    """Remove code blocks and URLs. They are usually pasted, and processing them would delay many suggestions."""
    # The text may start inside a fence, but it ends in prose, so fences are paired from the end.
    text = _CODE_BLOCK_PLACEHOLDER.join(_FENCE.split(text)[::-2][::-1])
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return text


def build_diff_preamble(diff: str) -> str:
    """Return the preamble for a commit message: the changed files' names, then the truncated changed lines."""
    files = _CHANGED_FILE.findall(diff)[:_MAX_FILE_COUNT]
    lines = (sign + line[:_MAX_LINE_LENGTH] for sign, line in _CHANGED_LINE.findall(diff))
    return "\n".join([*files, *lines])[:_MAX_DIFF_LENGTH] + "\n\nCommit message:"
