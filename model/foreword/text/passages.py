"""Repeated passages: finds text that matches the text before the cursor, and predicts from what follows each match."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreword.text.sequences import get_common_prefix_length
from foreword.text.tokens import END_MARKER

MAX_PASSAGE_LENGTH = 600
# Text that occurs only once is not a repeated passage.
MIN_MATCH_COUNT = 2
# A longer match does not improve the prediction.
MAX_MATCH_LENGTH = 80
# An anchor that occurs more often than this is a common phrase, and its last occurrences are a sufficient sample.
_MAX_MATCHES_PER_TEXT = 12
# A match of this many characters has a confidence of 0.5. The same number is added to the length of a match that
# reaches back to the start of its line or sentence.
_HALF_CONFIDENCE_LENGTH = 20
# The weight reserved for text that no match predicts, and the absolute discount on the total weight of the matches.
_NOVEL_TEXT_WEIGHT = 0.6
_DISCOUNT = 0.5
# The probability that a repeated paragraph is followed by the paragraph that has always followed it.
_NEXT_PARAGRAPH_PROBABILITY = 0.9

_SENTENCE_ENDS = ("\n", ". ", "? ", "! ")
_BLANK_LINES = re.compile(r"\n\s*\n")
_WORD_CONTINUES = re.compile(r"\S*\w|\Z")
# Excludes trailing bullets and other punctuation that only starts the next line.
_UP_TO_LAST_WORD = re.compile(r"(?s:.*)\w\S*")


class PassageMatch(NamedTuple):
    """An occurrence, in some text, of the text before the cursor."""

    following_text: str
    match_length: int  # in characters
    weight: float = 1  # the number of documents that contain it


class Continuation(NamedTuple):
    text: str
    probability: float
    is_complete: bool  # whether it ends a sentence or a line


def get_anchor(before: str) -> str:
    """Return the suffix of `before` that every match must have.

    This is the last two words of the line or, if it has only one word, the whole line and the preceding line break.
    """
    line = before[-MAX_MATCH_LENGTH:].rpartition("\n")[2]
    if len(words := line.rsplit(None, 2)) < 2:
        return f"\n{line}" if words else ""
    return line[line.rindex(words[-2], 0, line.rindex(words[-1])) :]


def find_passage_matches(
    text: str, before: str, weight: float = 1, *, whole_sentence: bool = False
) -> Iterator[PassageMatch]:
    """Yield the occurrences in `text` of the end of `before`, from last to first.

    An END_MARKER in `text` ends the text that may be suggested. With `whole_sentence`, a match must cover the current
    sentence or line from its start.
    """
    anchor, text, before = get_anchor(before), f"\n{text}", f"\n{before[-MAX_MATCH_LENGTH:]}"
    sentence_length = len(before) - max(before.rfind(end) for end in _SENTENCE_ENDS)
    if whole_sentence and anchor:
        anchor = max(anchor, before[-sentence_length:].lstrip("\n.?! "), key=len)
    start = len(text)
    for _ in range(_MAX_MATCHES_PER_TEXT if anchor else 0):
        if (start := text.rfind(anchor, 0, start)) < 0:
            return
        end = start + len(anchor)
        match_length = get_common_prefix_length(before[::-1], text[max(end - MAX_MATCH_LENGTH, 0) : end][::-1])
        following_text = text[end : end + MAX_PASSAGE_LENGTH].partition(END_MARKER)[0]
        if len(following_text) < MAX_PASSAGE_LENGTH:
            following_text += "\n"  # marks the last word as complete
        yield PassageMatch(
            following_text, match_length + _HALF_CONFIDENCE_LENGTH * (match_length >= sentence_length), weight
        )


def advance_matches(matches: Iterable[PassageMatch], typed: str) -> list[PassageMatch]:
    """Return the matches that continue with `typed`, advanced past it."""
    return [
        PassageMatch(following_text[len(typed) :], match_length + len(typed), weight)
        for following_text, match_length, weight in matches
        if following_text.startswith(typed)
    ]


def find_continuations(matches: Iterable[PassageMatch]) -> list[Continuation]:
    """Return the majority continuation of `matches` up to each point where they diverge.

    Each continuation is longer and less probable than the previous one.
    """
    agreeing_matches = list(matches)
    total = _sum_confidence(agreeing_matches) + _NOVEL_TEXT_WEIGHT
    continuations: dict[str, Continuation] = {}
    while (weight := _sum_weights(agreeing_matches)) >= MIN_MATCH_COUNT:
        first, last = min(agreeing_matches).following_text, max(agreeing_matches).following_text
        shared = first[: get_common_prefix_length(first, last)]
        branches = defaultdict(list)
        for match in agreeing_matches:
            branches[match.following_text[len(shared) : len(shared) + 1]].append(match)
        text = _trim_to_whole_words(shared, [match.following_text for match, *_ in branches.values()])
        probability = _sum_confidence(agreeing_matches) * (1 - _DISCOUNT / weight) / total
        for end in (*(blank_line.start() for blank_line in _BLANK_LINES.finditer(text)), len(text)):
            if len(text[:end].split(None, 1)) > 1:
                is_complete = text[end - 1] in ".?!" or first[end : end + 1] == "\n"
                continuations.setdefault(text[:end], Continuation(text[:end], probability, is_complete))
            probability *= _NEXT_PARAGRAPH_PROBABILITY
        branches.pop("", None)
        agreeing_matches = max(branches.values(), key=_sum_confidence, default=[])
    return list(continuations.values())


def _sum_weights(matches: list[PassageMatch]) -> float:
    return sum(match.weight for match in matches)


def _sum_confidence(matches: list[PassageMatch]) -> float:
    return sum(weight * match_length / (match_length + _HALF_CONFIDENCE_LENGTH) for _, match_length, weight in matches)


def _trim_to_whole_words(shared: str, texts: list[str]) -> str:
    """Return the longest prefix of `shared` that ends with a complete word in all `texts`, which start with it."""
    if len(shared.split(None, 1)) < 2:
        return ""
    last_chunk = shared.rsplit(None, 1)[-1] if not shared[-1].isspace() else ""
    if last_chunk and any(_WORD_CONTINUES.match(text, len(shared)) for text in texts):
        shared = shared.removesuffix(last_chunk)
    words = _UP_TO_LAST_WORD.match(shared)
    return words[0] if words else ""
