from pathlib import Path

import pytest

from editor_session import Session
from foreword import Predictor
from foreword.text.markup import Syntax
from foreword.text.positions import Position
from trained_models import run_cli_ok

pytestmark = pytest.mark.neural

FACTUAL_PROMPT = "The largest planet in the solar system is "


@pytest.fixture
def predictor(real_model):
    with Predictor(learn=False, neural=True, blocked_words=["pepper"]) as opened:
        yield opened


def get_suggestions(predictor, text, **options):
    return [suggestion.text for suggestion in predictor.suggest(text, **options)]


def test_model_predicts_a_fact_that_ngrams_miss(real_model):
    assert "Jupiter" not in run_cli_ok("predict", FACTUAL_PROMPT).split()
    assert run_cli_ok("predict", "--neural", FACTUAL_PROMPT).split()[0] == "Jupiter"


def test_mixed_case_name_keeps_the_capitals_of_the_document(predictor):
    for text, expected in {
        "I work at SalesForce now. Before I came to Sal": "SalesForce",
        "We use PostHog for analytics. The team likes PostHog a lot. Yesterday we sent the events to po": "PostHog",
        "The parser is in WebAssembly. We asked about web": "WebAssembly",
        "The tool is called fastMRI. We trained it on fastm": "fastMRI",
        "We met Ann Mcdonald today. She eats at Mcd": "Mcdonald",
        "The NetWork class is new. It connects to the net": "network",
    }.items():
        assert [word for word in get_suggestions(predictor, text) if word.lower() == expected.lower()] == [expected]


def test_server_uses_the_model_only_while_enabled(real_model, wait_until):
    with Session({"learn": False}) as session:
        buffer = session.open_buffer(text=FACTUAL_PROMPT)
        assert "Jupiter" not in buffer.get_labels()
        session.update_settings(learn=False, neural=True)
        wait_until(lambda: buffer.get_labels()[0] == "Jupiter")
        session.update_settings(learn=False)
        assert "Jupiter" not in buffer.get_labels()
    assert session.messages == []


def test_casing_filter_and_markup_rules_apply_to_neural_suggestions(predictor):
    assert get_suggestions(predictor, "She doesn’t know, and he doe")[0] == "doesn’t"
    assert get_suggestions(predictor, "We deploy Zyphorax daily. Restart Zy")[0] == "Zyphorax"
    assert get_suggestions(predictor, "THIS IS VERY IMPORT")[0] == "IMPORTANT"
    assert not {"PRESIDENT", "PROBLEM"} & set(get_suggestions(predictor, "Please review my PR"))
    assert get_suggestions(predictor, "It is a well-")[0] == "known"
    assert "pepper" not in get_suggestions(predictor, "Season the soup with salt and ")
    assert not any(word.startswith("fuck") for word in get_suggestions(predictor, "What the fu"))
    assert get_suggestions(predictor, "```\nimport ", syntax=Syntax.MARKDOWN) == []


def test_case_depends_on_word_sense(predictor):
    assert "Mercury" in get_suggestions(predictor, "The planet nearest to the sun is ")
    assert "mercury" in get_suggestions(predictor, "Old thermometers were filled with ")


def test_only_names_get_a_capital_after_an_abbreviation(predictor):
    assert not {"The", "It", "This", "We"} & set(get_suggestions(predictor, "It was first shown by Kneser et al. "))
    assert get_suggestions(predictor, "Sherlock Holmes turned to his old friend Dr. ")[0] == "Watson"


def test_repeated_name_is_completed_in_full(predictor):
    draft = predictor.open(
        "The Valley Water Appeals Panel sat.\nThe Valley Water Appeals Panel rose.\nAsk the Valley Wa"
    )
    assert draft.ghost(draft.end).text == "Water Appeals Panel"


def test_words_with_the_same_first_token_are_distinguished(predictor):
    best = predictor.suggest("Romeo and Juliet is a play by William Sh")[0]
    assert best.text == "Shakespeare"
    assert best.probability > 0.95  # the n-grams would give Shakespeare's a probability of 0.1


def test_out_of_vocabulary_words_are_generated(predictor):
    assert get_suggestions(predictor, "The front end is in Svelte, and the app is built with SvelteK")[0] == "SvelteKit"
    assert get_suggestions(predictor, "After the stent, she was given aspirin and clopid")[0] == "clopidogrel"
    assert get_suggestions(predictor, "She lives in São P")[0] == "Paulo"
    assert "IPv6" in get_suggestions(predictor, "We have run out of IPv4 addresses, so we are moving to IP")


def test_generated_words_are_filtered_by_block_list_and_spelling(real_model):
    with Predictor(learn=False, neural=True, blocked_words=["IPv6", "clopidogrel"]) as predictor:
        assert "clopidogrel" not in get_suggestions(predictor, "After the stent, she was given aspirin and clopid")
        assert "IPv6" not in get_suggestions(predictor, "We have run out of IPv4 addresses, so we are moving to IP")
        assert get_suggestions(predictor, "It was definat")[0] == "definitely"


def test_prompt_includes_the_file_name(predictor):
    draft = predictor.open("How to bake c", path="/notes/baking-croissants.txt")
    assert draft.suggest(draft.end)[0].text == "croissants"
    assert get_suggestions(predictor, "How to bake c")[0] != "croissants"


def test_prompt_includes_the_commit_diff_without_secrets(predictor):
    def get_probability(changed_line):
        diff = f"\n# ------------------------ >8 ------------------------\n+++ b/fruit.txt\n+{changed_line}\n"
        suggestions = predictor.open("Add the zor" + diff, "commit").suggest(Position(0, 11))
        return sum(each.probability for each in suggestions if each.text == "zorbalix")

    assert get_probability("password = zorbalix") < 0.5 < get_probability("fruit = zorbalix")


def test_phrase_spans_commas_and_stops_at_a_possible_sentence_end(predictor):
    draft = predictor.open("The seven days of the week are Monday, Tuesday, We")
    assert draft.ghost(draft.end).text.startswith("Wednesday, Thursday")
    draft = predictor.open("Every action has an equal an")
    assert draft.ghost(draft.end).text == "and opposite reaction"


@pytest.mark.parametrize("lead_length", [0, 10_400])
def test_cache_rollback_after_an_edit_matches_a_new_predictor(predictor, lead_length):
    """With a large `lead_length`, the edit also moves the start of the prompt."""
    text = (Path(__file__).parents[2] / "LICENSE").read_text().replace("\n", " ") * 12
    text = (
        text[:lead_length]
        + "\nThe cook put the bread in the oven, went out to the garden for a long while, and picked some "
    )
    edited = predictor.open(text)
    edited.ghost(edited.end)
    edited.edit(Position(1, 4), Position(1, 8), "old baker, who was tired,")
    edited.ghost(Position(1, 14))
    edited.edit(edited.end, edited.end, "fresh ")
    rolled_back = {each.text: each.probability for each in edited.suggest(edited.end)}

    with Predictor(learn=False, neural=True) as fresh:
        draft = fresh.open(edited.text)
        expected = {each.text: each.probability for each in draft.suggest(draft.end)}
    assert rolled_back == pytest.approx(expected, abs=0.01)
