"""Reads wordfreq's frequency lists, and converts their entries to tokens."""

import re
import unicodedata
from collections.abc import Iterator, Set
from itertools import islice

from foreword.text.tokens import is_word, tokenize

# wordfreq's small lists extend to a frequency of 1e-6, and have at least about this many words.
_WORDS_IN_SMALL_LIST = 25_000
_FINAL_SIGMA = re.compile(r"(?<=\w)σ$")


def load_word_frequencies(code: str, max_count: int = 50_000) -> dict[str, float]:
    """Return the frequencies of the `max_count` most frequent words of a language, in descending order.

    The words are case-folded, so German has ss for ß: see `to_wordfreq_key`.
    """
    frequencies: dict[str, float] = {}
    list_size = "small" if max_count <= _WORDS_IN_SMALL_LIST else "best"
    for entry, frequency in islice(_iter_entries(code, list_size), max_count):
        if code == "el":
            entry = _FINAL_SIGMA.sub("ς", unicodedata.normalize("NFC", entry))
        if entry.isalpha():
            frequencies.setdefault(entry, frequency)
        elif (word := "".join(tokenize(entry)[-1:]) if "'" in entry else entry) and is_word(word):
            # In dell'università, the elided part is a separate token.
            frequencies[word] = frequencies.get(word, 0) + frequency
    return frequencies


def look_up_frequencies(code: str, words: Set[str]) -> dict[str, float]:
    """Return the frequencies of those `words` that a language's full list has."""
    return {entry: frequency for entry, frequency in _iter_entries(code, "best") if entry in words}


def to_wordfreq_key(folded_word: str) -> str:
    """Return the key of `folded_word` in the result of `load_word_frequencies`."""
    return folded_word.replace("ß", "ss").removesuffix("'")


def _iter_entries(code: str, list_size: str) -> Iterator[tuple[str, float]]:
    import wordfreq  # deferred: it is slow to import, and the server only reads the cached files

    # wordfreq's other functions cache every list for the life of the process.
    for centibels, words in enumerate(wordfreq.read_cBpack(wordfreq.available_languages(list_size)[code])):
        frequency = wordfreq.cB_to_freq(-centibels)
        for word in words:
            yield word, frequency
