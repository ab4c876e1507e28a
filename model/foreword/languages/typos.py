"""Finds the entries of a frequency list that are one likely edit away from a much more frequent dictionary word."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from foreword.languages.dictionary import COMMON_FREQUENCY, Dictionary


class _EditLimits(NamedTuple):
    """The conditions under which an edit is a typo. Outside them, it too often produces a name or an inflection."""

    min_word_length: int
    min_suffix_length: int  # the number of letters from the edit to the end of the correct word


_DOUBLING, _TRANSPOSITION = _EditLimits(6, 2), _EditLimits(6, 3)
_DELETION, _HOMOPHONE, _INSERTION = _EditLimits(7, 4), _EditLimits(7, 4), _EditLimits(9, 6)
# Pairs of letters that have the same sound in many languages. A single letter is silent.
_HOMOPHONES = frozenset(map(frozenset, "h ь bv cs cz sz sx gj mn iy ао еи зс ηι ιυ ηυ οω".split()))
# Vowels are unwritten or are signs, so one edit too often produces a valid word.
_EXCLUDED_LANGUAGES = ("ar", "fa", "he", "hi")
# Prefixes differ by one letter (ne-, nej-), so only doubling and transposition are reliable.
_SHORT_PREFIX_LANGUAGES = ("cs", "lt", "sk", "uk")
# The dictionaries lack most combinations of suffixes.
_AGGLUTINATIVE_LANGUAGES = ("fi", "hu", "tr")
# The minimum ratio of the correct word's frequency to the typo's. Short words have more neighbours that are valid.
_MIN_RATIO, _MIN_SHORT_WORD_RATIO = 50, 400
_MIN_WORD_LENGTH = 6
_MIN_STEM_LENGTH, _INFLECTION_LENGTH = 6, 2


def find_typos(
    code: str, frequencies: Mapping[str, float], dictionary: Dictionary, unaccented: Mapping[str, str]
) -> list[tuple[str, str]]:
    """Return pairs of a typo and its correction. `unaccented` maps each key of `frequencies` to its unaccented form."""
    if code in _EXCLUDED_LANGUAGES:
        return []
    dictionary_keys = sorted(map(unaccented.__getitem__, dictionary))
    return [
        (word, target)
        for word, target in _find_neighbors(frequencies, dictionary, unaccented)
        if frequencies[target] / frequencies[word]
        > (_MIN_RATIO if len(target) > _MIN_WORD_LENGTH else _MIN_SHORT_WORD_RATIO)
        and _is_likely_edit(code, unaccented[word], unaccented[target], dictionary_keys)
    ]


def _find_neighbors(
    frequencies: Mapping[str, float], dictionary: Dictionary, unaccented: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield each pair of a rare unlisted word and a frequent word that differ by one inner edit."""
    min_target_frequency = _MIN_RATIO * min(frequencies.values())
    # Only words with the same first and last letters are compared.
    groups: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for word, frequency in frequencies.items():
        key = unaccented[word]
        if frequency < COMMON_FREQUENCY and word not in dictionary:
            if len(key) >= _MIN_WORD_LENGTH - 1:
                groups[key[0] + key[-1]][0].append(word)
        elif frequency > min_target_frequency and len(key) >= _MIN_WORD_LENGTH:
            groups[key[0] + key[-1]][1].append(word)
    for words, targets in groups.values():
        word_keys, target_keys = ([unaccented[word] for word in group] for group in (words, targets))
        distances = cdist(word_keys, target_keys, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
        for flat_index in np.flatnonzero(distances == 1).tolist():
            word_index, target_index = divmod(flat_index, len(targets))
            yield words[word_index], targets[target_index]


def _is_likely_edit(code: str, word: str, target: str, dictionary_keys: Sequence[str]) -> bool:
    index = Prefix.similarity(word, target)
    limits = _classify_edit(word, target, index)
    if not limits or len(target) < limits.min_word_length or len(target) - index < limits.min_suffix_length:
        return False
    if code in _SHORT_PREFIX_LANGUAGES and limits not in (_DOUBLING, _TRANSPOSITION):
        return False
    # If a dictionary word has the same stem, including the edit, `word` is probably an inflection of it.
    stem_length = index + 1 if code in _AGGLUTINATIVE_LANGUAGES else max(index + 2, len(word) - _INFLECTION_LENGTH)
    stem = word[: max(stem_length, _MIN_STEM_LENGTH)]
    next_index = bisect_left(dictionary_keys, stem)
    return next_index == len(dictionary_keys) or not dictionary_keys[next_index].startswith(stem)


def _classify_edit(word: str, target: str, index: int) -> _EditLimits | None:
    """Return the limits for the single edit at `index`, or None for a substitution of unrelated letters."""
    if len(word) == len(target):
        if word[index + 1 :] != target[index + 1 :]:
            return _TRANSPOSITION
        return _HOMOPHONE if {word[index], target[index]} in _HOMOPHONES else None
    longer = max(word, target, key=len)
    if longer[index] == longer[index - 1]:
        return _DOUBLING
    if {longer[index]} in _HOMOPHONES:
        return _HOMOPHONE
    return _DELETION if longer == target else _INSERTION
