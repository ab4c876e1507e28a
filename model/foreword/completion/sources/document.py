"""The open document as a source: its words, its recent words, and the successors of this context in it."""

import math
from collections.abc import Iterator, Mapping, Sequence

from foreword.completion.components import Component, CountsComponent, Source, SparseComponent
from foreword.completion.context import TOKEN_RADIUS, Context, Prefix
from foreword.completion.spelling.accents import list_with_initial
from foreword.text.tokens import CURSOR

_RECENT_TOKEN_COUNT, _LATEST_TOKEN_COUNT = 250, 12
_MAX_CONTEXT_LENGTH = 4
# For separators, the estimate of the more general components counts as this many matches.
_SEPARATOR_PRIOR_STRENGTH = 2
# The gates were fitted on documents of up to this many words, and must not be extrapolated.
_MAX_FITTED_WORD_COUNT = 2000

# The weight of a token, by its distance from the cursor.
_MATCH_WEIGHTS = [1 / math.sqrt(1 + distance / 50) for distance in range(2 * TOKEN_RADIUS)]
_RECENT_WEIGHTS = [1 / (1 + distance / 20) for distance in range(1, _RECENT_TOKEN_COUNT + 1)]
_LATEST_WEIGHTS = [math.exp(-distance / 3) for distance in range(1, _LATEST_TOKEN_COUNT + 1)]


class DocumentSource(Source):
    def build_components(self, context: Context) -> Iterator[Component]:
        counts, tokens, cursor, history = context.document.counts, context.tokens, context.cursor_index, context.history
        if not counts.total:
            return
        yield CountsComponent("document", counts, (math.log(min(counts.total, _MAX_FITTED_WORD_COUNT)), 0.0))
        before = context.get_preceding_tokens(_RECENT_TOKEN_COUNT)
        after = tokens[cursor + 1 : cursor + 1 + _RECENT_TOKEN_COUNT]
        if weights := _sum_word_weights((before, after), _RECENT_WEIGHTS):
            yield SparseComponent("recent", weights, 0)
        if weights := _sum_word_weights((before,), _LATEST_WEIGHTS):
            yield SparseComponent("latest", weights, 0)

        if len(history) > 1:
            indexes = _find_indexes_after(history[1], tokens, distance=2)
            if indexes := [index for index in indexes if tokens[index - 1] != history[0]]:
                yield _MatchComponent("after_gap", context, indexes, 0)
        indexes = [index for index in _find_indexes_after(history[0], tokens, distance=1) if index != cursor]
        for length, token in enumerate(history[:_MAX_CONTEXT_LENGTH], 1):
            if not (indexes := [index for index in indexes if index >= length and tokens[index - length] == token]):
                return
            yield _MatchComponent(f"after_{length}", context, indexes, length)

    def list_words(self, context: Context, prefix: Prefix) -> list[str]:
        return list_with_initial(context.document.counts.words, prefix.folded[0])


class _MatchComponent(SparseComponent):
    """The words at the token `indexes` that have the cursor's context. Its features also count punctuation there."""

    def __init__(self, name: str, context: Context, indexes: list[int], context_length: int) -> None:
        self._context, self._indexes = context, indexes
        weights: dict[str, float] = {}
        for index in indexes:
            if (token := context.tokens[index]) >= "a" and token != CURSOR:
                weights[token] = weights.get(token, 0.0) + _MATCH_WEIGHTS[abs(index - context.cursor_index)]
        super().__init__(name, weights, context_length, features=(math.log(len(indexes)), math.log(len(weights) or 1)))

    def get_form(self, word: str) -> str | None:
        """Use the nearest match whose previous word has the same case as here, which rules out titles."""
        if not self.context_length or word not in self.weights:
            return None
        tokens, cased, cursor = self._context.tokens, self._context.cased_tokens, self._context.cursor_index
        if not tokens[cursor - 1][0].isalpha():
            return None
        matches = [index for index in self._indexes if tokens[index] == word and cased[index - 1] == cased[cursor - 1]]
        return cased[min(matches, key=lambda index: abs(index - cursor))] if matches else None

    def update_separator_probabilities(self, probabilities: Mapping[str, float]) -> Mapping[str, float]:
        if not self.context_length:
            return probabilities
        successors = [self._context.tokens[index] for index in self._indexes]
        counts = {" ": sum(token in self.weights for token in successors), ", ": successors.count(",")}
        total = len(successors) + _SEPARATOR_PRIOR_STRENGTH
        return {key: (count + _SEPARATOR_PRIOR_STRENGTH * probabilities[key]) / total for key, count in counts.items()}


def _sum_word_weights(token_lists: Sequence[list[str]], weight_by_distance: list[float]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for tokens in token_lists:
        for token, weight in zip(tokens, weight_by_distance, strict=False):
            if token in weights:
                weights[token] += weight
            elif token >= "a" and token != CURSOR:
                weights[token] = weight
    return weights


def _find_indexes_after(token: str, tokens: list[str], distance: int) -> list[int]:
    """Return the indexes that lie `distance` after each occurrence of `token`."""
    # `list.index` is several times as fast as a comprehension.
    indexes, index, stop = [], -1, len(tokens) - distance
    try:
        while True:
            index = tokens.index(token, index + 1, stop)
            indexes.append(index + distance)
    except ValueError:
        return indexes
