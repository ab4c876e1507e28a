import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword import Predictor
from marked_text import MarkedDraft

SPANISH = "Ayer leímos el informe y nos gustaría hablar con usted sobre algunos puntos esta semana.\n"


def list_texts(predictor, text):
    return [suggestion.text for suggestion in predictor.suggest(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is on teh", "the"),
        ("Call me on Thersday", "Thursday"),
        ("It was a good oppertunaty", "opportunity"),
        ("She studies fisics", "physics"),
        ("Please open the windiw", "window"),
        ("That was embarasing", "embarrassing"),
        ("Nesesary", "Necessary"),
        ("IT IS NOT NESESARY", "NECESSARY"),
        ("The walls had a heiroglyph", "hieroglyph"),
        ("Thorvaldsen called. I asked Thorvladsen", "Thorvaldsen"),
    ],
)
def test_correction_is_the_first_item(predictor, text, expected):
    assert list_texts(predictor, text)[0] == expected


@pytest.mark.parametrize(("typed", "expected"), [("acomod", "accommodation"), ("enviorn", "environment")])
def test_misspelled_prefix_is_completed(predictor, typed, expected):
    assert expected in list_texts(predictor, f"We talked about the {typed}")


def test_context_selects_the_correction(predictor):
    assert list_texts(predictor, "I would like a peice")[0] == "piece"
    assert list_texts(predictor, "We sold it at a higher peice")[0] == "price"


def test_correct_prefix_of_a_rare_word_stays_first(predictor):
    assert list_texts(predictor, "We measured the diffract")[0].startswith("diffract")


def test_correction_replaces_only_its_word_in_the_middle_of_a_line(predictor):
    draft = MarkedDraft(predictor, "It is not nesesary▮ to ask.")
    assert draft.list_completed_texts()[0] == "It is not necessary to ask."
    assert draft.get_ghost_text() == ""


@pytest.mark.parametrize("text", ["Thanks for the infom▮", "That is a diffr▮"])
def test_ghost_text_does_not_extend_a_typo(predictor, text):
    assert MarkedDraft(predictor, text).get_ghost_text() == ""


def test_blocked_and_offensive_words_are_no_corrections():
    with Predictor(learn=False, blocked_words=["necessary"]) as predictor:
        assert "necessary" not in list_texts(predictor, "It is not nesesary")
        assert "bullshit" not in list_texts(predictor, "That is bulshit")


def test_listed_word_is_a_correction_in_its_own_case():
    with Predictor(learn=False, words=["McQuorblex"]) as predictor:
        assert list_texts(predictor, "Ask Mcquorbelx")[0] == "McQuorblex"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Es un gran exito", "éxito"), ("Gracias por la informaciòn", "información"), ("Es muy nesesario", "necesario")],
)
def test_another_language_is_corrected(text, expected):
    with Predictor(learn=False) as predictor:
        assert list_texts(predictor, SPANISH + text)[0] == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("aeiclnrstéя'", min_size=1, max_size=45))
def test_any_letters_give_distinct_items_in_order_of_probability(predictor, typed):
    suggestions = predictor.suggest(f"It is {typed}")
    probabilities = [suggestion.probability for suggestion in suggestions]
    assert probabilities == sorted(probabilities, reverse=True)
    assert all(0 < probability <= 1 for probability in probabilities)
    assert len({suggestion.text for suggestion in suggestions}) == len(suggestions)
