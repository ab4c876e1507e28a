"""Which occurrences of a word are evidence of its own case, and which written form that evidence selects.

A capital is positional if any word would have one there: at the start of a sentence, in a title, or in all-caps text.
Each counter excludes the kinds that distort its own input:

    Counter     Not evidence                                          Function
    Document    Any word that starts a sentence or is in a title      extract_case_evidence
    Workspace   An initial capital in either of those positions       mark_positional_capitals, mark_title_tokens
    Training    An initial capital that starts a sentence; all caps   mark_positional_capitals, mark_all_caps_runs
"""

from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import overload

import numpy as np
from numpy.typing import NDArray

from foreword.text.tokens import END, fold_case

type Mask = NDArray[np.bool_]
type _Counts = NDArray[np.intp]
# Whether the occurrence is evidence of the word's case, and the word as written.
type Occurrence = tuple[bool, str]

# Title case does not capitalize words as short as "with".
_MAX_MINOR_WORD_LENGTH = 4
_MAX_SINGLETON_ACRONYM_LENGTH = 5


def is_major_word(word: str) -> bool:
    """Return whether title case always capitalizes `word`."""
    return len(word) > _MAX_MINOR_WORD_LENGTH


def has_inner_capital(token: str) -> bool:
    """Return whether `token` has a capital after its first letter, as GitHub and NASA do."""
    suffix = token[1:]
    return suffix != fold_case(suffix)


@overload
def _is_title(word_count: int, capitalized_count: int, major_words_have_capitals: bool) -> bool: ...
@overload
def _is_title(word_count: _Counts, capitalized_count: _Counts, major_words_have_capitals: Mask) -> Mask: ...
def _is_title(
    word_count: int | _Counts, capitalized_count: int | _Counts, major_words_have_capitals: bool | Mask
) -> bool | Mask:
    """A sentence is a title if the majority of its words, and all of its major words, are capitalized."""
    return (2 * capitalized_count > word_count) & major_words_have_capitals


def extract_case_evidence(tokens: list[str]) -> list[Occurrence]:
    """Return the occurrences of the words among `tokens`, which must be whole sentences."""
    occurrences: list[Occurrence] = []
    for sentence in _split_sentences(tokens):
        words = [token for token in sentence if token[0].isalpha()]
        lowercase = list(filter(str.islower, words))
        is_title = _is_title(len(words), len(words) - len(lowercase), not any(map(is_major_word, lowercase)))
        start = len(occurrences)
        occurrences += zip(repeat(not is_title), words, strict=False)
        if sentence[0][0].isalpha():
            occurrences[start] = False, sentence[0]
    return occurrences


def _split_sentences(tokens: list[str]) -> Iterator[list[str]]:
    """Yield the non-empty slices between END tokens."""
    tokens, start = [*tokens, END], 0
    while start < len(tokens):
        stop = tokens.index(END, start)
        if stop > start:
            yield tokens[start:stop]
        start = stop + 1


def mark_title_tokens(ends_sentence: Mask, is_word: Mask, is_major: Mask, has_capitals: Mask) -> Mask:
    """Mark the tokens that are in a title. Each argument has one element for each token."""
    sentence_ids = ends_sentence.cumsum()
    sentence_count = np.count_nonzero(ends_sentence) + 1
    word_counts, capitalized_counts, lowercase_major_counts = (
        np.bincount(sentence_ids[mask], minlength=sentence_count)
        for mask in (is_word, has_capitals, is_major & ~has_capitals)
    )
    return _is_title(word_counts, capitalized_counts, lowercase_major_counts == 0)[sentence_ids]


def mark_positional_capitals(has_only_initial_capital: Mask, ends_sentence: Mask, in_title: Mask | None = None) -> Mask:
    """Mark the tokens whose only capital is explained by the start of a sentence, or by `in_title`."""
    expects_capital = np.zeros_like(ends_sentence) if in_title is None else in_title.copy()
    expects_capital[1:] |= ends_sentence[:-1]
    expects_capital &= has_only_initial_capital
    return expects_capital


def mark_all_caps_runs(is_uppercase: Mask, has_inner_capitals: Mask) -> Mask:
    """Mark the uppercase tokens that are next to an uppercase word of two or more letters."""
    is_uppercase_word = is_uppercase & has_inner_capitals
    has_uppercase_neighbor = np.zeros_like(is_uppercase)
    has_uppercase_neighbor[1:] = is_uppercase_word[:-1]
    has_uppercase_neighbor[:-1] |= is_uppercase_word[1:]
    has_uppercase_neighbor &= is_uppercase
    return has_uppercase_neighbor


def select_capitalized_form(occurrence_counts: Mapping[Occurrence, int]) -> str | None:
    """Return the most frequent of a word's capitalized forms, or None if position explains all of them.

    A form that is evidence has priority. Otherwise only mixed case counts, such as GitHub at the start of a sentence.
    """
    candidates = [
        (is_evidence, count, form)
        for (is_evidence, form), count in occurrence_counts.items()
        if is_evidence or not (form.istitle() or form.isupper())
    ]
    return max(candidates)[2] if candidates else None


def select_majority_form(word: str, lowercase_count: int, form_counts: Mapping[str, int]) -> str | None:
    """Return the most frequent of `form_counts` if together they outnumber the lowercase `word`, or else `word`.

    All counts are of evidence. Return None if there is none.
    """
    if form_counts and sum(form_counts.values()) > lowercase_count:
        return max(form_counts, key=form_counts.__getitem__)
    return word if lowercase_count > 0 else None


def is_canonical_form(form: str, count: int, lowercase_count: int, initial_capital_count: int) -> bool:
    """Return whether `form`, which has an inner capital, is frequent enough to be stored as its word's spelling."""
    if not form.isupper():
        return count > initial_capital_count and 4 * count > lowercase_count
    # A single uppercase word in lowercase text may be an acronym, or only emphasis.
    return count > lowercase_count + initial_capital_count and (count > 1 or len(form) <= _MAX_SINGLETON_ACRONYM_LENGTH)
