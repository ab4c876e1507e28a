"""The block lists, abbreviations and stop words of the languages other than English."""

import ast
import json
import re
from collections import defaultdict
from itertools import chain
from pathlib import Path

from foreword.languages.codes import ENGLISH, resolve_language_code
from foreword.text.tokens import fold_case, is_word, normalize_text

# Removed from the block lists: they have an inoffensive sense, or are needed to write about health, law or news.
_ALLOWED_WORDS = {
    "ar": "اغتصاب فرج مص قضيب شهوة جماع ثدي شاذ لعق لحس تمص",
    "cs": "bordel žrát píchat",
    "da": "anus",
    "de": "nackt penis orgasmus nippel pinkeln vögeln mufti rosette möpse kimme bonze popel",
    "es": "sexo asesinato drogas infierno idiota concha maldito nazi racista martillo orina prostituta heroína semen "
    "trio esperma travesti pezón vulva sádico",
    "fa": "کس تجاوز منی سوپر لخت برهنه شهوت ارگاسم حشر لش",
    "fi": "pistää jätkä hitto panna muna reikä tavara piru naida narttu pano paljaalla pallit",
    "fr": "gueule baiser folle chatte bourré bourrée péter meuf jouir pipi pédale bander gerbe clitoris",
    "hu": "barom marha franc pofa barmok",
    "it": "regina palle pesce spagnola tirare battere cadavere porco scopare sega pompa balle mona montare vacca "
    "sbattere anale monta mannaggia pipì pisello fava cagna finocchio",
    "ko": "미친 고자 강간 자위 유모 노모 야사 애자 망가 자지 호로 에로 하드코어",
    "nb": "forbanna forbannet fan sinnsykt satan skitt",
    "nl": "schatje beurt gat del pot naakt pijpen nicht hol paal zuigen anita spuiten naaien poot balen muts eikel "
    "bekken flikken palen aftrekken rukken griet matje standje belazeren watje",
    "pl": "jajko",
    "pt": "comer inferno saco cerveja pau pinto aranha aborto mama burro gozar amador pênis cocaína lésbica heroína "
    "camisinha chupar torneira consolo ânus veado ariano bissexual frango",
    "ru": "секс хрен голый фига",
    "sv": "hård tusan satan sås stake",
    "tr": "am çingene çingeneler",
}
_ABBREVIATION = re.compile(r"([^\W\d_]{2,})\.")


def write_word_lists(sources: Path, path: Path) -> None:
    offensive = {
        code: {fold_case(normalize_text(word)) for word in json.loads(file.read_bytes())}
        - set(_ALLOWED_WORDS.get(code, "").split())
        for file in (sources / "naughty-words/package").glob("*.json")
        if (code := resolve_language_code(file.stem))
    }
    abbreviations = {
        code: {match[1] for word in words if (match := _ABBREVIATION.fullmatch(word))}
        for code, words in _extract_spacy_words(sources, "tokenizer_exceptions.py").items()
    }
    stop_words = _extract_spacy_words(sources, "stop_words.py")
    lists = {
        "offensive": _serialize_lists(offensive),
        "abbreviations": _serialize_lists(abbreviations),
        "stop_words": _serialize_lists(stop_words),
    }
    path.write_text(json.dumps(lists, ensure_ascii=False, indent=1) + "\n", "utf-8")


def _extract_spacy_words(sources: Path, module_name: str) -> dict[str, set[str]]:
    """Return the words in the string literals of each language's module. Importing it would require all of spaCy."""
    words: defaultdict[str, set[str]] = defaultdict(set)
    for module in (sources / "spacy").glob(f"spacy/lang/*/{module_name}"):
        if code := resolve_language_code(module.parent.name):
            statements = [
                statement for statement in ast.parse(module.read_bytes()).body if not isinstance(statement, ast.Expr)
            ]
            for node in chain.from_iterable(map(ast.walk, statements)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    words[code].update(fold_case(normalize_text(node.value)).split())
    return words


def _serialize_lists(lists: dict[str, set[str]]) -> dict[str, str]:
    texts = {
        code: " ".join(sorted(word for word in words if is_word(word.removesuffix("'"))))
        for code, words in sorted(lists.items())
        if code != ENGLISH
    }
    return {code: text for code, text in texts.items() if text}
