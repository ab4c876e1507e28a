"""WordNet's lemmas and synonyms as plain tables, so that users need neither nltk nor its data."""

import gzip
import re
import shutil
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from foreword.text.tokens import fold_case, is_word


class _DebianWordNet(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Do nothing. The base method downloads nltk's copy of WordNet to map the senses onto it."""


def open_wordnet(sources: Path) -> Any:
    """Assemble and open WordNet. Debian splits it between two packages, and has `lexnames` only in a manual page."""
    directory = (sources / "wordnet").resolve()
    for package in ("wordnet-base", "wordnet-sense-index"):
        shutil.copytree(sources / package / "usr/share/wordnet", directory, dirs_exist_ok=True)
    manual = gzip.decompress((sources / "wordnet-base/usr/share/man/man5/lexnames.5WN.gz").read_bytes()).decode()
    names = re.findall(r"^(\d\d)\t(\S+)", manual, re.MULTILINE)
    (directory / "lexnames").write_text("".join(f"{number}\t{name}\t0\n" for number, name in names))
    nltk.data.path.append(str(directory))
    with warnings.catch_warnings(action="ignore"):
        return _DebianWordNet(str(directory), None)


def collect_single_words(wordnet: Any) -> set[str]:
    return {name for synset in wordnet.all_synsets() for name in synset.lemma_names() if is_word(name)}


def collect_abbreviations(wordnet: Any) -> set[str]:
    """Return the words that end an entry with a period, such as al in et al.

    Two-letter entries are excluded, because they may be acronyms.
    """
    names = (fold_case(name) for synset in wordnet.all_synsets() for name in synset.lemma_names())
    return {match[1] for name in names if (match := re.search(r"(?:^(?=[a-z]{3})|_)([a-z]{2,})\.$", name))}


def build_lemma_table(wordnet: Any, words: Iterable[str], frequencies: Mapping[str, float]) -> dict[str, str]:
    """Map each inflected word to its most frequent base form (does: do, not doe)."""
    table = {}
    for word in words:
        bases = [base for part_of_speech in "nvar" if (base := wordnet.morphy(word, part_of_speech)) and is_word(base)]
        lemma = max(bases, key=lambda base: frequencies.get(base, 0), default=word)
        # Short words only look inflected: as, its.
        if lemma != word and len(word) > 3:
            table[word] = lemma
    return table


def build_synonym_table(wordnet: Any, words: Iterable[str], frequencies: Mapping[str, float]) -> dict[str, str]:
    """Map each lemma to the most frequent word that shares its first sense, if that is a different word."""
    table = {}
    for word in words:
        if senses := wordnet.lemmas(word):
            names = [fold_case(name) for name in senses[0].synset().lemma_names()]
            most_frequent = max(names, key=lambda name: frequencies.get(name, 0))
            if frequencies.get(most_frequent, 0) > frequencies.get(word, 0):
                table[word] = most_frequent
    return table
