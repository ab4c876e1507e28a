"""British and American spellings of the same words."""

from collections.abc import Mapping
from functools import cached_property

from foreword.index.lexicon import Lexicon


class SpellingVariants:
    def __init__(self, american_by_british: Mapping[str, str], lexicon: Lexicon) -> None:
        self._american_by_british, self._lexicon = american_by_british, lexicon
        self.variable_words = {*american_by_british, *american_by_british.values()}

    def is_mostly_british(self, word_counts: Mapping[str, float]) -> bool:
        words = self.variable_words.intersection(word_counts)
        return sum(word_counts[word] * (1 if word in self._american_by_british else -1) for word in words) > 0

    def swap_words(self, words: list[str]) -> list[str]:
        """Return `words` with each British spelling replaced by the American one, and the reverse."""
        return list(map(self._swaps.get, words, words, strict=True))

    def add_variants(self, words: list[str], scores: list[float], prefix: str, max_count: int) -> list[str]:
        """Return the best of `words` and of their other spellings with `prefix`. A pair shares its score."""
        score_by_word = dict(zip(words, scores, strict=True))
        for other, score in zip(self.swap_words(words), scores, strict=True):
            if other.startswith(prefix):
                score_by_word[other] = max(score, score_by_word.get(other, 0))
        return sorted(score_by_word, key=score_by_word.__getitem__)[-max_count:]

    @cached_property
    def _swaps(self) -> dict[str, str]:
        """Only pairs whose American spelling is the more frequent one: a user's own store may be British."""
        get_frequency = self._lexicon.get_frequency
        pairs = {
            british: american
            for british, american in self._american_by_british.items()
            if get_frequency(american) > get_frequency(british)
        }
        return pairs | {american: british for british, american in pairs.items()}
