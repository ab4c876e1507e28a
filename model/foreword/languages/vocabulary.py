"""Builds a vocabulary from a frequency list: restores capitalization and removes misspellings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from foreword.languages import german
from foreword.languages.dictionary import COMMON_FREQUENCY, Dictionary
from foreword.languages.misspellings import find_misspellings
from foreword.text.offensive import is_offensive
from foreword.text.tokens import classify_word, fold_case, tokenize

# Capital shares are estimates, since no source has counts. They affect ranking, and only _NAME_SHARE forces a capital.
# It is below 1, so that a German noun still matches a lowercase prefix.
_LOWERCASE_SHARE = 0.0
_COMMON_UNLISTED_SHARE = 0.15
_UNLISTED_SHARE = 0.4
_MOSTLY_CAPITAL_SHARE = 0.8
_NAME_SHARE = 0.91
# For a lowercase word that is also a noun or name: the latter are mostly used uninflected, and a minimum fraction of
# the occurrences is always the lowercase word.
_USES_PER_INFLECTION, _MIN_LOWERCASE_USE = 4, 0.1
_ELIDING_LANGUAGES = ("ca", "fr", "it")


class VocabularyEntry(NamedTuple):
    word: str  # folded
    frequency: float
    capital_share: float
    form: str | None = None  # set if it has capitals after the first letter


def build_entries(code: str, frequencies: Mapping[str, float], dictionary: Dictionary) -> Iterator[VocabularyEntry]:
    misspellings = find_misspellings(code, frequencies, dictionary)
    estimator = _CapitalEstimator(code, frequencies, dictionary)
    for listed_word, frequency in frequencies.items():
        forms = dictionary.get(listed_word)
        if listed_word in misspellings:
            continue
        if not forms and not _is_plausible(code, listed_word, frequency):
            continue
        words = [listed_word]
        if code == "de" and "ss" in listed_word:
            words = german.get_modern_spellings(listed_word, forms or ())
        for word in words:
            yield VocabularyEntry(word, frequency / len(words), *estimator.estimate_capitals(word, frequency, forms))


def _is_plausible(code: str, word: str, frequency: float) -> bool:
    """Return whether a word outside the dictionary is neither a fragment, a stretched word nor English profanity."""
    if code in _ELIDING_LANGUAGES and frequency > COMMON_FREQUENCY and len(tokenize(f"{word}'a")) > 1:
        return False
    return classify_word(word) == "word" and fold_case(word) == word and not (word.isascii() and is_offensive(word))


class _CapitalEstimator:
    def __init__(self, code: str, frequencies: Mapping[str, float], dictionary: Dictionary) -> None:
        self._capitalizes_nouns = code == "de"
        # Sums the unambiguous forms of each lemma: Zeiten is evidence for the noun Zeit, and the preposition zeit has
        # none.
        self._lemma_frequencies: defaultdict[str, float] = defaultdict(float)
        for word, forms in dictionary.items():
            if len(forms) == 1:
                (lemma,) = forms.values()
                self._lemma_frequencies[lemma] += frequencies[word]

    def estimate_capitals(
        self, word: str, frequency: float, forms: Mapping[str, str] | None
    ) -> tuple[float, str | None]:
        """Return the capital share of `word`, and its written form if that has capitals after the first letter."""
        if not forms:
            if frequency > COMMON_FREQUENCY or not word.islower():
                return _COMMON_UNLISTED_SHARE * word.islower(), None
            return _MOSTLY_CAPITAL_SHARE if self._capitalizes_nouns else _UNLISTED_SHARE, None
        # If the lemma is lowercase, a capitalized form comes from the start of a sentence.
        capitalized = {form: lemma for form, lemma in forms.items() if form[0].isupper() and lemma[0].isupper()}
        if not capitalized or len(word) == 1:
            return _LOWERCASE_SHARE, None
        if lowercase_lemmas := {lemma for form, lemma in forms.items() if form.islower()}:
            get_frequency = self._lemma_frequencies.__getitem__
            name_frequency = _USES_PER_INFLECTION * sum(map(get_frequency, set(capitalized.values())))
            lowercase_frequency = sum(map(get_frequency, lowercase_lemmas)) + _MIN_LOWERCASE_USE * frequency
            # An imperative that is spelled like a German noun (strand, haus) is too rare to make the noun lowercase.
            if self._capitalizes_nouns and lowercase_lemmas == {f"{word}en"} and name_frequency > lowercase_frequency:
                return _NAME_SHARE, None
            min_share = _LOWERCASE_SHARE if frequency > 10 * COMMON_FREQUENCY else _COMMON_UNLISTED_SHARE
            share = name_frequency / (name_frequency + lowercase_frequency)
            return min(max(share, min_share), _MOSTLY_CAPITAL_SHARE), None
        form = max(capitalized)  # the form with the fewest capitals
        share = _NAME_SHARE if self._capitalizes_nouns or frequency < COMMON_FREQUENCY else _MOSTLY_CAPITAL_SHARE
        return share, form if form[1:] != form[1:].lower() and fold_case(form) == word else None
