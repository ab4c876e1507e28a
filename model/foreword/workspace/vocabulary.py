"""Integer ids for the tokens and terms of a workspace directory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.text.capitalization import has_inner_capital, is_major_word
from foreword.text.tokens import END, fold_case, is_word
from foreword.workspace.counters import KeyTable

# A token's code packs its word id, form id and flags into one integer, so encoding takes one lookup for each token.
_ID_BITS = 28
_ID_MASK = (1 << _ID_BITS) - 1
_FLAGS = [1 << (2 * _ID_BITS + bit) for bit in range(4)]
_IS_WORD, _IS_MAJOR_WORD, _HAS_CAPITALS, _HAS_ONLY_INITIAL_CAPITAL = _FLAGS


class EncodedTokens(NamedTuple):
    """Parallel arrays with one element for each token."""

    word_ids: NDArray[np.int64]  # of the folded token
    form_ids: NDArray[np.int64]  # of the token as written, if it has capitals
    is_word: NDArray[np.bool_]
    is_major_word: NDArray[np.bool_]
    has_capitals: NDArray[np.bool_]
    has_only_initial_capital: NDArray[np.bool_]
    ends_sentence: NDArray[np.bool_]


class TokenEncoder(dict[str, int]):
    """Maps each token, as written, to its code. Indexing with a new token assigns its ids."""

    def __init__(self) -> None:
        super().__init__()
        self.words = KeyTable()
        self.forms = KeyTable()

    def __missing__(self, token: str) -> int:
        if (word := fold_case(token)) == token:
            code = self.words.add_key(token)
            if is_word(token):
                code |= _IS_WORD | _IS_MAJOR_WORD * is_major_word(token)
        else:
            code = self[word] | self.forms.add_key(token) << _ID_BITS | _HAS_CAPITALS
            code |= _HAS_ONLY_INITIAL_CAPITAL * (not has_inner_capital(token))
        self[token] = code
        return code

    def encode_tokens(self, tokens: list[str]) -> EncodedTokens:
        codes = np.fromiter(map(self.__getitem__, tokens), np.int64, len(tokens))
        words, major_words, capitals, initial_capitals = ((codes & flag) != 0 for flag in _FLAGS)
        word_ids, form_ids = codes & _ID_MASK, codes >> _ID_BITS & _ID_MASK
        return EncodedTokens(word_ids, form_ids, words, major_words, capitals, initial_capitals, codes == self[END])

    def get_word_id(self, token: str) -> int | None:
        """Return None for an unknown token, without assigning it an id."""
        code = self.get(token)
        return None if code is None else code & _ID_MASK


class TermEncoder(dict[str, int]):
    """Maps each term, as written, to its id. Indexing with a new term assigns one."""

    def __init__(self) -> None:
        super().__init__()
        self.terms = KeyTable()

    def __missing__(self, term: str) -> int:
        return self.setdefault(term, self.terms.add_key(term))
