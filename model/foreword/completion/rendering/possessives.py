"""A name is known from its possessive or another suffixed form, and the possessive from the name."""

import re
from collections.abc import Callable

from foreword.completion.candidate import Candidate
from foreword.index.lexicon import Lexicon

MIN_NAME_LENGTH = 3
# The probability of "s" after a name and an apostrophe, which may also close a quotation.
POSSESSIVE_PROBABILITY = 0.8
# Thorvaldsen's and Ankara'da, but not O'Brien or d'Orblex.
_SUFFIXED_NAME = re.compile(rf"(?P<name>[^\W\d_]{{{MIN_NAME_LENGTH},}})['’](?P<suffix>[^\W\d_]{{1,5}})")
# The share of a suffixed form's probability that goes to the name, if only the suffixed form has been seen.
_NAME_SHARE = 0.6
_MIN_CAPITAL_PROBABILITY = 0.5


def add_names_of_suffixed_forms(
    ranked: list[Candidate], typed: str, lexicon: Lexicon, render: Callable[[Candidate], str]
) -> list[Candidate]:
    """Add the name in each suffixed candidate that no store has. `render` returns a candidate with its capitals."""
    suffixed = [each for each in ranked if "'" in each.text[len(typed) + 1 :] and each.text not in lexicon]
    if not suffixed:
        return ranked
    by_text = {each.text: each for each in ranked}
    for candidate in suffixed:
        match = _SUFFIXED_NAME.fullmatch(render(candidate))
        if (
            not match
            or not match["suffix"].islower()
            or (candidate.capital_probability or 0) < _MIN_CAPITAL_PROBABILITY
        ):
            continue
        word = candidate.text.partition("'")[0]
        name = by_text.get(word) or Candidate(word, 0.0, candidate.capital_probability)
        total = name.probability + candidate.probability
        if name.probability < _NAME_SHARE * total:
            by_text[word] = name._replace(probability=_NAME_SHARE * total, cased_text=match["name"])
            by_text[candidate.text] = candidate._replace(probability=(1 - _NAME_SHARE) * total)
    return list(by_text.values())
