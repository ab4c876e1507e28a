"""Offensive English words, which suggestions and reports exclude by default."""

import re
from functools import cache
from pathlib import Path

# These roots also match inside a word, which covers compounds that are not in the list.
_OFFENSIVE_ROOTS = re.compile(r"fuck|shit(?!ake|a$)|bitch|nigg(?:er|a(?!rd))(?<!sn.gger)|asshole|whore|^cunt")


@cache
def _load_block_list() -> frozenset[str]:
    return frozenset((Path(__file__).parents[1] / "data" / "offensive.txt").read_text("utf-8").split())


def is_offensive(folded_word: str) -> bool:
    return folded_word.removesuffix("'s") in _load_block_list() or _OFFENSIVE_ROOTS.search(folded_word) is not None
