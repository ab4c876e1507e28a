"""Converts token probabilities to word probabilities, by a best-first search of the tokens that match the prefix.

One forward pass gives the distribution of the first token. Each token's probability is divided among the known words
that start with it, with a small part reserved for unknown words. Where that estimate matters, a lookahead replaces it:
another forward pass gives the distribution after the token. The same steps generate out-of-vocabulary words.
"""

import heapq
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.neural.language_model import LanguageModel
from foreword.neural.messages import Prompt, WordPrediction, WordQuery
from foreword.neural.spellings import NO_TOKEN, SpellingIndex
from foreword.neural.tokenizer import MAX_WORD_TOKENS, TokenIdArray, TokenSequence

_MAX_RESULT_COUNT = 32
_BEAM_WIDTH = 96
# The weight multiplier of a word that ends with a token, relative to a word that continues after it.
_FINAL_TOKEN_BOOST = 4.0
# The total weight of the unknown words under a token is a constant plus a fraction of the longer known words' weight.
_UNKNOWN_WEIGHT, _UNKNOWN_FRACTION = 1e-4, 0.1
# The probability that an unknown word continues with the next typed letter.
_NEXT_LETTER_PROBABILITY = 0.1
# The probability that a word is typed in a different case than the model predicts.
_CASE_MISMATCH_PROBABILITY = 0.01
# A token gets a lookahead if its uncertainty, mostly the probability of the words that continue after it, exceeds this
# fraction of the total probability of the prefix.
_MIN_LOOKAHEAD_UNCERTAINTY = 0.08
# A token that completes a word may still continue (onboard, onboarding), which matters at ghost text probabilities.
_FINAL_TOKEN_UNCERTAINTY = 0.2
_LOOKAHEAD_WEIGHT = 0.95
# Without a prefix, lookaheads only refine the ranking. With one, they may have to generate a long word.
_MAX_LOOKAHEADS_WITHOUT_PREFIX, _MAX_LOOKAHEADS_WITH_PREFIX = 2, 8
# Excludes longer numbers and the digits of identifiers, which the model cannot predict reliably.
_SUGGESTIBLE_WORD = re.compile(r"[^\W\d_]+(?:\d{1,3}[^\W\d_]*)?(?:'[^\W\d_]+)?")
# Predicting the space after a comma takes a forward pass, which is skipped for a less probable comma.
_MIN_COMMA_PROBABILITY = 0.4
_EPSILON = 1e-30


class _SearchNode(NamedTuple):
    """A token prefix of a word. `priority` is the negated uncertainty, so the heap yields the most uncertain first."""

    priority: float
    tokens: TokenSequence
    probability: float
    unknown: float  # the part of `probability` for unknown words that match the typed prefix
    rows: NDArray[np.intp]  # the spellings that start with `tokens`


class WordSearch:
    """The constructor runs the first forward pass. Each call of `look_ahead` refines the prediction with one more."""

    def __init__(self, model: LanguageModel, spelling_index: SpellingIndex, query: WordQuery) -> None:
        self._model, self._tokenizer = model, model.tokenizer
        space = " " if query.prompt.text.endswith(" ") else ""
        self._typed = space + query.typed
        self._context = model.encode_context(query.prompt)
        self._remaining_lookaheads = _MAX_LOOKAHEADS_WITH_PREFIX if query.typed else _MAX_LOOKAHEADS_WITHOUT_PREFIX
        self._frontier: list[_SearchNode] = []
        self._generated: dict[str, float] = {}
        self._unknown_probability = 0.0

        first_distribution = model.predict_next(self._context) * self._tokenizer.starts_word[space]
        first_distribution /= first_distribution.sum() + _EPSILON
        beam_tokens = self._select_top_tokens(first_distribution, self._typed)
        self._spellings = spelling_index.find_spellings(query, space, beam_tokens)
        self._probabilities = np.zeros(len(self._spellings.weights))
        rows = np.flatnonzero(self._spellings.tokens[:, 0] != NO_TOKEN)
        self._probabilities[rows] = self._distribute_probability(
            _SearchNode(0, (), 1, 0, rows), first_distribution, beam_tokens
        )

    @property
    def total(self) -> float:
        return float(self._probabilities.sum()) + self._unknown_probability

    @property
    def is_finished(self) -> bool:
        if not self._frontier or not self._remaining_lookaheads:
            return True
        return -self._frontier[0].priority <= _MIN_LOOKAHEAD_UNCERTAINTY * self.total

    @property
    def is_next_cached(self) -> bool:
        """Whether the next lookahead needs no forward pass."""
        return self._context + self._frontier[0].tokens in self._model.distribution_cache

    def look_ahead(self) -> None:
        node = heapq.heappop(self._frontier)
        self._remaining_lookaheads -= 1
        distribution = self._model.predict_next(self._context + node.tokens)
        text = self._decode_tokens(node.tokens)
        self._unknown_probability = max(self._unknown_probability - node.unknown, 0.0)

        end_probability = (
            node.probability * float(distribution @ self._tokenizer.ends_word) * (len(text) >= len(self._typed))
        )
        ends_here = self._spellings.tokens[node.rows, len(node.tokens)] == NO_TOKEN
        if end_probability and not ends_here.any():
            self._generated[text] = self._generated.get(text, 0) + end_probability
            self._unknown_probability += end_probability
        beam_tokens = self._select_top_tokens(distribution * self._tokenizer.continues_word, self._typed[len(text) :])
        refined = np.where(ends_here, end_probability, 0.0)
        refined[~ends_here] = self._distribute_probability(
            node._replace(rows=node.rows[~ends_here]), distribution, beam_tokens
        )
        self._probabilities[node.rows] += _LOOKAHEAD_WEIGHT * (refined - self._probabilities[node.rows])

    def get_prediction(self) -> WordPrediction:
        is_listed = self._spellings.is_candidate.copy()
        is_listed[_find_top_indexes(self._probabilities, _MAX_RESULT_COUNT)] = True
        rows = np.flatnonzero(is_listed & (self._probabilities > 0))
        texts = (self._decode_tokens(tokens).lstrip() for tokens in self._spellings.tokens[rows].tolist())
        known = dict(zip(texts, self._probabilities[rows].tolist(), strict=True))
        generated = {}
        for text, probability in self._generated.items():
            word = text.lstrip()
            if word in known:  # generated with a non-canonical tokenization
                known[word] += probability
            elif text.startswith(self._typed) and _SUGGESTIBLE_WORD.fullmatch(word):
                generated[word] = probability
        return WordPrediction(known, generated, self.total)

    def _distribute_probability(
        self, node: _SearchNode, distribution: NDArray[np.float32], beam_tokens: TokenIdArray
    ) -> NDArray[np.float64]:
        """Return the probabilities of `node.rows`, given the next token's `distribution`, and push the child nodes."""
        depth, spellings, texts = len(node.tokens), self._spellings, self._tokenizer.texts
        remaining_prefix = self._typed[len(self._decode_tokens(node.tokens)) :]
        tokens, children = np.unique(
            np.concatenate([spellings.tokens[node.rows, depth], beam_tokens]), return_inverse=True
        )
        is_in_beam = np.bincount(children[len(node.rows) :], minlength=len(tokens)) > 0
        children = children[: len(node.rows)]
        probabilities = node.probability * distribution[tokens].astype(float)
        prefix_probabilities = is_in_beam.astype(float)
        if remaining_prefix.strip():
            pieces = [texts[token] for token in tokens.tolist()]
            probabilities *= [
                1 if piece[: len(remaining_prefix)] == remaining_prefix[: len(piece)] else _CASE_MISMATCH_PROBABILITY
                for piece in pieces
            ]
            prefix_probabilities *= [
                _NEXT_LETTER_PROBABILITY ** max(len(remaining_prefix) - len(piece), 0) for piece in pieces
            ]

        has_more_tokens = spellings.tokens[node.rows, depth + 1] != NO_TOKEN
        weights = spellings.weights[node.rows] * np.where(has_more_tokens, 1, _FINAL_TOKEN_BOOST)
        longer_word_weights = np.bincount(children, weights * has_more_tokens, len(tokens))
        unknown_weights = _UNKNOWN_WEIGHT + _UNKNOWN_FRACTION * longer_word_weights
        probability_per_weight = probabilities / (np.bincount(children, weights, len(tokens)) + unknown_weights)
        shares = weights * probability_per_weight[children] * spellings.matches_prefix[node.rows]
        unknown = unknown_weights * probability_per_weight * prefix_probabilities
        self._unknown_probability += float(unknown.sum())

        uncertain_shares = shares * np.where(has_more_tokens, 1, _FINAL_TOKEN_UNCERTAINTY)
        uncertainties = unknown + np.bincount(children, uncertain_shares, len(tokens))
        max_child_count = self._remaining_lookaheads if depth < MAX_WORD_TOKENS else 0
        for child in _find_top_indexes(uncertainties, max_child_count).tolist():
            path, rows = (*node.tokens, int(tokens[child])), node.rows[children == child]
            priority, probability = -uncertainties.item(child), probabilities.item(child)
            heapq.heappush(self._frontier, _SearchNode(priority, path, probability, unknown.item(child), rows))
        return np.asarray(shares)

    def _select_top_tokens(self, probabilities: NDArray[np.float32], remaining_prefix: str) -> TokenIdArray:
        """Return the most probable tokens that match `remaining_prefix`, the typed letters not yet covered."""
        tokens = self._tokenizer.find_compatible_tokens(remaining_prefix)
        return tokens[_find_top_indexes(probabilities[tokens], _BEAM_WIDTH)]

    def _decode_tokens(self, tokens: TokenSequence) -> str:
        return self._tokenizer.decode([token for token in tokens if token != NO_TOKEN])


def predict_separators(model: LanguageModel, prompt: Prompt) -> dict[str, float]:
    """Return the probabilities that " " and ", " separate the last word of `prompt` from a following word."""
    tokenizer = model.tokenizer
    context = model.encode_context(prompt._replace(text=prompt.text + " "))
    distribution = model.predict_next(context)
    distribution = distribution / (distribution @ tokenizer.ends_word + _EPSILON)
    (comma,), starts_spaced_word = tokenizer.encode(","), tokenizer.starts_word[" "]
    is_comma_likely = distribution[comma] >= _MIN_COMMA_PROBABILITY
    after_comma = model.predict_next((*context, comma)) @ starts_spaced_word if is_comma_likely else 0
    return {" ": float(distribution @ starts_spaced_word), ", ": float(distribution[comma] * after_comma)}


def _find_top_indexes(values: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    """Return the indexes of up to `count` largest positive values, unordered."""
    indexes = np.flatnonzero(values > 0)
    return indexes if len(indexes) <= count else indexes[(-values[indexes]).argpartition(count)[:count]]
