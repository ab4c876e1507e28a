"""Suggestions inside a finished line, and next to names and quotations. The cursor is marked ▮."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import Predictor
from foreword.completion.overlap import trim_for_following_text
from marked_text import MarkedDraft
from trained_models import train_model

COMMITTEE = "".join(
    f"{subject} phoned the Coastal Path Repair Committee {adverb}.\n\n"
    for subject, adverb in zip("Ann Bo Cy Di Ed Flo".split(), "today again twice first last early".split(), strict=True)
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gus phoned the Coa▮ on Monday.", "stal Path Repair Committee"),
        ("Gus phoned the Coa▮, as he does.", "stal Path Repair Committee"),
        ("Gus phoned [the Coa▮](link.md) today.", "stal Path Repair Committee"),
        ("Gus phoned the Coa▮ Repair Committee on Monday.", "stal Path"),
        ("Gus phoned the Coa▮on Monday.", "stal Path Repair Committee "),
    ],
)
def test_phrase_continues_mid_line_up_to_the_following_text(predictor, text, expected):
    assert MarkedDraft(predictor, COMMITTEE + text).get_ghost_text() == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("", "stop the workers, and copy the state.\nThen upgrade."),
        ("\n\nMore.", "stop the workers, and copy the state.\nThen upgrade."),
        (" (See the guide.)", "stop the workers, and copy the state."),
        (". See the guide.", "stop the workers, and copy the state"),
        (" before noon.", "stop the workers, and copy the state"),
        (", and copy nothing.", "stop the workers"),
        (" copy the logs.", "stop the workers, and "),
        (" the day before.", "stop the workers, and copy the state"),
    ],
)
def test_passage_is_trimmed_for_the_following_text(after, expected):
    assert trim_for_following_text("stop the workers, and copy the state.\nThen upgrade.", after) == expected


@given(st.lists(st.sampled_from("one two three four five six seven".split()), min_size=2, unique=True), st.data())
def test_trimmed_passage_and_following_text_restore_the_passage(words, data):
    passage, index = " ".join(words), data.draw(st.integers(1, len(words) - 1))
    after = " " + " ".join(words[index:])
    assert trim_for_following_text(passage, after).rstrip() + after == passage


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They moved to L▮ Angeles in May.", "They moved to Los Angeles in May."),
        ("She grew up in H▮ Kong.", "She grew up in Hong Kong."),
        ("We flew to P▮ Rico.", "We flew to Puerto Rico."),
        ("He works in S▮\nArabia now.", "He works in Saudi\nArabia now."),
    ],
)
def test_next_word_selects_the_first_candidate(predictor, text, expected):
    assert MarkedDraft(predictor, text).list_completed_texts()[0] == expected


def test_next_word_selects_a_name_of_the_document(predictor):
    earlier = "Maribel Quandt sang. Marguerite Oyelaran spoke. We thanked Marguerite Oyelaran.\n\n"
    assert (
        MarkedDraft(predictor, earlier + "Ask Mar▮ Quandt.").list_completed_texts()[0].endswith("Ask Maribel Quandt.")
    )
    assert (
        MarkedDraft(predictor, earlier + "Ask Mar▮ Oyelaran.")
        .list_completed_texts()[0]
        .endswith("Ask Marguerite Oyelaran.")
    )


def test_next_word_rules_out_candidates_only_if_it_is_decisive(predictor):
    assert MarkedDraft(predictor, "They moved to L▮ Angeles.").list_completed_texts() == ["They moved to Los Angeles."]
    assert len(MarkedDraft(predictor, "They moved to L▮ in May.").list_completed_texts()) == 5
    assert (
        "They moved to London Angeles." in MarkedDraft(predictor, "They moved to Lon▮ Angeles.").list_completed_texts()
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We read Vestergaard's report. Then we called Vesterg▮", "Vestergaard"),
        ("We read McQuillard’s report and McQuillard’s notes. Ask McQuilla▮", "McQuillard"),
        ("We met Vestergaard today. It was Vestergaard'▮", "Vestergaard's"),
        ("We met McQuillard today. It was McQuillard’▮", "McQuillard’s"),
    ],
)
def test_name_and_possessive_are_known_from_each_other(predictor, text, expected):
    assert MarkedDraft(predictor, text).list_completed_texts()[0].split()[-1] == expected


def test_prefix_with_an_apostrophe_is_not_a_name(predictor):
    lines = MarkedDraft(predictor, "We met Dal'Zorba and Dal'Zorba again. Ask Da▮").list_completed_texts()
    assert [line.split()[-1] for line in lines if line.split()[-1].startswith("Dal")] == ["Dal'Zorba"]


@pytest.mark.parametrize("text", ['She said, "▮', "He asked, “▮”", "It read: ‘▮"])
def test_quoted_speech_starts_with_a_capital(predictor, text):
    writer = MarkedDraft(predictor, text)
    assert {line[len(writer.before)].isupper() for line in writer.list_completed_texts()} == {True}


@pytest.mark.parametrize("text", ['It is called the "▮', 'Write "yes", "▮', 'She said, "t▮'])
def test_other_quotations_keep_lower_case(predictor, text):
    assert any(line.rpartition('"')[2].islower() for line in MarkedDraft(predictor, text).list_completed_texts())


@pytest.mark.parametrize(
    ("syntax", "text", "expected"),
    [
        ("latex", "Thank you very~▮", "Thank you very~much"),
        ("typst", "Thank you very~▮", "Thank you very~much"),
        ("latex", "Thank you very mu▮~indeed", "Thank you very much~indeed"),
        ("markdown", "Thank you ~~very~~▮", "Thank you ~~very~~ much"),
    ],
)
def test_non_breaking_space_gets_no_second_space(predictor, syntax, text, expected):
    assert MarkedDraft(predictor, text, syntax).list_completed_texts()[0] == expected


def test_following_word_is_kept_with_a_custom_store(tmp_path):
    train_model(tmp_path, "Every harbour sells whelks\n" * 40 + "Every sailor buys maps\n" * 40)
    with Predictor([tmp_path / "model.db"], learn=False) as predictor:
        writer = MarkedDraft(predictor, "Every harbour sells wh▮maps")
        assert (writer.list_completed_texts()[0], writer.get_ghost_text()) == (
            "Every harbour sells whelks maps",
            "elks ",
        )
