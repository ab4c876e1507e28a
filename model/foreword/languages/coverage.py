"""Tests of whether a model's vocabulary covers the text near the cursor, and so whether the model applies there."""

from collections.abc import Callable, Sequence

# If exactly half of the words are unknown, the text is covered only with fewer unknown words than this.
_MIN_UNKNOWN_COUNT_IN_TIE = 3
# A single unknown word of up to this length is more likely a name or an interjection than another language.
_MAX_INTERJECTION_LENGTH = 6
# About 5% of English tokens are outside the feed-forward model's vocabulary, against most tokens of another language.
_MAX_RARE_TOKEN_SHARE = 0.4
# The share is computed over at least this many tokens, so that a few rare ones at the start of a text do not exceed it.
_MIN_SHARE_TOKEN_COUNT = 8


def has_word_coverage(nearest_words: Sequence[str], is_known: Callable[[str], bool]) -> bool:
    """Return whether a language's stores know most of `nearest_words`, the result of `find_nearest_words`."""
    if len(nearest_words) == 1 and len(nearest_words[0]) <= _MAX_INTERJECTION_LENGTH:
        return True
    unknown_count = _count_unknown(nearest_words, is_known)
    return 2 * unknown_count + (unknown_count >= _MIN_UNKNOWN_COUNT_IN_TIE) <= len(nearest_words)


def has_token_coverage(tokens: Sequence[str], is_known: Callable[[str], bool]) -> bool:
    """Return whether a model with a small vocabulary knows enough of its context `tokens` to be reliable."""
    return _count_unknown(tokens, is_known) <= _MAX_RARE_TOKEN_SHARE * max(len(tokens), _MIN_SHARE_TOKEN_COUNT)


def _count_unknown(tokens: Sequence[str], is_known: Callable[[str], bool]) -> int:
    return len(tokens) - sum(map(is_known, tokens))
