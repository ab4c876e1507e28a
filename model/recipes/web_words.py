"""Contemporary words that are missing from the training corpora, which are too old or too small.

Web frequencies identify the words in use, and spell checker lists confirm their spelling.
"""

import gzip
import json
import math
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from foreword.text.offensive import is_offensive
from foreword.text.tokens import fold_case, is_word, tokenize
from recipes.word_lists import SpellingLists, generate_single_edits

_TERM_LISTS = (
    "dict-software-terms/package/dict/softwareTerms.txt.gz",
    "dict-software-terms/package/dict/software-tools.txt",
    "dict-data-science/package/dict/data-science.txt",
    "dict-fullstack/package/dict/fullstack.txt",
    "dict-companies/package/dict/companies.txt",
)
# The minimum frequency depends on the reliability of the word's list. The frequencies are from 2015 and understate
# new terms, so a compound of ordinary words has a much lower threshold.
_MIN_COMMON_WORD_FREQUENCY = 3e-7
_MIN_OTHER_WORD_FREQUENCY = 6e-7
_MIN_COMPOUND_TERM_FREQUENCY = 3e-8
_MIN_WORD_LENGTH = 4
# Listed words may gain these accents or lose their own: naïve, cafe. Other accents indicate a foreign word.
_ENGLISH_LETTERS = re.compile("[a-zéèï]+")
# A word is probably a misspelling if a word one edit away is this many times more frequent.
_MISSPELLING_RATIO = 25
# On the web, names are often typed in lower case.
_CAPITAL_SHARE_OF_NAME = 0.3
# A word found only on the web is overrepresented there, so its frequency is halved and clamped to this range.
_MIN_SCORE, _MAX_SCORE = 1.5e-7, 2e-6


class WebWord(NamedTuple):
    form: str
    score: float


def select_web_words(sources: Path, lists: SpellingLists) -> dict[str, WebWord]:
    """Return the accepted words, keyed by their case-folded form. Most also occur in the training corpora."""
    forms = _read_web_forms(sources)
    frequencies = Counter({word: form_frequencies.total() for word, form_frequencies in forms.items()})
    terms = read_software_terms(sources)
    unaccented = {_strip_accents(word): forms for word, forms in sorted(lists.common.items())}

    def is_accepted(word: str, frequency: float) -> bool:
        if word in lists.common:
            return frequency >= _MIN_COMMON_WORD_FREQUENCY
        if _strip_accents(word) in unaccented:
            return frequency >= _MIN_COMMON_WORD_FREQUENCY / 2 and _ENGLISH_LETTERS.fullmatch(word) is not None
        is_term = word in terms or f"{word}s" in terms
        min_frequency = (
            _MIN_COMPOUND_TERM_FREQUENCY if is_term and _is_compound(word, lists) else _MIN_OTHER_WORD_FREQUENCY
        )
        if frequency < min_frequency or not (is_term or (word in lists.known and not _is_misinflected(word, lists))):
            return False
        neighbors = (
            neighbor
            for neighbor in generate_single_edits(word)
            if neighbor in lists.common and neighbor != word.removesuffix("s")
        )
        return all(frequencies[neighbor] < _MISSPELLING_RATIO * frequency for neighbor in neighbors)

    return {
        word: WebWord(
            _choose_form(
                word, forms[word], lists.known.get(word) or unaccented.get(_strip_accents(word)), terms.get(word, word)
            ),
            min(max(frequency / 2, _MIN_SCORE), _MAX_SCORE),
        )
        for word, frequency in frequencies.items()
        if is_accepted(word, frequency) and tokenize(word) == [word]
        if not lists.is_excluded(word) and not is_offensive(word)
    }


def _read_web_forms(sources: Path) -> dict[str, Counter[str]]:
    """Return the frequency of each capitalization of each case-folded word."""
    table = sources / "spacy-lookups-data/spacy_lookups_data/data/en_lexeme_prob.json.gz"
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, log_frequency in json.loads(gzip.decompress(table.read_bytes())).items():
        if len(form) >= _MIN_WORD_LENGTH and form.isalpha() and is_word(form):
            forms[fold_case(form)][form] = math.exp(log_frequency)  # type: ignore[assignment]
    return forms


def read_software_terms(sources: Path) -> dict[str, str]:
    files = (sources / name for name in _TERM_LISTS)
    texts = (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes() for file in files)
    return {fold_case(term): term for text in texts for term in text.decode().splitlines() if term.isalpha()}


def _strip_accents(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


def _is_compound(word: str, lists: SpellingLists) -> bool:
    def is_part(part: str) -> bool:
        return part in lists.common.get(part, ()) and (len(part) > 2 or part in ("in", "on", "up", "re", "un"))

    return any(is_part(word[:index]) and is_part(word[index:]) for index in range(2, len(word) - 1))


def _is_misinflected(word: str, lists: SpellingLists) -> bool:
    """Detect forms such as wifes and dieing. The common lists include every correct inflection of their words."""
    return any(word.removesuffix(suffix) in lists.common for suffix in ("s", "ed", "ing"))


def _choose_form(word: str, form_frequencies: Counter[str], listed_forms: set[str] | None, term: str) -> str:
    if listed_forms:
        form = max(listed_forms)  # lower case, if that is listed
        return form if fold_case(form) == word else word if form.islower() else word.capitalize()
    if form_frequencies[word] > (1 - _CAPITAL_SHARE_OF_NAME) * form_frequencies.total():
        return term if term[:2] != word[:2] and not (term.istitle() or term.isupper()) else word
    return (
        term if term != word else max(form_frequencies.keys() - {word}, key=lambda form: (form_frequencies[form], form))
    )
