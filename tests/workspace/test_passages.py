"""Completion of passages that are repeated in the document or its workspace."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.learning.extraction import NgramExtractor
from foreword.store.personal import PASSAGE
from foreword.text.markup import PLAIN, detect_document_markup
from foreword.text.passages import PassageMatch, find_continuations, find_passage_matches

CLOSING = "Kind regards,\nThe Platform Team\nFernhill Systems, 14 Mill Lane, Leeds LS1 4AB"
CLOSING_SUFFIX = CLOSING.removeprefix("Kind reg")


def generate_mails(closing, count=3):
    bodies = ["The invoice is attached.", "We ship on Monday.", "Thanks for the reply."]
    return {f"{index}.md": f"{body}\n\n{closing}\n" for index, body in enumerate(bodies[:count])}


def test_passage_in_several_files_is_completed_in_full(project):
    assert project.write_files(generate_mails(CLOSING)).get_ghost_text("See you.\n\nKind reg") == CLOSING_SUFFIX


def test_passage_is_resumed_on_a_later_line(project):
    assert (
        project.write_files(generate_mails(CLOSING))
        .get_ghost_text("Bye.\n\nKind regards,\nThe Platform Team\nFernhill Sy")
        .endswith("4AB")
    )


def test_passage_repeated_within_one_other_file_is_not_offered(project):
    assert "Platform" not in project.write_files({"a.md": f"{CLOSING}\n\n" * 5}).get_ghost_text("See you.\n\nKind reg")


def test_passage_must_occur_twice_in_the_document(project):
    assert (
        project.get_ghost_text("\n".join([*generate_mails(CLOSING, 2).values(), "See you.\n\nKind reg"]))
        == CLOSING_SUFFIX
    )
    assert "Platform" not in project.get_ghost_text(
        "\n".join([*generate_mails(CLOSING, 1).values(), "See you.\n\nKind reg"])
    )


SENTENCE = "This option is ignored unless the harbour daemon runs as root."


def test_sentence_repeated_in_the_document_is_completed_in_full(project):
    text = f"Use a. {SENTENCE}\n\nUse b. {SENTENCE}\n\nUse c. This option is ign"
    assert project.get_ghost_text(text) == SENTENCE.removeprefix("This option is ign")


@pytest.mark.parametrize("start", ["| {} | On. This", "{}\tOn. This", "- The {}"])
def test_rows_and_parallel_lines_are_not_passages(project, start):
    first, second, third = map(start.format, ("red", "green", "blue"))
    suffix = SENTENCE.removeprefix("This")
    assert "root" not in project.get_ghost_text(
        f"{first}{suffix}\n{second}{suffix}\n{third} option is ignored unless th"
    )


@pytest.mark.parametrize("line", ["Wifi password: vrundelkap", "x7Kq9mW2pL4zvrundelkap"])
def test_passage_stops_before_a_secret_line(project, line):
    repeated = generate_mails(f"{CLOSING}\n{line}\nGoodbye")
    assert project.get_ghost_text("\n".join([*repeated.values(), "See you.\n\nKind reg"])) == CLOSING_SUFFIX
    assert project.write_files(repeated).get_ghost_text("See you.\n\nKind reg") == CLOSING_SUFFIX


def test_passage_does_not_duplicate_text_after_the_cursor(project):
    project.write_files(generate_mails(CLOSING))
    assert "Platform" not in project.get_ghost_text("See you.\n\nKind reg▮ to all")
    assert "Platform" not in project.get_ghost_text("See you.\n\nKind reg▮\nThe Platform Team\n")


def test_passage_in_a_comment_stops_at_the_line_end(project):
    code = f"# {SENTENCE}\nstart(daemon)\n\n" * 2 + "# This option is ign"
    assert (
        project.get_ghost_text(code, "a.py", detect_document_markup("python", "a.py"))
        == "ored" + SENTENCE.partition("ored")[2]
    )


def test_removed_and_added_diff_lines_are_not_a_passage(project):
    diff = f"\n\n# ---- >8 ----\n-Old. {SENTENCE}\n+New. {SENTENCE}\n"
    assert "root" not in project.get_ghost_text(f"Fix it\n\nThis option is ign▮{diff}", ".git/COMMIT_EDITMSG", "commit")


def test_learned_ngrams_do_not_cross_signature_lines():
    forms = NgramExtractor(f"See you.\n\n{CLOSING}\n", PLAIN).extract_all().to_forms()
    ngrams = {ngram for ngram in forms if ngram[0] != PASSAGE}
    assert ("the", "platform", "team") in ngrams
    assert not any(ngram[-1] in ("the", "fernhill") for ngram in ngrams if len(ngram) > 1)


def test_completion_list_has_no_multiline_items(project):
    assert not any(
        "\n" in item for item in project.write_files(generate_mails(CLOSING)).get_completions("See you.\n\nKind reg")
    )


def test_longer_continuation_has_lower_probability():
    texts = ["send it to Ann today.\n"] * 2 + ["send it to Anna.\n", "keep it.\n"]
    shorter, longer = find_continuations(PassageMatch(text, 40) for text in texts)
    assert (shorter.text, longer.text) == ("send it to", "send it to Ann today.")
    assert 3 / 4 > shorter.probability > longer.probability


@given(st.lists(st.lists(st.sampled_from(["a", "ab", " ", " ", ".", "\n", "-"]), max_size=9).map("".join), max_size=5))
def test_continuation_is_whole_words_shared_by_two_texts(endings):
    matches = [match for ending in endings for match in find_passage_matches(f"so to {ending}", "so to ")]
    for text, probability, _ in find_continuations(matches):
        assert 0 < probability < 1
        assert sum(ending.startswith(text) and not ending[len(text) :][:1].isalnum() for ending in endings) >= 2


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (" (See below.)", "red unless the harbour daemon runs as root."),
        (" runs as a service.", "red unless the harbour daemon"),
    ],
)
def test_passage_is_offered_mid_line(project, after, expected):
    assert project.write_files(generate_mails(SENTENCE)).get_ghost_text(f"This option is igno▮{after}") == expected


@pytest.mark.parametrize("typed", ["With ", "With k", "With kin", "With kind", "With kind re"])
def test_passage_is_offered_for_any_prefix_of_the_first_request(project, typed):
    closing = "With kind regards from all of us,\nDr. Ada Brackenridge"
    text = f"{closing}\n\nThat is one.\n\n{closing}\n\nThat is two.\n\n{typed}"
    assert project.update_config(trailing_space=True).get_ghost_text(text) == closing.removeprefix(typed)


def test_non_breaking_space_separates_sentences():
    passages = NgramExtractor("It rains.\xa0We stay.", PLAIN).extract_all().passages
    assert [passage[1:] for passage in passages] == [("It rains.",), ("We stay.",), ("It rains.", "\xa0We stay.")]
