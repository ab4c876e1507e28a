"""Finds the entries of a frequency list that differ from a more frequent word only by wrong or missing accents."""

import unicodedata
from collections.abc import Iterator, Mapping

from foreword.languages.dictionary import COMMON_FREQUENCY, Dictionary

# Latin and Greek only: Cyrillic й and ї are separate letters, and е is an accepted spelling of ё.
_ACCENTED_LETTERS = (*range(0xC0, 0x250), *range(0x386, 0x3CF))
_BASE_LETTERS = {code: ord(unicodedata.normalize("NFD", chr(code))[0]) for code in _ACCENTED_LETTERS}
_BASE_LETTERS |= str.maketrans("łđøı", "ldoi")
# Indexed by code point. `str.translate` reads it faster than a dict, which raises KeyError for each unaccented letter.
_BASE_LETTER_TABLE = [_BASE_LETTERS.get(code, code) for code in range(0x1000)]
# A diaeresis is rarely added by accident: maïs and käm are not misspellings of mais and kam.
_DIAERESIS_LETTERS = frozenset("äëïöüÿ")
# The minimum ratios of the correct word's frequency to the misspelling's.
_MISSING_ACCENT_RATIO, _UNCERTAIN_MISSING_ACCENT_RATIO, _WRONG_ACCENT_RATIO, _EXTRA_ACCENT_RATIO = 1, 4, 10, 25
_INFLECTION_RATIO = 25
# The letters whose accent distinguishes two inflections, if they are among a word's last two letters (casă, casa).
_INFLECTION_LETTERS = {"cs": "áéíýěů", "lt": "ąęėįųū", "lv": "āēīū", "pl": "ąć", "ro": "ă", "sk": "áéíúý"}
# An added accent marks emphasis (écht), or precedes a Greek enclitic.
_OPTIONAL_ACCENT_LANGUAGES = ("da", "el", "nb", "nl")
# These dictionaries also map common misspellings to a lemma (etre to être). In other languages, a form that lacks an
# accent of its lemma is usually a valid inflection.
_LENIENT_DICTIONARY_LANGUAGES = ("es", "fi", "fr", "it", "nl", "pl", "pt", "ro", "tr")


def strip_accents(word: str) -> str:
    """Return the unaccented form of `word`, which has the same length."""
    return word if word.isascii() else word.translate(_BASE_LETTER_TABLE)


def find_accent_errors(
    code: str, frequencies: Mapping[str, float], dictionary: Dictionary, unaccented: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield pairs of a misspelling and its correction. `unaccented` is in descending order of frequency."""
    targets: dict[str, str] = {}  # the most frequent spelling of each unaccented form
    for word, key in unaccented.items():
        target = targets.setdefault(key, word)
        if target != word and len(word) > 1 and _is_accent_error(code, word, target, frequencies, dictionary):
            yield word, target
        if word != key and word in dictionary:
            for misspelling in _find_keyboard_substitutes(code, word, frequencies, dictionary):
                yield misspelling, word


def _is_accent_error(
    code: str, word: str, target: str, frequencies: Mapping[str, float], dictionary: Dictionary
) -> bool:
    ratio = frequencies[target] / frequencies[word]
    changes = [(letter, expected) for letter, expected in zip(word, target, strict=True) if letter != expected]
    wrong_letters = {letter for letter, _ in changes if _is_accented(letter)}
    missing_letters = {expected for _, expected in changes if _is_accented(expected)}
    may_be_inflection = word[:-2] == target[:-2] and not missing_letters.isdisjoint(_INFLECTION_LETTERS.get(code, ""))
    if word in dictionary:
        is_suspect = code in _LENIENT_DICTIONARY_LANGUAGES and not may_be_inflection
        return is_suspect and ratio > _UNCERTAIN_MISSING_ACCENT_RATIO and _contradicts_lemma(word, target, dictionary)
    if may_be_inflection:
        return ratio > _INFLECTION_RATIO
    if not wrong_letters:
        return ratio > (_MISSING_ACCENT_RATIO if target in dictionary else _UNCERTAIN_MISSING_ACCENT_RATIO)
    if frequencies[word] > COMMON_FREQUENCY or not dictionary:
        return False
    if missing_letters:
        return ratio > _WRONG_ACCENT_RATIO
    # The accented form of a name is usually its native spelling: García in Polish.
    is_ordinary_word = frequencies[target] > COMMON_FREQUENCY or any(map(str.islower, dictionary.get(target, ())))
    is_deliberate = code in _OPTIONAL_ACCENT_LANGUAGES or wrong_letters <= _DIAERESIS_LETTERS
    return ratio > _EXTRA_ACCENT_RATIO and is_ordinary_word and not is_deliberate


def _is_accented(text: str) -> bool:
    return strip_accents(text) != text


def _contradicts_lemma(word: str, target: str, dictionary: Dictionary) -> bool:
    """Return whether the lemmas of `word` have the accent of `target` at the first letter where the two differ."""
    index = next(index for index, letter in enumerate(word) if letter != target[index])
    lemmas = {lemma.lower() for lemma in dictionary[word].values()}
    if not _is_accented(target[index]):
        return False
    # An inflection can change an accent of the stem (libérer, libères), or a consonant (reguła, regule).
    if _is_accented(word[index]) or word[index + 1 :] != target[index + 1 :]:
        return lemmas == {target}
    return all(lemma.startswith(target[: index + 1]) for lemma in lemmas)


def _find_keyboard_substitutes(
    code: str, word: str, frequencies: Mapping[str, float], dictionary: Dictionary
) -> Iterator[str]:
    """Yield the listed spellings of the dictionary's `word` that replace a letter which is harder to type."""
    digraph_form = word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    if digraph_form not in dictionary and 0 < frequencies.get(digraph_form, 0) < frequencies[word]:
        yield digraph_form
    # Italian keyboards need Shift for é, so perchè and finchè are about as frequent as the correct spellings.
    if code == "it" and len(word) > 1 and word.endswith("é"):
        grave_form = f"{word[:-1]}è"
        if grave_form in frequencies and set(dictionary.get(grave_form, {}).values()) <= {word}:
            yield grave_form
