import pytest
import wordfreq
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from foreword.languages import german
from foreword.languages.codes import LANGUAGES
from foreword.languages.dictionary import has_dictionary
from foreword.languages.vocabulary import build_entries
from foreword.languages.word_lists import get_offensive_filter


def test_every_wordfreq_language_with_spaces_is_supported():
    assert set(wordfreq.available_languages()) - set(LANGUAGES) == {"ja", "zh"}


def test_has_dictionary_agrees_with_simplemma():
    assert set(filter(has_dictionary, LANGUAGES)) == SUPPORTED_LANGUAGES & set(LANGUAGES) | {"fil", "sh"}


@pytest.mark.parametrize(
    ("listed_word", "dictionary_forms", "expected"),
    [
        ("strasse", "Straße Strasse", "straße"),
        ("weiss", "weiß weiss", "weiß"),
        ("dass", "daß dass", "dass"),
        ("gefasst", "gefaßt gefasst", "gefasst"),
        ("aussehen", "außehen aussehen", "aussehen"),
        ("reissverschluss", "Reißverschluß Reißverschluss", "reißverschluss"),
        ("masse", "Masse Maße", "maße masse"),
        ("goethestrasse", "", "goethestraße"),
        ("fusselrolle", "", "fusselrolle"),
    ],
)
def test_german_words_get_modern_spellings(listed_word, dictionary_forms, expected):
    assert german.get_modern_spellings(listed_word, dictionary_forms.split()) == expected.split()


def test_typos_and_fragments_are_dropped_and_other_unlisted_words_kept():
    frequencies = {"l": 2e-2, "très": 1e-3, "être": 1e-3, "vraiment": 5e-4, "etre": 1e-5, "vraimment": 1e-7}
    frequencies |= {"ouiiii": 1e-7, "fucking": 1e-7, "wiki": 1e-7}
    dictionary = {word: {word: word} for word in ("être", "vraiment")}
    assert [entry.word for entry in build_entries("fr", frequencies, dictionary)] == [
        "très",
        "être",
        "vraiment",
        "wiki",
    ]


def test_word_is_blocked_only_in_its_own_language():
    assert [code for code in ("de", "en", "sv") if get_offensive_filter(code)("dick")] == ["en"]
    assert [code for code in ("de", "en", "sv") if get_offensive_filter(code)("arschloch")] == ["de"]
    assert not get_offensive_filter("pt")("cerveja")
