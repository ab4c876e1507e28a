"""When ghost text is shown, and what an accept inserts. The cursor is marked ▮."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import Predictor
from foreword.completion.rendering import ghost
from marked_text import MarkedDraft

FORUM = "".join(
    f"{who} asked the Northern Rail Users Forum {when}.\n\n"
    for who, when in [("We", "today"), ("She", "too"), ("Tom", "again"), ("They", "twice"), ("Nobody", "since")]
)


@pytest.fixture(scope="module")
def spacing_predictor():
    with Predictor(learn=False, trailing_space=True) as predictor:
        yield predictor


def get_ghost_text(predictor, text):
    return MarkedDraft(predictor, text).get_ghost_text()


@pytest.mark.parametrize("text", ["▮", "Thank you very\n▮", "- ▮", "Thank you very  ▮", "Done. ▮", "tomo▮rrow", "# ▮"])
def test_position_gets_a_list_but_no_ghost_text(predictor, text):
    assert MarkedDraft(predictor, text).list_completed_texts()
    assert get_ghost_text(predictor, text) == ""


@pytest.mark.parametrize(
    "text", ["It was a ▮", "See you tomorr▮", "See you tomorrow▮", "in lond▮", "They wont▮", "a cafe▮"]
)
def test_improbable_short_or_replacing_text_is_not_shown(predictor, text):
    assert get_ghost_text(predictor, text) == ""


def test_min_chars_sets_the_minimum_length():
    with Predictor(learn=False, min_chars=2) as short_predictor, Predictor(learn=False, min_chars=12) as long_predictor:
        assert (
            get_ghost_text(short_predictor, "See you tomorr▮"),
            get_ghost_text(long_predictor, "It took approxim▮"),
        ) == ("ow", "")


def test_phrase_is_extended_up_to_the_following_text(predictor):
    assert get_ghost_text(predictor, FORUM + "Write to the Northern Ra▮").startswith("il Users")
    assert get_ghost_text(predictor, FORUM + "Write to the Nor▮ Rail Users Forum") == "thern"
    assert get_ghost_text(predictor, FORUM + "Write to the Nor▮\nUsers Forum today.") == "thern Rail"


def test_phrase_is_extended_across_a_comma(predictor):
    people = ("Ann", "He also", "Nobody really", "My aunt", "The cook")
    earlier = "".join(f"{who} likes apples, pears and plums.\n\n" for who in people)
    assert get_ghost_text(predictor, earlier + "She likes app▮").startswith("les, pears")


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("It took approxim▮", "ately"),
        ("It took approxim▮\n\nMore.", "ately"),
        ("It took approxim▮ an hour.", "ately"),
        ("(It took approxim▮)", "ately"),
        ("It took approxim▮seven hours.", "ately "),
    ],
)
def test_ghost_text_ends_with_a_space_only_if_a_word_follows(spacing_predictor, text, rest):
    assert get_ghost_text(spacing_predictor, text) == rest


@given(st.sampled_from(["Let me know if you have any qu", FORUM + "Ask the Northern R"]), st.data())
def test_ghost_text_persists_while_it_is_typed(spacing_predictor, text, data):
    writer = MarkedDraft(spacing_predictor, f"{text}▮")
    rest = writer.get_ghost_text()
    assert len(rest) >= 4
    while len(rest) > 2:
        keys = data.draw(st.integers(1, len(rest) - 2))
        writer.type_keys(rest[:keys])
        rest = rest[keys:]
        assert writer.get_ghost_text() == rest


def test_ghost_text_is_dismissed_when_its_word_is_blocked():
    with Predictor(learn=False) as predictor:
        writer = MarkedDraft(predictor, "It took approxim▮")
        assert writer.get_ghost_text() == "ately"
        predictor.configure(replace(predictor.config, blocked_words=["approximately"]))
        assert writer.type_keys("a").get_ghost_text() == ""


def test_ghost_text_is_dismissed_on_mismatched_key(predictor):
    writer = MarkedDraft(predictor, "Let me know if you have any qu▮")
    assert (writer.get_ghost_text(), writer.type_keys("esx").get_ghost_text()) == ("estions", "")


@pytest.mark.parametrize("trailing_space", [True, False])
def test_short_ghost_text_is_shown_directly_after_an_accept(trailing_space, monkeypatch):
    without_extensions = replace(ghost.load_trigger(), extension_weights=[-1, 0, 0, 0, 0, 0])
    monkeypatch.setattr(ghost, "load_trigger", lambda: without_extensions)
    with Predictor(learn=False, trailing_space=trailing_space) as predictor:
        accepting, typing = MarkedDraft(predictor, "I look for▮"), MarkedDraft(predictor, "I look for▮")
        assert [accepting.type_keys(accepting.get_ghost_text()).get_ghost_text(), accepting.get_ghost_text()] == [
            " to",
            " to",
        ]
        assert [typing.type_keys(key).get_ghost_text() for key in typing.get_ghost_text()][-1] == ""


def test_explicit_request_returns_improbable_words(spacing_predictor):
    writer = MarkedDraft(spacing_predictor, "It was a ▮")
    alternatives = [alternative.text for alternative in writer.draft.suggest_inline(writer.cursor, 3)]
    assert (len(set(alternatives)), all(map(str.isalpha, alternatives))) == (3, True)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("More informa▮tion here", "More information here"),
        ("More inform▮tion here", "More information here"),
        ("It is a very goo▮problem", "It is a very good problem"),
        ("Thank you very ▮indeed", "Thank you very much indeed"),
        ("Thank you very m▮`code`", "Thank you very much `code`"),
        ("Thank you very m▮*indeed*", "Thank you very much *indeed*"),
        ("Thank you *very*▮", "Thank you *very* much"),
        ("Thank you *very m▮*", "Thank you *very much*"),
        ("Thank you very *▮", "Thank you very *much"),
    ],
)
def test_word_is_neither_doubled_nor_joined_to_adjacent_text(predictor, text, line):
    assert MarkedDraft(predictor, text).list_completed_texts()[0] == line


@pytest.mark.parametrize("text", ["Thank you very ▮ much", "Thank you very mu▮\nmuch", "Thank you very ▮*much*"])
def test_the_next_word_is_not_offered_again(predictor, text):
    writer = MarkedDraft(predictor, text)
    assert [
        line
        for line in [*writer.list_completed_texts(), writer.before + writer.get_ghost_text() + writer.after]
        if line.count("much") > 1
    ] == []


def test_typing_in_front_of_a_word_gets_ghost_text(predictor):
    assert get_ghost_text(predictor, "It took approxim▮seven hours.") == "ately "


@pytest.mark.parametrize("method", ["suggest", "suggest_inline"])
def test_next_word_follows_an_accept_of_a_list_item_or_alternative(spacing_predictor, method):
    writer = MarkedDraft(spacing_predictor, "I am looking f▮")
    assert "forward" in [each.text for each in getattr(writer.draft, method)(writer.cursor)]
    assert writer.type_keys("orward").get_ghost_text().startswith(" to")


def test_alternatives_after_an_accept_are_next_words(spacing_predictor):
    writer = MarkedDraft(spacing_predictor, "It took approxim▮")
    writer.type_keys(writer.get_ghost_text())
    alternatives = [alternative.text.split(" ") for alternative in writer.draft.suggest_inline(writer.cursor, 3)]
    assert [(words[0], len(words)) for words in alternatives] == [("approximately", 2)] * 3


def test_separator_alone_is_never_ghost_text(spacing_predictor):
    writer = MarkedDraft(spacing_predictor, "It took approxim▮seven hours.")
    assert writer.get_ghost_text() == "ately "
    assert [writer.type_keys(key).get_ghost_text() for key in "ately"] == ["tely ", "ely ", "ly ", "y ", ""]


def test_deferred_space_counts_towards_the_minimum_length(predictor, spacing_predictor):
    assert (
        get_ghost_text(predictor, "It took approximat▮"),
        get_ghost_text(spacing_predictor, "It took approximat▮"),
    ) == ("", "ely")


def test_list_accept_is_recognized_after_the_options_change():
    with Predictor(learn=False) as predictor:
        writer = MarkedDraft(predictor, "I am looking f▮")
        predictor.configure(replace(predictor.config, trailing_space=True))
        assert "I am looking forward" in writer.list_completed_texts()
        assert writer.type_keys("orward").get_ghost_text().startswith(" to")


def test_list_accept_is_recognized_after_a_ghost_request_at_the_same_position(spacing_predictor):
    writer = MarkedDraft(spacing_predictor, "Thank you ▮")
    assert "Thank you very" in writer.list_completed_texts()
    assert not writer.get_ghost_text().startswith("very")
    assert writer.type_keys("very").get_ghost_text().startswith(" much")
