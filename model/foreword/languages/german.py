"""Restores ß in German words. wordfreq has only ss, and the dictionary also has Swiss and obsolete spellings."""

import re
from collections.abc import Collection

# Since 1996, ß occurs only after a diphthong or a long vowel. Few roots have a long vowel before it.
_LONG_VOWEL_ROOTS = """ma mä spa spä stra strä fra frä ^sa ^sä besa besä gesä gefä verga vergä ^a gro grö
    sto stö blo blö klo klö so fu fü gru grü sü bu bü"""
# The prefix aus- followed by s is spelled with ss, despite the diphthong.
_VALID_SHARP_S = re.compile(rf"(?:{'|'.join(_LONG_VOWEL_ROOTS.split())}|ei|ie|[eä]u|^mu(?=ße$))ß|auß(?=e[nr]|e?s?$)")
# Roots that are safe to respell in a compound that is not in the dictionary.
_UNAMBIGUOUS_ROOT = re.compile(
    r"(?:stra(?=sse)|gr[oö]|spa|schlie|mä(?=ssig)|fu(?!ssel)|ma(?=ssn|ssst)|^au(?=sse(?:r|n(?!d))))ss"
)
# Each of these is two different words: Masse and Maße, Busse and Buße.
_AMBIGUOUS_WORDS = frozenset({"masse", "massen", "busse", "bussen"})


def get_modern_spellings(listed_word: str, dictionary_forms: Collection[str]) -> list[str]:
    """Return the current spellings of `listed_word`, which wordfreq spells with ss, given its `dictionary_forms`."""
    sharp_s_forms = [
        word for word in map(str.lower, dictionary_forms) if "ß" in word and "ß" not in _VALID_SHARP_S.sub("", word)
    ]
    if sharp_s_forms:
        best = max(sorted(sharp_s_forms), key=lambda word: word.count("ß"))
        return [best, listed_word] if listed_word in _AMBIGUOUS_WORDS else [best]
    return [_UNAMBIGUOUS_ROOT.sub(lambda root: root[0][:-2] + "ß", listed_word)]
