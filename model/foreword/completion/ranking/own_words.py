"""Ranking for text that no store fits."""

from foreword.completion.candidate import Candidate
from foreword.completion.store_mixture import STORE_ROW_NAMES
from foreword.completion.table import Shortlist

# The writer's own words have no competitors here, yet most words of the text are new. This is the factor on the risk of
# a new word for each further letter that matches.
_NEW_WORD_DECAY = 0.5


def filter_own_words(ranked: list[Candidate], shortlist: Shortlist) -> list[Candidate]:
    """Keep only the words that some component has, apart from the stores."""
    is_own = dict(zip(shortlist.words, shortlist.rows[len(STORE_ROW_NAMES) :].any(axis=0).tolist(), strict=True))
    typed_length = len(shortlist.prefix.typed)
    confidence = 1 - _NEW_WORD_DECAY ** (typed_length - 1) if typed_length else 1
    return [each._replace(probability=confidence * each.probability) for each in ranked if is_own.get(each.text)]
