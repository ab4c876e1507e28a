"""Each language's block list, abbreviations and stop words."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from foreword.languages.codes import ENGLISH
from foreword.text.offensive import is_offensive

WORD_LISTS_FILE = Path(__file__).parents[1] / "data" / "word-lists.json"

# The most offensive roots of languages with too many inflections and compounds to list.
_OFFENSIVE_ROOTS = {
    "de": r"schei(?:ß|ss)|(?:be|ge|ver)schissen|^(?:ge|ver)?fick|^arsch|arschl[oö]ch|verarsch|fotze|wichs|^hure"
    r"|^schlampen?$|^neger|^kanake|schwuchtel",
    "fi": r"^vittu|^vitu[ilnst]|perkele|^paskk?[aio]|^kyr[pv]|^pillu|^huor[aik]|^mulkk?u|neeker|^perse(?!ph|us|id)"
    r"|runkka|hintta",
    "ru": r"(?:^|^на|^по|^о|^ни)ху[йяеёию]|пизд|^бля(?:$|[дт])|(?:^|^за|^на|^по|^вы|^у|ъ|долбо)[её]б|^муда[кч]"
    r"|^пид[оа]р|говн|^сук[аиу]$|^жоп|^шлюх",
    "uk": r"(?:^|^на|^по|^о|^ні)ху[йяєїю]|пизд|^бля(?:$|[дт])|(?:^|^за|^на|^по)[їє]б[ауло]|^муда[кч]|^під[оа]р",
}


def has_block_list(code: str) -> bool:
    return code == ENGLISH or code in _OFFENSIVE_ROOTS or code in _load_word_lists()["offensive"]


@cache
def get_offensive_filter(code: str) -> Callable[[str], bool]:
    """Return a predicate that tests whether a folded word is offensive in the language `code`."""
    if code == ENGLISH:
        return is_offensive
    listed_words = frozenset(_load_word_lists()["offensive"].get(code, "").split())
    roots = re.compile(_OFFENSIVE_ROOTS.get(code, "(?!)"))
    return lambda word: word in listed_words or roots.search(word) is not None


def get_abbreviations(code: str) -> list[str]:
    """Return the language's abbreviations without their periods. Some are also ordinary words."""
    return _load_word_lists()["abbreviations"].get(code, "").split()


def get_stop_words(code: str) -> list[str]:
    return _load_word_lists()["stop_words"].get(code, "").split()


def _load_word_lists() -> dict[str, dict[str, str]]:
    """Not cached: parsing takes a millisecond, and the result has the lists of every language."""
    lists: dict[str, dict[str, str]] = json.loads(WORD_LISTS_FILE.read_bytes())
    return lists
