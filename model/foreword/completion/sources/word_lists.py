"""The writer's own words and phrases. They are offered after their first letters, and change no other probability."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from foreword.completion.candidate import Candidate
from foreword.completion.components import Completer, Source
from foreword.completion.context import Context, Prefix
from foreword.completion.filters import RequestedCandidate
from foreword.completion.spelling.accents import list_with_initial
from foreword.index.prefix_search import find_prefix_range
from foreword.text.terms import complete_prefix
from foreword.text.tokens import fold_case, normalize_text

_MIN_PREFIX_LENGTH = 2
_MAX_ENTRY_COUNT = 5
# An entry is assumed to be as frequent as a common word, unless all entries together would exceed the second rate.
_ENTRY_RATE, _MAX_TOTAL_RATE = 3e-4, 0.02
# Unknown text with the same prefix counts as this many entries.
_UNSEEN_ENTRY_COUNT = 0.1
# The probability that each character of a phrase's start stands before the word by coincidence.
_CHARACTER_COINCIDENCE_PROBABILITY = 0.4
_MAX_PHRASE_START_LENGTH = 60
_WORD_START = re.compile(r"(?<![\w'’])\w")


class WordListSource(Source):
    def __init__(self, words: Iterable[str], file_entries: Iterable[str] = ()) -> None:
        """Only `words` override the built-in block list, since `file_entries` may be a whole language's dictionary."""
        requested_entries = _index_entries(words)
        listed_entries = {
            key: entry for key, entry in _index_entries(file_entries).items() if key not in requested_entries
        }
        # They are searched separately, so that a large file does not displace `words`.
        groups = (requested_entries, RequestedCandidate), (listed_entries, Candidate)
        self._indexes = [_EntryIndex(entries, candidate_type) for entries, candidate_type in groups if entries]

    def build_completers(self, context: Context) -> list[Completer]:
        if not self._indexes:
            return []
        line = context.before[-_MAX_PHRASE_START_LENGTH:].rpartition("\n")[2]
        phrase_starts = [*(line[match.start() :] for match in _WORD_START.finditer(line)), ""]
        return [partial(index.complete_entries, phrase_starts) for index in self._indexes]

    def list_words(self, context: Context, prefix: Prefix) -> Iterator[str]:
        return (
            key for index in self._indexes for key in list_with_initial(index.keys, prefix.folded[0]) if " " not in key
        )

    def get_listed_form(self, text: str) -> str | None:
        return next(filter(None, (index.entry_by_key.get(text) for index in self._indexes)), None)


class _EntryIndex:
    def __init__(self, entry_by_key: dict[str, str], candidate_type: type[Candidate]) -> None:
        self.entry_by_key, self.keys, self._candidate_type = entry_by_key, sorted(entry_by_key), candidate_type

    def complete_entries(
        self, phrase_starts: list[str], prefix: Prefix, prefix_probability: float
    ) -> Iterator[Candidate]:
        rate = min(_ENTRY_RATE, _MAX_TOTAL_RATE / len(self.keys))
        for start in phrase_starts:
            typed = start + prefix.typed
            if len(typed) < _MIN_PREFIX_LENGTH or not (span := find_prefix_range(self.keys, _to_key(typed))):
                continue
            coincidence_rate = prefix_probability * _CHARACTER_COINCIDENCE_PROBABILITY ** len(start)
            probability = rate / (rate * (len(span) + _UNSEEN_ENTRY_COUNT) + coincidence_rate)
            for index in span[:_MAX_ENTRY_COUNT]:
                if text := complete_prefix(self.entry_by_key[self.keys[index]], typed, prefix.typed):
                    yield self._candidate_type(text, probability)


def _index_entries(entries: Iterable[str]) -> dict[str, str]:
    collapsed = (" ".join(entry.split()) for entry in entries)
    return {_to_key(entry): entry for entry in collapsed if entry}


def _to_key(text: str) -> str:
    return fold_case(normalize_text(text))
