"""The model's subword tokenizer, with masks of the tokens that can start, continue or end a word."""

import re
from bisect import bisect_left
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tokenizers
from numpy.typing import NDArray

from foreword.neural.manifest import TOKENIZER
from foreword.neural.messages import Prompt
from foreword.neural.runtime import MAX_CONTEXT_TOKENS

type TokenSequence = tuple[int, ...]
type TokenIdArray = NDArray[np.intp]

MAX_WORD_TOKENS = 8
_MIN_CONTEXT_TOKENS = 192
_MAX_PREAMBLE_TOKENS = 320
# Suggests that earlier text was omitted. At the start of a document, the model expects a title and a formal article.
_TEXT_PREFIX = "\n...\n\n"


class ContextTokens(NamedTuple):
    preamble: TokenSequence
    text: TokenSequence


class SubwordTokenizer:
    def __init__(self, directory: Path) -> None:
        self._compiled = tokenizers.Tokenizer.from_file(str(directory / TOKENIZER)).compile()
        self.texts = [self.decode([token]) for token in range(self._compiled.get_vocab_size())]
        # Keyed by the space before the word, or "" if there is none.
        self.starts_word = {space: self._match_tokens(rf"{space}[^\W\d_]+") for space in ("", " ")}
        self.continues_word = self._match_tokens(r"'?[^\W_]+")
        # An incomplete UTF-8 sequence decodes to U+FFFD.
        self.ends_word = ~self._match_tokens(r"(?s)(?:'?[^\W_]|\ufffd|’).*")
        self.contractions = np.flatnonzero(self._match_tokens(r"'[^\W_]+"))
        self.curly_apostrophes = np.flatnonzero(self._match_tokens("’"))
        folded = [text.lower() for text in self.texts]
        self._by_folded_text = np.array(sorted(range(len(folded)), key=folded.__getitem__))
        self._folded_texts = sorted(folded)

    def encode(self, text: str) -> list[int]:
        # An editor may send half of a surrogate pair.
        return self._compiled.encode(text.encode(errors="replace").decode(), encode_special_tokens=True).ids

    def decode(self, tokens: list[int]) -> str:
        return self._compiled.decode(tokens)

    def encode_prompt(self, prompt: Prompt) -> ContextTokens:
        """Return the context tokens for the next word. A trailing space is omitted: it is part of that word's token."""
        preamble = self.encode(prompt.preamble)[-_MAX_PREAMBLE_TOKENS:]
        # Whitespace is tokenized differently before a word, so append a placeholder word and drop its token.
        tokens = self.encode(f"{_TEXT_PREFIX}{prompt.text}a")[:-1]
        # Drop old tokens in large steps, so that the key-value cache usually stays valid.
        step = MAX_CONTEXT_TOKENS - MAX_WORD_TOKENS - _MIN_CONTEXT_TOKENS - len(preamble)
        return ContextTokens(tuple(preamble), tuple(tokens[max(len(tokens) - _MIN_CONTEXT_TOKENS, 0) // step * step :]))

    def find_compatible_tokens(self, prefix: str) -> TokenIdArray:
        """Return the tokens that start with `prefix` or are a prefix of it, ignoring case."""
        prefix = prefix.lower()
        bounds = [(prefix[:length], prefix[:length] + "\0") for length in range(1, len(prefix))]
        bounds.append((prefix, prefix + "\U0010ffff"))
        texts = self._folded_texts
        return np.concatenate(
            [self._by_folded_text[bisect_left(texts, low) : bisect_left(texts, high)] for low, high in bounds]
        )

    def _match_tokens(self, pattern: str) -> NDArray[np.bool_]:
        return np.array(list(map(re.compile(pattern).fullmatch, self.texts)), bool)
