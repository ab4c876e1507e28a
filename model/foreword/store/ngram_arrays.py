"""A document's n-grams as arrays of integers, so that a large import needs no Python object for each."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from foreword.store.personal import PASSAGE, Ngram
from foreword.text.tokens import END

type Integers = NDArray[np.int64]
# The written form of each n-gram's last word, or None if its case is uninformative, as at the start of a sentence.
type Forms = Mapping[Ngram, str | None]

# An n-gram's code holds the id of each token in this many bits, the last token in the lowest.
ID_BITS = 21
ID_MASK = (1 << ID_BITS) - 1
NO_TOKEN, END_ID = 0, 1
SHIFTS = np.array([2 * ID_BITS, ID_BITS, 0])


class TokenIds(dict[str, int]):
    """Assigns each token an id when it is first looked up."""

    def __init__(self) -> None:
        super().__init__({"": NO_TOKEN, END: END_ID})
        self.tokens = list(self)

    def __missing__(self, token: str) -> int:
        if len(self.tokens) > ID_MASK:
            raise OverflowError(f"The text has more than {ID_MASK:,} distinct tokens.")
        self.tokens.append(token)
        return self.setdefault(token, len(self.tokens) - 1)

    def decode_ngrams(self, codes: Integers) -> Iterator[Ngram]:
        tokens = self.tokens
        return (tuple([tokens[token_id] for token_id in row if token_id]) for row in unpack_codes(codes).tolist())


class DocumentNgrams(NamedTuple):
    token_ids: TokenIds
    codes: Integers  # distinct, in the order of the text
    form_ids: Integers  # of each n-gram's last word as written; NO_TOKEN if its case is uninformative
    passages: list[Ngram]  # distinct

    @classmethod
    def from_forms(cls, forms: Forms) -> Self:
        token_ids, ngrams = TokenIds(), [ngram for ngram in forms if ngram[0] != PASSAGE]
        rows = [[token_ids[token] for token in ("", "", *ngram)[-len(SHIFTS) :]] for ngram in ngrams]
        codes = (np.array(rows, np.int64).reshape(-1, len(SHIFTS)) << SHIFTS).sum(axis=1)
        form_ids = np.array([token_ids[forms[ngram] or ""] for ngram in ngrams], np.int64)
        return cls(token_ids, codes, form_ids, [ngram for ngram in forms if ngram[0] == PASSAGE])

    @property
    def size(self) -> int:
        return len(self.codes) + len(self.passages)

    def to_forms(self) -> dict[Ngram, str | None]:
        forms = [self.token_ids.tokens[form_id] or None for form_id in self.form_ids.tolist()]
        return dict(zip(self.token_ids.decode_ngrams(self.codes), forms, strict=True)) | dict.fromkeys(self.passages)


def unpack_codes(codes: Integers) -> Integers:
    """Return a row of three token ids for each code, padded on the left with NO_TOKEN."""
    return codes[:, None] >> SHIFTS & ID_MASK


def find_shingles(codes: Integers) -> NDArray[np.bool_]:
    """Return a mask of the n-grams with maximal context. Near-duplicate detection compares these."""
    return np.asarray((codes >> 2 * ID_BITS != NO_TOKEN) | (codes >> ID_BITS == END_ID))
