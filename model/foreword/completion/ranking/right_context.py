"""Evidence from the word after the cursor, in the middle of a sentence."""

from collections import Counter
from itertools import pairwise

from foreword.completion.candidate import Candidate
from foreword.completion.context import Context
from foreword.completion.store_mixture import StoreMixture
from foreword.index.lexicon import Lexicon

# The prior probability that the next word directly follows the word at the cursor. Otherwise more words are inserted in
# between, and it is no evidence. The value is low so that only strong evidence changes the order.
_LAST_WORD_PROBABILITY = 0.02
# A candidate is ruled out if the next word cuts its probability by this factor, as "Angeles" does for all but "Los".
_MAX_PENALTY = 20
# Tokens added to the document's length, since every word of a short one looks frequent.
_DOCUMENT_SMOOTHING = 2000


class NextWordRescorer:
    """Applies Bayes' rule for `context.next_word`."""

    def __init__(self, context: Context, stores: StoreMixture, lexicon: Lexicon) -> None:
        self._next_word, self._stores = context.next_word, stores
        self._document_ratios = _compute_document_ratios(context, lexicon)

    def rescore_candidates(self, ranked: list[Candidate]) -> list[Candidate]:
        """A candidate that the next word rules out gets a probability of zero."""
        words = [candidate.text for candidate in ranked]
        store_ratios = self._stores.compute_next_word_ratios(words, self._next_word)
        ratios = (
            max(ratio, self._document_ratios.get(word, 0)) for word, ratio in zip(words, store_ratios, strict=True)
        )
        pairs = [(each, 1 + _LAST_WORD_PROBABILITY * (ratio - 1)) for each, ratio in zip(ranked, ratios, strict=True)]
        # Words that are not listed have a likelihood of one.
        total = 1 + sum(candidate.probability * (likelihood - 1) for candidate, likelihood in pairs)
        return [
            each._replace(probability=each.probability * likelihood / total * (likelihood * _MAX_PENALTY > total))
            for each, likelihood in pairs
        ]


def _compute_document_ratios(context: Context, lexicon: Lexicon) -> dict[str, float]:
    """Return P(next word | word) / P(next word) for each word that precedes the next word elsewhere in the document."""
    next_word, word_counts = context.next_word, context.document.counts
    pair_counts = Counter(first for first, second in pairwise(context.tokens) if second == next_word)
    frequency = max(lexicon.get_frequency(next_word), pair_counts.total() / (len(context.tokens) + _DOCUMENT_SMOOTHING))
    return {word: count / (word_counts.by_word.get(word, 0) + 1) / frequency for word, count in pair_counts.items()}
