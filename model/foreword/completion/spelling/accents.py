"""Finds the words whose first letters have been typed without their accents."""

from bisect import bisect_left
from collections.abc import Iterator

from foreword.completion.spelling.letters import remove_accents
from foreword.index.prefix_search import find_prefix_range
from foreword.store.reader import MAX_CODE_POINT

_FIRST_ACCENTED_LETTER = "\xc0"


def find_accented_prefixes(sorted_words: list[str], typed: str) -> list[str]:
    """Return the prefixes of words that equal `typed` with accents added."""
    heads = [""]
    for letter in typed:
        accented = [head + other for head in heads for other in _iterate_accented_letters(sorted_words, head, letter)]
        heads = [head + letter for head in heads if find_prefix_range(sorted_words, head + letter)] + accented
    return [text for text in heads if text != typed]


def list_with_initial(sorted_words: list[str], initial: str) -> list[str]:
    """Return the words that start with the letter `initial`, with or without an accent."""
    letters = initial, *_iterate_accented_letters(sorted_words, "", initial)
    spans = (find_prefix_range(sorted_words, letter) for letter in letters)
    return [word for span in spans for word in sorted_words[span.start : span.stop]]


def _iterate_accented_letters(words: list[str], head: str, letter: str) -> Iterator[str]:
    """Yield the accented forms of `letter` that follow `head` in some word."""
    index = bisect_left(words, head + _FIRST_ACCENTED_LETTER)
    while index < len(words) and words[index].startswith(head):
        other = words[index][len(head)]
        if other != letter and remove_accents(other) == letter:
            yield other
        index = bisect_left(words, head + other + MAX_CODE_POINT, index + 1)
