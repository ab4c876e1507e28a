"""The language model, which maps a token sequence to the probability distribution of the next token."""

from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from foreword.neural.context_window import ContextWindow
from foreword.neural.messages import Prompt
from foreword.neural.runtime import Floats, Transformer
from foreword.neural.tokenizer import SubwordTokenizer, TokenSequence

# Every keystroke in a word needs the same distributions, and those of a suggested phrase are reused as it is typed.
_MAX_CACHED_DISTRIBUTIONS = 48


class SupersededError(Exception):
    """A newer request arrived before the result was ready."""


class LanguageModel:
    """The constructor runs one forward pass, so that a broken model fails immediately."""

    def __init__(self, directory: Path) -> None:
        self.tokenizer = SubwordTokenizer(directory)
        self.should_continue: Callable[[], bool] = lambda: True  # checked before each inference step
        self.distribution_cache: OrderedDict[TokenSequence, Floats] = OrderedDict()
        self._transformer = Transformer(directory)
        self.window = ContextWindow(self._transformer)
        self.is_urgent = False  # whether the current request has a deadline
        self.predict_next(self.encode_context(Prompt("")))

    def encode_context(self, prompt: Prompt) -> TokenSequence:
        """Return the context tokens for the word after `prompt`.

        Until the next call, every argument of `predict_next` must start with these tokens.
        """
        return self.window.select_tokens(self.tokenizer.encode_prompt(prompt), self.is_urgent)

    def predict_next(self, tokens: TokenSequence) -> Floats:
        if tokens not in self.distribution_cache:
            self.distribution_cache[tokens] = self._compute_distribution(tokens)
            if len(self.distribution_cache) > _MAX_CACHED_DISTRIBUTIONS:
                self.distribution_cache.popitem(last=False)
        self.distribution_cache.move_to_end(tokens)
        return self.distribution_cache[tokens]

    def _compute_distribution(self, tokens: TokenSequence) -> Floats:
        probabilities = self._transformer.predict_next(self.window.cache, tokens, self.should_continue)
        if probabilities is None:
            raise SupersededError
        if not np.isfinite(probabilities).all():
            raise FloatingPointError("its probabilities are not finite")
        # Vocabulary words use a straight apostrophe, whose token includes the following letters. A curly apostrophe is
        # a separate token, so its probability is added to the contractions.
        contractions, curly_apostrophes = self.tokenizer.contractions, self.tokenizer.curly_apostrophes
        curly_probability = probabilities[curly_apostrophes].sum()
        probabilities[contractions] *= 1 + curly_probability / (probabilities[contractions].sum() + 1e-30)
        return probabilities
