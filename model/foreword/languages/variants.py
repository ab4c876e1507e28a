"""The correct spellings that the dictionaries lack, and that look like misspellings of a more frequent word."""

import re

# Each rule is a pattern and a replacement, which converts one accepted spelling to the other.
_VARIANT_RULES = {
    "ca": [("è", "é")],  # Valencian
    "cs": [(r"(?<=[aeiourln])s(?=[aeiíum])", "z")],  # organisace
    "de": [(r"(?<=[^aeiou])e(?=[lnr]e)", "")],  # unsre
    "fr": [("î", "i"), ("û", "u"), (r"è(?=[^aeiou]+e\w\w)", "é")],  # the 1990 reform
    "pt": [(r"ô(?=[mn])", "ó"), (r"ê(?=[mn]\w\w)", "é"), (r"[cp](?=[tç]|c[ei])", ""), ("ámos$", "amos")],  # Portugal
}
# Frequent words that differ from a far more frequent one by an accent or a letter. Selected by a model.
_VALID_WORDS = {
    "fr": "çà lès ès étés",
    "it": "tè dì lì là sì dà né sé metrò comò purè",
    "pt": "benção coação conceção",
    "ru": "нисколько",
}


def is_accepted_variant(code: str, word: str, target: str) -> bool:
    """Return whether `word` is correct in the language `code`, despite its similarity to `target`."""
    if word in _VALID_WORDS.get(code, "").split():
        return True
    for pattern, replacement in _VARIANT_RULES.get(code, ()):
        word, target = re.sub(pattern, replacement, word), re.sub(pattern, replacement, target)
    return word == target
