"""Completion of terms, of identifiers in a diff, and of note titles."""

import pytest

from foreword.text.terms import find_terms

DIFF = "\n\n# ------------------------ >8 ------------------------\ndiff --git a/src/up_load.py b/src/up_load.py\n"


@pytest.mark.parametrize(
    ("prose", "terms"),
    [
        ("Use k8s, OAuth2's flow (Node.js) or flush_all().", "k8s OAuth2 Node.js flush_all"),
        ("It is “at-least-once”, in v1.2 and UTF-8.", "at-least-once v1.2 UTF-8"),
        ("Plain words, e.g. these... on the 3rd of 2024-01-05 - at 3.5", ""),
        ("me@a-b.org https://a-b.org/x_y www.a-b.org src/a_b.py", ""),
        ("ghp_x7Kq9mW2pL4z 9f86d081884c7d65", ""),
    ],
)
def test_terms_are_extracted_from_prose(prose, terms):
    assert find_terms(prose) == terms.split()


@pytest.mark.parametrize("term", ["k8s", "OAuth2", "flush_pending_batches", "Quill.js", "x86_64-linux", "zone-by-zone"])
@pytest.mark.parametrize("in_workspace", [False, True])
def test_term_is_completed_from_any_prefix(project, term, in_workspace):
    sentence = f"We moved to {term} last year.\n"
    project.write_files({"other.md": sentence * in_workspace})
    for length in range(2, len(term)):
        if term[length - 1] != ".":
            assert term in project.get_completions(f"{sentence * (not in_workspace)}They also use {term[:length]}"), (
                length
            )


def test_ghost_text_completes_a_hyphenated_term(project):
    assert project.get_ghost_text("It is at-least-once here, and at-least-once there. We promise at-l") == "east-once"


def test_term_loses_only_positional_capitals(project):
    text = "Zone-by-zone is how OAuth2 and zebra-first came. "
    assert "zone-by-zone" in project.get_completions(f"{text}We go zon")
    assert "Zebra-first" in project.get_completions(f"{text}Zeb")
    assert "OAuth2" in project.get_completions(f"{text}We use oau")


def test_identifier_is_not_capitalized_or_offered_for_a_short_word(project):
    text = "We call retry_failed if is_closed, in retry.py. "
    assert not any("_" in item or "." in item for item in project.get_completions(f"{text}Retr"))
    assert "is_closed" not in project.get_completions(f"{text}It is")
    assert project.get_completions(f"{text}It is_") == ["is_closed"]


def test_term_is_not_offered_for_one_letter(project):
    assert "zz_top9" not in project.write_files({"other.md": "We use zz_top9. " * 9}).get_completions("We use z")


def test_passphrase_in_another_file_is_not_a_term(project):
    project.write_files({"other.md": "It is zebra-horse-battery-staple now."})
    assert not any("horse" in item for item in project.get_completions("It is zeb"))


def test_deleted_term_is_not_offered(project):
    draft, _ = project.open_draft("We use zz_top9 here. And zz")
    assert "zz_top9" in map(str, draft.suggest(draft.end))
    draft.reload("We use it here. And zz")
    assert "zz_top9" not in map(str, draft.suggest(draft.end))


def test_terms_are_not_extracted_from_or_offered_in_code_blocks(project):
    assert "zz_top9" not in project.get_completions("```\nzz_top9\n```\n\nWe use zz")
    assert project.get_completions("We use zz_top9.\n\n```\nzz_t") == []


def test_blocked_term_is_not_offered(project):
    project.update_config(blocked_words=["ZZ_top9"])
    assert "zz_top9" not in project.get_completions("We use zz_top9 here. And zz")


@pytest.mark.parametrize(("typed", "name"), [("Quillf", "QuillfeatherUploader"), ("up_", "up_load.py")])
def test_diff_identifiers_are_offered_in_commit_message(project, typed, name):
    diff = DIFF + "+    pass\n" * 5000 + "+class QuillfeatherUploader:\n"
    assert name in project.get_completions(f"Add {typed}▮{diff}", ".git/COMMIT_EDITMSG", "commit")[:2]


@pytest.mark.parametrize(("typed", "noise"), [("fa", "fa19b2d"), ("everyt", "Everything")])
def test_diff_metadata_is_not_offered(project, typed, noise):
    diff = DIFF.replace("diff", "# Everything below it will be ignored.\ndiff") + "index e3b0c44..fa19b2d 100644\n"
    assert noise not in project.get_completions(f"Add {typed}▮{diff}", ".git/COMMIT_EDITMSG", "commit")


def test_secret_in_diff_is_not_offered(project):
    assert "zorbalix" not in project.get_completions(
        f"Add zorb▮{DIFF}+password = zorbalix\n", ".git/COMMIT_EDITMSG", "commit"
    )


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("See [[", {"Harbour plan", "Old harbour", "2024-05-01"}),
        ("See [[harbour p▮]]", {"Harbour plan"}),
        ("See [[20", {"2024-05-01"}),
        ("See [[zz", set()),
    ],
)
def test_wiki_link_is_completed_with_note_titles(project, text, titles):
    project.write_files(dict.fromkeys(["Harbour plan.md", "a/Old harbour.md", "2024-05-01.md", "passwords.md"], ""))
    draft, cursor = project.open_draft(text)
    suggestions = draft.suggest(cursor)
    assert {item.text for item in suggestions} == titles
    assert all(item.typed == text.partition("[[")[2].partition("▮")[0] for item in suggestions)
    assert draft.ghost(cursor) is None


def test_title_prefix_match_ranks_above_later_word_match(project):
    project.write_files({"Old harbour.md": "", "a/b/Harbour plan.md": ""})
    draft, cursor = project.open_draft("See [[har")
    assert list(map(str, draft.suggest(cursor))) == ["Harbour plan", "Old harbour"]
