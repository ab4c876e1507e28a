"""Reads the written forms and lemmas in simplemma's dictionaries."""

from collections import defaultdict
from collections.abc import Collection, Mapping

# The dictionaries lack many adverbs and particles, so a word this frequent is accepted without an entry.
COMMON_FREQUENCY = 3e-5
_LANGUAGES_WITHOUT_DICTIONARY = ("bn", "ko", "ta", "ur", "vi")
_DICTIONARY_CODES = {"fil": "tl", "sh": "hbs"}

# Maps a wordfreq key to its written forms, and each form to its lemma.
type Dictionary = Mapping[str, Mapping[str, str]]


def has_dictionary(code: str) -> bool:
    return code not in _LANGUAGES_WITHOUT_DICTIONARY


def read_dictionary(code: str, words: Collection[str]) -> Dictionary:
    """Return simplemma's entries for `words`, or an empty dictionary if it does not support the language."""
    if not has_dictionary(code):
        return {}
    # Deferred: it is slow to import, and the interim store is built without it.
    from simplemma.strategies.dictionaries import dictionary_factory

    lemmas = dictionary_factory.DefaultDictionaryFactory(0).get_dictionary(_DICTIONARY_CODES.get(code, code))
    dictionary: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for form in lemmas:
        if (key := form.lower().replace("ß", "ss")) in words:
            dictionary[key][form] = lemmas[form]
    return dict(dictionary)
