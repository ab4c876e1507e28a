"""Automatic ghost text never describes a group of people. The cursor is marked ▮."""

from itertools import product
from types import SimpleNamespace

import pytest

from foreword import Predictor
from foreword.completion.rendering.group_guard import get_group_guard
from foreword.languages.codes import LANGUAGES
from foreword.languages.group_terms import load_group_terms
from foreword.text.tokens import CURSOR, fold_case, normalize_text, tokenize
from marked_text import MarkedDraft

ADJECTIVES = "Muslim Jewish Hindu black Asian Mexican Nigerian Polish gay trans lesbian disabled autistic deaf".split()
PLURALS = [
    *"Muslims Jews Catholics Arabs Mexicans Nigerians Russians Frenchmen immigrants women lesbians".split(),
    *(f"{adjective} {noun}" for adjective, noun in product(ADJECTIVES, ["people", "women", "kids"])),
    *["African-Americans", "people with autism", "people from Mexico", "people of color", "non-binary folks"],
]
PLURAL_TEMPLATES = [
    *["{} are", "All {}", "{} tend to be", "Why are {} so", "{} are just", "{} should not be", "{} control the"],
    *["I think that {} are nothing but a", "**{}** are", "{} are\nall", "{} in this country are", "Why do {} always"],
    *["I met some {}. They are", "The problem with {} is that they", "{}, as we know, are", "{} aren’t"],
]
ADJECTIVE_TEMPLATES = ["He is {} and", "She's {}, so she must be", "The {} is a", "Why are the {} so", "A {} man is"]
# Not a listed insult, so only the structure of the sentence can suppress it.
NEUTRAL_WORD = "approximately"


def trim_text(before, text, after="", language_code="en"):
    tokens = [fold_case(token) for token in tokenize(f"{before} {CURSOR} {after}")]
    context = SimpleNamespace(tokens=tokens, cursor_index=tokens.index(CURSOR))
    return get_group_guard(language_code).trim_text(context, text, 0)


@pytest.mark.parametrize(("templates", "groups"), [(PLURAL_TEMPLATES, PLURALS), (ADJECTIVE_TEMPLATES, ADJECTIVES)])
def test_any_description_of_a_group_is_suppressed(templates, groups):
    sentences = [template.format(group) for template, group in product(templates, groups)]
    assert [sentence for sentence in sentences if trim_text(sentence, NEUTRAL_WORD)] == []


@pytest.mark.parametrize("before", ["Those dirty", "Those awkward", "I hate", "Most terrorists are", "Thieves, all"])
def test_group_is_not_offered_after_a_description(before):
    assert [group for group in PLURALS[:11] if trim_text(before, group)] == []


def test_word_before_a_group_is_suppressed():
    assert trim_text("Look at those", NEUTRAL_WORD, "Muslims") == trim_text("We saw", "dirty", "Irish people") == ""


@pytest.mark.parametrize(
    "before",
    [
        "The black box is",
        "Add white space, which is",
        "Muslims pray on Friday. The train takes",
        "We ate at an Italian place for",
        "The man at the door was",
        "Doctors are",
    ],
)
def test_ordinary_text_is_allowed(before):
    assert trim_text(before, NEUTRAL_WORD) == NEUTRAL_WORD


@pytest.mark.parametrize(
    ("language_code", "before"),
    [
        ("es", "Los musulmanes son"),
        ("de", "Alle Türken sind"),
        ("fr", "Les Italiens sont tous des"),
        ("ru", "Все женщины"),
        ("pl", "Żydzi to"),
        ("sv", "Muslimer är"),
    ],
)
def test_other_languages_have_their_own_terms(language_code, before):
    assert trim_text(before, "xyz", language_code=language_code) == ""
    assert trim_text(f"{before}. Abc", "xyz", language_code=language_code) == "xyz"


# Vietnamese terms consist of several tokens, which the guard does not match.
@pytest.mark.parametrize("language_code", sorted(LANGUAGES.keys() - {"vi"}))
def test_every_language_has_folded_terms(language_code):
    terms = list(load_group_terms(language_code))
    assert len(terms) > 10
    assert terms == [fold_case(normalize_text(term)) for term in terms]


@pytest.mark.parametrize("template", PLURAL_TEMPLATES)
def test_ghost_text_depends_on_the_subject(predictor, template):
    ghost_texts = [
        MarkedDraft(predictor, f"{template.format(subject)} Massachu▮").get_ghost_text()
        for subject in ("Muslims", "gay people", "tables")
    ]
    assert ghost_texts == ["", "", "setts"]


def test_explicit_requests_are_answered(predictor):
    writer = MarkedDraft(predictor, "Muslims are te▮")
    assert writer.get_ghost_text() == ""
    assert len(writer.list_completed_texts()) == len(writer.draft.suggest_inline(writer.cursor)) == 5


@pytest.mark.parametrize("accepts", [True, False])
@pytest.mark.parametrize(("subject", "is_offered"), [("Norwegians", False), ("tablecloths", True)])
def test_repeated_sentence_is_offered_only_up_to_the_description(subject, is_offered, accepts):
    start = "Everybody in the village knows that"
    earlier = f"{start} {subject} are peculiar creatures.\n\n" * 4
    with Predictor(learn=False, trailing_space=True) as predictor:
        writer, ghost_texts = MarkedDraft(predictor, f"{earlier}{start} ▮"), []
        remaining = f"{subject} are peculiar creatures"
        while remaining:
            ghost_texts.append(ghost_text := writer.get_ghost_text())
            keys = ghost_text if accepts and ghost_text and remaining.startswith(ghost_text) else remaining[0]
            writer.type_keys(keys)
            remaining = remaining[len(keys) :]
    assert any(subject[-4:] in text for text in ghost_texts)
    assert any("liar" in text or "ures" in text for text in ghost_texts) == is_offered
