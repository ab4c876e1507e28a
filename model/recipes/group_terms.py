"""Extracts the names of nationalities, peoples and religions."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from foreword.languages.codes import ENGLISH, LANGUAGES
from foreword.text.tokens import fold_case, is_word, normalize_text
from recipes.wordnet import open_wordnet

_MEMBER_ROOTS = "inhabitant.n.01 native.n.01 national.n.01 religious_person.n.01 person_of_color.n.01 african.n.01 "
_MEMBER_ROOTS += "amerindian.n.01 white.n.01 jew.n.01 slav.n.01 gypsy.n.02"
_REGION_ROOTS = "country.n.02 continent.n.01"
_INSULT_ROOTS = "bad_person.n.01 unwelcome_person.n.01 simpleton.n.01"
_INVARIANT_PLURAL = re.compile(r"(?:ese|sh|ch|ss|x)$")
# In most languages, the name of one of these languages shares its stem with the name of its speakers.
_OTHER_LANGUAGE_CODES = "am az be bs et hr hy ja ka kk ku mn ne rom so sq sr th uz zh"
_CLDR_LOCALE_BY_CODE = {"sh": "hr"}
_FINAL_VOWELS = re.compile(r"(?<=.{5})(?:[aeiouyаеиоя]|ий)$")


def write_group_terms(sources: Path, path: Path) -> None:
    terms = {ENGLISH: _extract_english_terms(open_wordnet(sources))}
    terms |= {code: {"stems": _extract_language_names(sources, code)} for code in LANGUAGES if code != ENGLISH}
    texts = {code: {key: " ".join(sorted(words)) for key, words in lists.items()} for code, lists in terms.items()}
    path.write_text(json.dumps(texts, ensure_ascii=False, indent=1) + "\n", "utf-8")


def _extract_english_terms(wordnet: Any) -> dict[str, set[str]]:
    regions = _collect_hyponyms(wordnet, _REGION_ROOTS)
    members = _select_proper_names(wordnet, _collect_hyponyms(wordnet, _MEMBER_ROOTS, with_instances=False))
    region_adjectives = [
        synset
        for synset in wordnet.all_synsets("a")
        if any(target.synset() in regions for lemma in synset.lemmas() for target in lemma.pertainyms())
    ]
    insults = {
        name
        for synset in _collect_hyponyms(wordnet, _INSULT_ROOTS, with_instances=False)
        for name in synset.lemma_names()
        if name.isalpha() and name.islower() and wordnet.synsets(name)[0] == synset
    }
    return {
        "plurals": set(map(_pluralize_noun, members)) - members,
        "adjectives": members | _select_proper_names(wordnet, region_adjectives),
        "attributes": _select_proper_names(wordnet, regions),
        "insults": insults | set(map(_pluralize_noun, insults)),
    }


def _collect_hyponyms(wordnet: Any, root_names: str, *, with_instances: bool = True) -> set[Any]:
    roots = list(map(wordnet.synset, root_names.split()))
    synsets = {*roots, *(synset for root in roots for synset in root.closure(lambda each: each.hyponyms()))}
    return {instance for synset in synsets for instance in synset.instance_hyponyms()} if with_instances else synsets


def _select_proper_names(wordnet: Any, synsets: Iterable[Any]) -> set[str]:
    """Return the folded one-word names of `synsets`, except homographs of common words, such as Pole and Creek."""
    names = {name for synset in synsets for name in synset.lemma_names() if name.isalpha() and name.istitle()}
    return {
        name.lower()
        for name in names
        if len(name) > 3 and not any(lemma.name().islower() for lemma in wordnet.lemmas(name))
    }


def _pluralize_noun(noun: str) -> str:
    if _INVARIANT_PLURAL.search(noun):
        return noun
    if re.search(r"(?:sh|ch|s|wo)man$", noun):
        return f"{noun[:-2]}en"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def _extract_language_names(sources: Path, code: str) -> set[str]:
    """Return the stems of the one-word language names in the language `code`."""
    locale = _CLDR_LOCALE_BY_CODE.get(code, code)
    data = json.loads((sources / "cldr-localenames-full" / "package/main" / locale / "languages.json").read_bytes())
    names = data["main"][locale]["localeDisplayNames"]["languages"]
    folded = (fold_case(normalize_text(names.get(each, ""))) for each in [*LANGUAGES, *_OTHER_LANGUAGE_CODES.split()])
    return {_FINAL_VOWELS.sub("", name) for name in folded if is_word(name)}
