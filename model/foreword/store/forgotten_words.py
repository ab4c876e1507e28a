"""The words that the user has asked to forget, identified only by their digests."""

from collections.abc import Mapping
from functools import lru_cache

import regex

from foreword.store.digests import Digests

# The digest recorded by `forget --all`.
FORGET_ALL_DIGEST = 0
_DIGEST_CACHE_SIZE = 4096
_WORD_PART = regex.compile(r"[\p{L}\p{M}]+(?:(?<=n)'t\b)?")


def split_word_parts(text: str) -> set[str]:
    """Return the runs of letters in folded `text`: "d'orblex" has "orblex", but "don't" is one part."""
    return set(_WORD_PART.findall(text))


class ForgottenWords:
    """`times` has the time at which each word was forgotten, by its digest. Without `digests`, no word matches."""

    def __init__(self, digests: Digests | None = None, times: Mapping[int, float] | None = None) -> None:
        self._times = times or {}
        self._compute_digest = lru_cache(_DIGEST_CACHE_SIZE)(digests.compute_word_digest) if digests else None

    def __bool__(self) -> bool:
        return bool(self._times)

    def __contains__(self, word: str) -> bool:
        return self._compute_digest is not None and self._compute_digest(word) in self._times

    def get_latest_time(self, text: str) -> float:
        """Return the last time at which `text`, a part of it or everything was forgotten, or 0."""
        digests = map(self._compute_digest, {text, *split_word_parts(text)}) if self._compute_digest else ()
        return max(self._times.get(digest, 0) for digest in (FORGET_ALL_DIGEST, *digests))
