"""Tracks the language that the user is writing in."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from foreword.languages.cache import IDENTIFIER_TABLE, LanguageCache
from foreword.languages.guess import guess_language
from foreword.languages.recent import RecentLanguages
from foreword.languages.sample import CursorText, Sample, build_samples

if TYPE_CHECKING:
    from foreword.languages.identify import LanguageIdentifier

# The geometric mean of a few words' English frequencies is about 1e-3 for English text, and below 1e-6 otherwise.
_MIN_ENGLISH_FREQUENCY = 1e-5
_UNKNOWN_FREQUENCY = 1e-7


def is_likely_english(words: Sequence[str], get_frequency: Callable[[str], float]) -> bool:
    """Test `words` against the English model alone, so that English text never loads the identifier.

    Returns True for fewer than two words, which are insufficient evidence of another language.
    """
    product = math.prod([get_frequency(word) + _UNKNOWN_FREQUENCY for word in words])
    return len(words) < 2 or product >= _MIN_ENGLISH_FREQUENCY ** len(words)


class LanguageTracker:
    def __init__(
        self, candidates: Sequence[str], recent: RecentLanguages, cache: LanguageCache, blocking: bool
    ) -> None:
        self._recent = recent
        self._candidates, self._cache, self._blocking = candidates, cache, blocking
        self._identifier: LanguageIdentifier | None = None

    @property
    def initial_language(self) -> str:
        """The language assumed for a new document."""
        return next((code for code in self._recent.codes if code in self._candidates), self._candidates[0])

    def close(self) -> None:
        """Release the identifier's file and cache. The next call of `detect_language` loads it again."""
        if self._identifier:
            self._identifier.close()
            self._identifier = None

    def detect_language(self, cursor_text: CursorText, current: str) -> str | None:
        """Return the language at the cursor. While the table is being built, return a guess or None."""
        samples = build_samples(cursor_text)
        self._identifier = self._identifier or self._load_identifier(samples)
        if not self._identifier:
            return guess_language(samples, self._candidates)
        return self._identifier.choose_language(samples, current, self._recent.codes, self._candidates)

    def _load_identifier(self, samples: list[Sample]) -> LanguageIdentifier | None:
        # Deferred: it adds 10 ms to start-up, and English text does not need it.
        from foreword.languages.identify import LanguageIdentifier

        path: Path | None
        if self._blocking:
            path = self._cache.wait_for_file(IDENTIFIER_TABLE)
        else:
            path = self._cache.request_file(IDENTIFIER_TABLE, (samples, self._candidates))
        try:
            return LanguageIdentifier(path) if path else None
        except (OSError, ValueError) as error:
            self._cache.discard_file(IDENTIFIER_TABLE, error)
            return self._load_identifier(samples)
