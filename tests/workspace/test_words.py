"""Word suggestions from the workspace index."""

from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.text.markup import PLAIN
from foreword.text.tokens import END, fold_case, is_word, tokenize
from foreword.workspace.file_content import parse_content
from foreword.workspace.index import WorkspaceIndex
from foreword.workspace.view import WorkspaceView

SECRET = "My safe opens with zebrafrog lantern.\n"


def is_secret_offered(project, text="My safe opens with "):
    draft, cursor = project.open_draft(text)
    return any("zebrafrog" in item.text for item in draft.suggest(cursor, 50))


def test_single_file_word_needs_two_letters_and_is_not_continued(project):
    project.write_files({"house.md": SECRET * 5})
    assert not is_secret_offered(project)
    assert not is_secret_offered(project, "My safe opens with z")
    assert not is_secret_offered(project, "My safe opens with zbera")
    assert project.get_completions("My safe opens with ze")[0] == "zebrafrog"
    assert project.get_ghost_text("My safe opens with zebra") == "frog"
    assert "lantern" not in project.get_completions("My safe opens with zebrafrog ")


def test_word_in_two_files_is_offered_without_a_prefix(project):
    assert is_secret_offered(
        project.write_files({"house.md": f"Lock up. {SECRET}", "flat.md": f"Remember this. {SECRET}"})
    )


@pytest.mark.parametrize("copy", [SECRET, SECRET.replace(" with ", "\r\nwith "), f"---\ntitle: Copy\n---\n{SECRET}"])
def test_copy_does_not_count_as_a_second_file(project, copy):
    assert not is_secret_offered(project.write_files({"house.md": SECRET, "backup/house.md": copy}))


def generate_prose(seed, word_count):
    choose = Random(seed).choices
    return " ".join("".join(choose("abcdefgh", k=5)) for _ in range(word_count)) + ".\n\n"


NOTE = f"{generate_prose(1, 150)}{SECRET}{generate_prose(2, 150)}"
VERSIONS = {
    "short": [f"{SECRET}Buy milk.", f"{SECRET}Ring the plumber."],
    "added to": [SECRET, f"Remember this. {SECRET}"],
    "rewritten at both ends": [generate_prose(seed, 40) + NOTE + generate_prose(-seed - 9, 40) for seed in (3, 4)],
    "grown fourfold": [NOTE, NOTE + generate_prose(3, 900)],
    "many": [f"# Draft {seed}\n\n{NOTE}{generate_prose(seed, 3 * seed)}" for seed in range(3, 30)],
}


@pytest.mark.parametrize("kind", VERSIONS)
def test_near_duplicates_count_as_one_file(project, kind):
    project.write_files({f"{number}.md": text for number, text in enumerate(VERSIONS[kind])})
    assert not is_secret_offered(project)
    assert not is_secret_offered(project, "My safe opens with z")
    assert "zebrafrog" not in project.get_ghost_text("My safe opens w")
    assert project.get_completions("My safe opens with ze")[0] == "zebrafrog"
    assert is_secret_offered(
        project.write_files(
            {"other.md": f"{generate_prose(99, 40)}{SECRET}{generate_prose(98, 9)}", "0.md": f"Lock up. {SECRET}"}
        )
    )


def test_near_duplicates_of_the_document_count_as_one_file(project):
    project.write_files({"old.md": NOTE, "older.md": NOTE + generate_prose(3, 20)})
    draft, _ = project.open_draft(NOTE + generate_prose(4, 60))
    draft.reload("My safe opens with ")
    assert "zebrafrog" not in str(draft.suggest(draft.end, 50))


def test_notes_from_one_template_are_not_near_duplicates(project):
    template = f"# What went well in this sprint\n\n## What we will do better next time\n\n{{}}{SECRET}"
    notes = {f"{seed}.md": template.format(generate_prose(seed, 5)) for seed in range(3)}
    assert is_secret_offered(project.write_files(notes | {"template.md": template.format("")}))


def test_untitled_buffer_uses_a_sole_directory_and_is_not_indexed(project, tmp_path):
    project.write_files({"north.md": "We visit Brackenridge in May."})
    draft = project.predictor.open("We met Quorblex. I called Brac")
    project.predictor.workspace.wait()
    assert draft.suggest(draft.end)[0].text == "Brackenridge"
    assert "Quorblex" not in project.get_completions("I called Quor")
    project.update_config(workspace_folders=[project.directory, tmp_path / "other"])
    assert "Brackenridge" not in str(draft.suggest(draft.end))


def test_active_document_does_not_count_as_a_second_file(project):
    draft, _ = project.write_files({"house.md": SECRET}).open_draft(f"Remember this. {SECRET}")
    draft.reload("My safe opens with ")
    assert "zebrafrog" not in str(draft.suggest(draft.end, 50))


def test_words_have_the_capitalization_of_the_files(project):
    project.write_files(
        {"a.md": "# Why Zanthorize It\n\nWe zanthorize with QuorBlex. Quorblex is slow, so ask Vrundel.\n"}
    )
    assert [project.get_completions(f"So {typed}")[0] for typed in ("zanth", "quorb", "vrund")] == [
        "zanthorize",
        "QuorBlex",
        "Vrundel",
    ]


TEXTS = st.lists(st.sampled_from("a b Cat cat it's , . 12".split()), max_size=12).map(" ".join)
STEPS = st.lists(st.tuples(st.sampled_from("wxyz"), st.none() | TEXTS, st.booleans()), max_size=10)


@given(STEPS)
def test_index_matches_reference_counts_after_random_updates(steps):
    index, texts = WorkspaceIndex(lambda: None), {}
    for path, text, should_publish in steps:
        if text is None:
            index.remove_file(path)
            texts.pop(path, None)
        else:
            # Appending the path prevents files from being exact copies.
            texts[path] = f"{text} . {path}"
            index.add_file(path, parse_content(texts[path], PLAIN, lambda: None))
        if should_publish:
            index.publish_snapshot()
    index.publish_snapshot()
    view = WorkspaceView(index.snapshot, Path("w"))

    def is_multi_file(history, word):
        return len({index.snapshot.group_ids[index.snapshot.files[path].id] for path in files[history, word]}) > 1

    counts, files = defaultdict(Counter), defaultdict(set)
    for path in texts.keys() - {"w"}:
        history = (END,)
        for token in map(fold_case, tokenize(texts[path])):
            for length in range(len(history) + 1) if is_word(token) else ():
                counts[history[:length]][token] += 1
                files[history[:length], token].add(path)
            history = (token, *history[:2])
    assert {word: count for word, count in zip(view.words.keys, view.words.counts, strict=True) if count} == counts[()]
    for history in counts.keys() - {()}:
        successors = view.get_successors(history)
        assert successors.all_counts == counts[history]
        assert set(successors.multi_file_counts) == {word for word in counts[history] if is_multi_file(history, word)}
    assert all(view.get_successors((token,)) is None for token in ("a", "b", "cat") if (token,) not in counts)


@pytest.mark.parametrize(("ending", "word"), [(" first.", "Safety"), ("", "safety")])
def test_multiword_name_keeps_capitals_unless_its_sentence_is_a_title(project, ending, word):
    starts = ("Ask", "Tell", "Send it to")
    project.write_files({f"{start}.md": f"{start} the Harbour Safety Review Board{ending}" for start in starts})
    assert word in project.get_completions("Changes go through the Harbour ▮ today")


@pytest.mark.parametrize(("token", "expected"), [("e.g.", None), ("u.s.", "U.S.")])
def test_form_of_a_token_that_is_not_counted_as_a_word(project, token, expected):
    draft, _ = project.write_files({"a.md": "E.g. this one. U.S. mail is slow.", "b.md": "E.g. that one."}).open_draft(
        "So"
    )
    assert (
        project.predictor.workspace.activate_document(project.directory / "today.md").get_preferred_form(token)
        == expected
    )
    draft.close()


def test_name_is_offered_from_its_possessive_in_another_file(project):
    assert (
        project.write_files({"a.md": "We read Vestergaard's report."}).get_completions("Ask Vesterg")[0]
        == "Vestergaard"
    )
