"""Encoding a text's runs of non-space characters as one integer per token, and extracting n-grams from those."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from foreword.privacy.content import is_plain_text
from foreword.store.ngram_arrays import END_ID, ID_BITS, ID_MASK, NO_TOKEN, Integers, TokenIds
from foreword.text.capitalization import mark_positional_capitals
from foreword.text.tokens import (
    CODE,
    END,
    END_MARKER,
    NUMBER,
    UNKNOWN,
    fold_case,
    is_word,
    pad_end_markers,
    tokenize,
    tokenize_chunk,
)

# A token's code has the id of the folded token in its lowest bits, then the id of the token as written, then flags.
_IS_WORD, _IS_CAPITALIZED, _STARTS_LINE = (1 << 2 * ID_BITS + flag for flag in range(3))
# No n-gram crosses these two codes.
BREAK, LINE_BREAK = NO_TOKEN, _STARTS_LINE
SENTENCE_END = END_ID


class RunEncoder(dict[str, tuple[int, ...]]):
    """Maps a run of non-space characters to its token codes. Each distinct run is tokenized once."""

    def __init__(self) -> None:
        super().__init__()
        self.token_ids = TokenIds()
        self._codes: dict[str, int] = {}

    def __missing__(self, prose: str) -> tuple[int, ...]:
        return self.setdefault(prose, tuple(map(self._encode_token, _tokenize_run(prose))))

    def encode_runs(self, runs: Iterable[str]) -> Iterator[int]:
        return chain.from_iterable(map(self.__getitem__, runs))

    def get_word(self, code: int) -> str | None:
        """Return the folded word that `code` encodes, or None for any other token."""
        return self.token_ids.tokens[code & ID_MASK] if code & _IS_WORD else None

    def _encode_token(self, token: str) -> int:
        if (code := self._codes.get(token)) is None:
            word = fold_case(token)
            if (token.isascii() and token.isalpha()) or is_word(token):
                code = self.token_ids[word] | self.token_ids[token] << ID_BITS | _IS_WORD
                code |= _IS_CAPITALIZED * (token == word.capitalize())
            else:
                code = BREAK if word in (CODE, NUMBER, UNKNOWN) or "." in word else self.token_ids[word]
            self._codes[token] = code
        return code


def extract_ngrams(stream: list[int]) -> tuple[Integers, Integers]:
    """Return the code of each distinct n-gram that ends with a word, in the order of the text, and its form's id."""
    codes = np.array([BREAK, BREAK, *stream], np.int64)
    indexes, ids = np.flatnonzero(codes & _IS_WORD), codes & ID_MASK
    words, previous, before_previous = ids[indexes], ids[indexes - 1], ids[indexes - 2]
    bigrams = previous << ID_BITS | words
    has_trigram = (previous > END_ID) & (before_previous != NO_TOKEN)
    is_valid = np.column_stack([np.ones(len(words), bool), previous != NO_TOKEN, has_trigram])
    ngrams = np.column_stack([words, bigrams, before_previous << 2 * ID_BITS | bigrams])[is_valid]

    # A capital at the start of a sentence or a line is no evidence of the word's usual case.
    is_boundary = (ids == END_ID) | (codes == LINE_BREAK)
    is_positional = mark_positional_capitals(codes & _IS_CAPITALIZED != 0, is_boundary)
    form_ids = np.where(is_positional[indexes], NO_TOKEN, codes[indexes] >> ID_BITS & ID_MASK)
    # Among an n-gram's forms, lower case ranks first and NO_TOKEN last.
    ranked_forms = (form_ids == words).astype(np.int64) << ID_BITS | form_ids
    order = ngrams.argsort()
    starts = np.flatnonzero(np.diff(ngrams[order], prepend=-1))
    best_forms = np.maximum.reduceat(ranked_forms.repeat(is_valid.sum(axis=1))[order], starts)
    first_indexes = np.minimum.reduceat(order, starts)
    text_order = first_indexes.argsort()
    return ngrams[first_indexes[text_order]], best_forms[text_order] & ID_MASK


def _tokenize_run(prose: str) -> Sequence[str]:
    """Masking may split a run into several pieces. If any has digits or symbols, the whole run is a CODE token."""
    pieces = (pad_end_markers(prose) if END_MARKER in prose else prose).split()
    if len(pieces) == 1 and pieces[0] != END_MARKER:
        return tokenize_chunk(pieces[0]) if is_plain_text(pieces[0]) else [CODE]
    if all(piece == END_MARKER or is_plain_text(piece) for piece in pieces):
        return tokenize(prose)
    return [END] * (pieces[0] == END_MARKER) + [CODE] + [END] * (pieces[-1] == END_MARKER)
