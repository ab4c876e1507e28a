"""Words that are never offered: blocked and offensive ones."""

import re
from functools import lru_cache

from foreword.completion.candidate import Candidate
from foreword.completion.models import LanguageModels
from foreword.config import Config
from foreword.store.forgotten_words import split_word_parts
from foreword.text.tokens import fold_case, is_word, normalize_text

_COMPOUND_LOOKBEHIND = 100
_DIGITS = re.compile(r"\d+")
_TERM = re.compile(r"\w+(?:[-.]\w+)*")
_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


class RequestedCandidate(Candidate):
    """The rest of an entry of the `words` setting. The built-in block list does not apply to it."""

    __slots__ = ()


class WordFilter:
    def __init__(self, models: LanguageModels, config: Config) -> None:
        self._models = models
        self.blocked_words = sorted({fold_case(normalize_text(word.strip())) for word in config.blocked_words})
        # The writer asks for these by name, so they are offered even if they were forgotten.
        requested_text = fold_case(normalize_text(" ".join(config.words)))
        self.requested_words = split_word_parts(requested_text).union(requested_text.split())
        self._blocked = frozenset(self.blocked_words)
        self._blocked_compounds = [" ".join(word.split()) for word in self.blocked_words if word and not is_word(word)]
        self._allows_offensive = config.allow_offensive
        self.allows_word = lru_cache(4096)(self._check_word)

    def allows_candidate(self, candidate: Candidate) -> bool:
        if candidate.cased_text:  # The neural model also generates terms with digits.
            parts = filter(None, _DIGITS.split(candidate.text))
            return candidate.text not in self._blocked and all(self.allows_word(part.lstrip("'")) for part in parts)
        if candidate.capital_probability is not None:
            return self.allows_word(candidate.text)
        text = fold_case(normalize_text(candidate.text))
        words = filter(is_word, _LETTERS.findall(text))
        if not self._blocked.isdisjoint(_TERM.findall(text)):
            return False
        if isinstance(candidate, RequestedCandidate):
            return not any(map(self._is_blocked, words))
        return all(map(self.allows_word, words))

    def completes_blocked_compound(self, before: str, text: str) -> bool:
        """Return whether `text`, inserted after `before`, has the end of a blocked joined word or phrase."""
        if not self._blocked_compounds:
            return False
        head = fold_case(normalize_text(before[-_COMPOUND_LOOKBEHIND:]))
        line = head + fold_case(normalize_text(text))
        return any(
            match.end() > len(head)
            for compound in self._blocked_compounds
            if compound in line
            for match in re.finditer(rf"(?<![^\W_]){re.escape(compound)}(?![^\W_])", line)
        )

    def _check_word(self, word: str) -> bool:
        if self._is_blocked(word):
            return False
        return is_word(word) and (self._allows_offensive or not self._models.is_offensive(word))

    def _is_blocked(self, word: str) -> bool:
        return word in self._blocked or word.removesuffix("'s") in self._blocked
