"""The privacy patterns match secrets, and do not match ordinary prose."""

import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.privacy import content
from foreword.privacy.content import hide_private_lines, may_contain_secret
from foreword.privacy.policy import is_private_file
from foreword.text.tokens import END_MARKER


@pytest.mark.parametrize(
    "layout",
    [
        "## Wi-Fi password\n\nThe one upstairs.\n\nzebrafrog\n\n### Guests\n\nzebrafrog\n\n## Other",
        "Passwords\n=========\n\nBank, zebrafrog.\n\n# Other",
        "## Password\n\n```\n# the old one\nzebrafrog\n```\n\n## Other",
        "## GitHub token\n\nzebrafrog",
        "**Router password**\n\nzebrafrog",
        "Wi-Fi password\nzebrafrog",
        "wifi password zebrafrog",
        "Password - zebrafrog.",
        "Site | Password\n--- | ---\nbank | zebrafrog\nshop | zebrafrog",
        "| Host | Token | Notes |\n|---|---|---|\n| a | zebrafrog | old |",
        "Site\tPassword\tNotes\nbank\tzebrafrog\told",
        "Site    Password    Notes\nbank    zebrafrog   old",
        "Recovery phrase:\n- otter\n\n- zebrafrog\n\n- zebrafrog",
        "Seed words for the wallet:\n\n    otter zebrafrog\n    zebrafrog",
        "Backup codes:\n\n```\notter\n\nzebrafrog\n```",
        "Let yourself in. The password\nfor the alarm is otter\nzebrafrog lantern.",
        "The recovery\nphrase is otter zebrafrog.",
        "My PIN is:\n\nzebrafrog",
        "I changed the password to zebrafrog.",
        "DB_PASSWORD=zebrafrog",
        "Token for the build: zebrafrog",
        "Login details:\nanna\nzebrafrog",
        "İİİ password: zebrafrog",
    ],
)
def test_labelled_secret_is_hidden_and_surrounding_text_is_kept(layout):
    public_text = hide_private_lines(f"Some text before.\n\n{layout}\n\nSome text after.\n")
    assert "zebrafrog" not in public_text
    assert public_text.startswith("Some text before.\n")
    assert public_text.endswith("\nSome text after.\n")


@pytest.mark.parametrize(
    "text",
    [
        "The key idea of X is simple:\n\nKeep it small.",
        "Key points:\n\n- One\n- Two",
        "The key is to start early.",
        "The user sees three things:\n\n- A list",
        "## Design tokens\n\nColours have names.",
        "## Login redesign\n\nThe form gets shorter.",
        "## Password reset flow for the new shop front\n\nThe link lasts an hour.",
        "| Key | Action |\n|---|---|\n| Tab | Accept |",
        "Nobody should have to remember a password.\n\nSo we send a link.",
    ],
)
def test_ordinary_prose_is_not_hidden(text):
    assert hide_private_lines(text).splitlines()[-1] == text.splitlines()[-1]


@given(
    st.lists(st.sampled_from(["password", "key", " is ", ":", "|", "\n", "\n\n", "# ", "```", "- ", "> ", "İ", " "]))
)
def test_hiding_preserves_offsets(pieces):
    text = "".join(pieces)
    assert all(
        masked in (END_MARKER, original) for masked, original in zip(hide_private_lines(text), text, strict=True)
    )


@pytest.mark.parametrize(
    ("path", "is_private"),
    [
        ("/notes/login-redesign.md", False),
        ("/notes/design-tokens.md", False),
        ("/notes/keyboard keys.md", False),
        ("/notes/monkeys.md", False),
        pytest.param(
            "/private/var/folders/note.md",
            False,
            marks=pytest.mark.skipif(sys.platform == "win32", reason="a path of macOS"),
        ),
        ("/private/note.md", True),
        ("/notes/_private/note.md", True),
        ("/notes/tokens.md", True),
        ("/notes/aws-keys-2026.txt", True),
        ("/notes/password-design.md", True),
    ],
)
def test_private_files_are_detected_by_path(path, is_private):
    assert is_private_file(Path(path), ()) == is_private


@pytest.mark.parametrize(
    ("pattern", "matched", "other"),
    [
        ("journal/", "/a/Journal/2027/b.md", "/a/journals/b.md"),
        ("*.draft.md", "/a/b.draft.md", "/a/draft.md"),
        ("a/*.md", "/x/a/b/c.md", "/x/a/b/c.txt"),
        ("a/**/c.md", "/a/c.md", "/b/c.md"),
        ("~/work/**", "~/work/a/b.md", "/work/a/b.md"),
        ("{diary/,hr/}", "/a/hr/b.md", "/a/hrs/b.md"),
        ("*.{draft,old}.md", "/a/b.old.md", "/a/b.new.md"),
        ("20[12]?", "/a/2027/b.md", "/a/2037/b.md"),
        ("[old] notes", "/a/[old] notes/b.md", "/a/notes/b.md"),
        ("r\u00e9sum\u00e9*", "/a/re\u0301sume\u0301s/b.md", "/a/resumes/b.md"),
        ("re\u0301sume\u0301", "/a/R\u00c9SUM\u00c9/b.md", "/a/resume/b.md"),
        (".\\drafts\\*.md", "/a/drafts/.b.md", "/a/b.md"),
    ],
)
def test_exclude_pattern_matches_only_expected_path(pattern, matched, other):
    assert is_private_file(Path(matched).expanduser(), [pattern])
    assert not is_private_file(Path(other), [pattern])


def test_secret_check_accepts_addresses_and_rejects_passwords():
    ordinary = ["14 Mill Lane, Leeds LS1 4AB", "+44 113 496 0123", "anna1985@example.com", "https://example.com/about"]
    secret = ["Use hunter2 there.", "4111 1111 1111 1111", "ftp://anna:otter@example.com", "Try ot!ter", "a-b-c-d"]
    assert list(filter(may_contain_secret, ordinary + secret)) == secret


@given(st.lists(st.sampled_from([*"aZéÉ1_ -!$@/.+", "1234 ", "abc", "://", "aB"]), max_size=20).map("".join))
def test_secret_prefilters_have_no_false_negatives(text):
    expected = content._GENERATED.search(text) or content._PASSWORD_LIKE.search(content._MAIL_ADDRESS.sub("", text))
    assert content.may_contain_secret(text) == bool(expected)
