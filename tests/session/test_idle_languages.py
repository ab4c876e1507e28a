"""The models of a language other than the primary one are freed when it is no longer used."""

import weakref

import pytest

from foreword import Predictor
from foreword.session import router

GERMAN = "Vielen Dank für Ihre Nachricht, die ich heute erhalten habe. Wir sehen uns dann am Donnerst"
FRENCH = "Je vous remercie pour votre message, que nous avons reçu hier. Nous sommes très heur"


@pytest.fixture
def predictor():
    with Predictor(["en", "de", "fr"], learn=False) as predictor:
        yield predictor


def open_language(predictor, text):
    """Return a draft that has been served, and a weak reference to its language's models."""
    draft = predictor.open(text)
    draft.suggest(draft.end)
    return draft, weakref.ref(draft.prepare_scorer(draft.end).pipeline.models)


def test_language_in_recent_use_stays_open(predictor):
    _, models = open_language(predictor, GERMAN)
    predictor.suggest("Thank you very much for the ")
    predictor.unload_idle_languages()
    assert models().bundle.language == "de"


def test_idle_language_is_freed_and_reopens_for_its_draft(predictor, monkeypatch):
    draft, models = open_language(predictor, GERMAN)
    expected = draft.suggest(draft.end)
    monkeypatch.setattr(router, "IDLE_TIMEOUT_SECONDS", 0)
    predictor.unload_idle_languages()
    assert models() is None
    assert draft.suggest(draft.end) == expected
    assert expected[0].text == "Donnerstag"


def test_least_recently_used_language_is_freed_over_the_limit(predictor, monkeypatch):
    monkeypatch.setattr(router, "MAX_OPEN_LANGUAGE_COUNT", 1)
    (_, german), (_, french) = open_language(predictor, GERMAN), open_language(predictor, FRENCH)
    assert (german(), french().bundle.language) == (None, "fr")
