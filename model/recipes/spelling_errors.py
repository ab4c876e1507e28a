"""Pairs of a misspelling and its word: recorded ones, and generated ones of a writer who spells by ear."""

import random
import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

type ErrorPair = tuple[str, str]

_RECORDED_ERRORS = "codespell/codespell_lib/data/dictionary.txt"
_ENTRY = re.compile(r"^([a-z']{3,})->([a-z']+)$", re.MULTILINE)
# A pattern in a word, and other spellings of its sound.
_RESPELLINGS = {
    re.compile(pattern): spellings.split("|")
    for pattern, spellings in {
        r"(?<=[^aeiou])[aeiou](?=[^aeiou])": "a|e|i|o|u",
        r"(?<=..[^aeiou])[aeio](?=[lnrt].)": "|e|a|i",
        r"a([^aeiou])e$": r"ai\1|ay\1",
        r"o([^aeiou])e$": r"oa\1|ow\1",
        r"i([^aeiou])e$": r"igh\1|y\1",
        r"([aoe])[aie]([^aeiou])$": r"\1\2e",
        r"(?<=[^aeiou])r([aeiou])": r"\1r",
        r"(?<=[^aeiou])([eiu])r": r"r\1|er|ir|ur",
        r"ee|ea|ie|ei": "ee|ea|ie|ei|e|i",
        r"ai|ay|eigh": "a|ai|ay|ey",
        r"oo|ou|ow|oa|ew|ue": "o|u|oo|ou|ow",
        r"au|aw|ough|augh": "o|or|aw|au",
        r"igh|(?<=[^aeiou])y": "i|ie|y|ey",
        r"([^aeiou])\1": r"\1",
        r"(?<=[aeiou])([cdflmnprst])(?=[aeiou])": r"\1\1",
        r"s?c(?=[eiy])": "s|ss",
        r"ss?(?=[eiy])": "c|z|sc",
        r"c(?![ehiyk])|ck|ch(?=[aeor])": "k|c|ck",
        r"qu": "kw|cw|q",
        r"x": "ks|cs|xs|gs",
        r"ph|(?<=u)gh": "f",
        r"(?<=.)(?:ti|ss?i|ci)(?=[aeo])": "sh|ti|si|ci|ch",
        r"t?ch|t(?=u[ar])": "ch|sh|tch",
        r"d?g(?=[eiy])|j": "j|g|dg",
        r"(?<=[wrg])h|^[kgp](?=[ns])|^w(?=r)|(?<=m)[bn]$|(?<=[gq])u|(?<=.[^aeiou])e$": "",
        r"(?<=[^aeiou])[tdcnpg](?=[^aeiou])": "",
        r"(?<=[^aeiou])le$": "el|al|ul",
        r"(?<=[^aeiou])$": "e",
        r"ed$": "d|t|id",
        r"ous$": "us|is|ess",
    }.items()
}
_RESPELLING_COUNTS = (1, 2, 2, 3, 3)


def read_recorded_errors(sources: Path, words: Container[str]) -> list[ErrorPair]:
    """Return the misspellings that have one correction, which is among `words`."""
    entries = _ENTRY.findall((sources / _RECORDED_ERRORS).read_text("utf-8").lower())
    return [(typed, word) for typed, word in entries if word in words and typed not in words]


def generate_errors(words: Sequence[str], rng: random.Random) -> Iterator[ErrorPair]:
    """Yield a phonetic misspelling of nearly each of `words`."""
    for word in words:
        typed = word
        for _ in range(rng.choice(_RESPELLING_COUNTS)):
            if matches := [found for pattern in _RESPELLINGS if (found := list(pattern.finditer(typed)))]:
                # Each pattern is equally likely, or vowels would get nearly all the errors.
                match = rng.choice(rng.choice(matches))
                spelling = match.expand(rng.choice(_RESPELLINGS[match.re]))
                typed = typed[: match.start()] + spelling + typed[match.end() :]
        if typed != word and len(typed) > 2:
            yield typed, word
