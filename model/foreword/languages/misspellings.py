"""Finds the misspellings in a frequency list, which is counted from unedited text."""

from collections.abc import Mapping

from foreword.languages.accents import find_accent_errors, strip_accents
from foreword.languages.codes import ENGLISH
from foreword.languages.dictionary import Dictionary, has_dictionary
from foreword.languages.frequencies import look_up_frequencies
from foreword.languages.variants import is_accepted_variant

# An entry is a name or a loanword if its frequency in English is at least this fraction of its frequency here.
_MIN_ENGLISH_RATIO = 0.3


def find_misspellings(code: str, frequencies: Mapping[str, float], dictionary: Dictionary) -> set[str]:
    """Return the misspelled keys of `frequencies`, which must be in descending order.

    With the empty `dictionary` of an interim store, only missing accents are found.
    """
    if not has_dictionary(code):
        return set()
    # An acronym is no evidence that the same letters are a word.
    dictionary = {word: forms for word, forms in dictionary.items() if len(forms) > 1 or not min(forms).isupper()}
    unaccented = {word: strip_accents(word) for word in frequencies}
    errors = set(find_accent_errors(code, frequencies, dictionary, unaccented))
    if dictionary:
        from foreword.languages.typos import find_typos  # deferred: the interim store does not need rapidfuzz

        # Many German names exist with and without an umlaut: Böhm and Boehm, Münster and Munster.
        uncertain = {pair for pair in errors if code == "de" and not any(map(str.islower, dictionary.get(pair[1], ())))}
        errors -= uncertain
        uncertain.update(find_typos(code, frequencies, dictionary, unaccented))
        english = look_up_frequencies(ENGLISH, {word for word, _ in uncertain})
        errors.update(
            (word, target)
            for word, target in uncertain
            if english.get(word, 0) < _MIN_ENGLISH_RATIO * frequencies[word]
        )
    return {word for word, target in errors if not is_accepted_variant(code, word, target)}
