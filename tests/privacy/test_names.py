"""File names with a word of secrecy in an ordinary sense, and workspace paths with the syntax of a URI."""

import os
from pathlib import Path

import pytest

from editor_session import Session
from foreword.privacy.policy import is_private_file
from git_repositories import write_files

ARTICLES = {
    "Vault setup.md": "Brackenridge",
    "Keys to good writing.md": "Quorblex",
    "Private equity primer.md": "Zindlewick",
}


@pytest.mark.parametrize(
    "name",
    [
        *ARTICLES,
        *("wallet-comparison.md", "Login troubleshooting 2.md", "Keys to leadership.md", "The secret to great tea.md"),
        *("private_sector_pay.md", "PrivateMethods.md", "Secret Santa.txt", "Boarding pass.txt", "Pole vault.md"),
    ],
)
def test_ordinary_sense_is_not_secret(name):
    assert not is_private_file(Path("/notes", name), ())


@pytest.mark.parametrize(
    "name",
    [
        *("Vault.md", "Vault keys.md", "setup token.txt", "vault setup password.md", "2fa setup.md", "token-github.md"),
        *("Keys to the house.md", "keys to staging.md", "Keys to business account.md", "keys to good bank login.md"),
        *("Private.md", "Private diary.md", "private key primer.md", "Private equity logins.md", "PassWord.md"),
        *("Private equity (confidential).md", "Private classified.md", "Obsidian vault pin.md", "secrets.md"),
    ],
)
def test_secret_sense_is_secret(name):
    assert is_private_file(Path("/notes", name), ())


def test_articles_are_read_and_learned(store, tmp_path, wait_until):
    root = write_files(tmp_path / "notes", {name: f"We met {word} there.\n" for name, word in ARTICLES.items()})
    with Session(root=root) as session:
        for word in ARTICLES.values():
            buffer = session.open_buffer(root / f"{word}.md", f"I called {word[:4]}")
            wait_until(lambda word=word, buffer=buffer: word in buffer.get_labels())
        assert session.execute_command("learn", str(root)) == "Learned from 3 files."


@pytest.mark.parametrize(
    "name",
    [
        "C# notes",
        "100%25 done",
        "a;b",
        pytest.param("why? notes", marks=pytest.mark.skipif(os.name == "nt", reason="Windows forbids the name")),
    ],
)
def test_workspace_path_with_uri_syntax(store, tmp_path, wait_until, name):
    root = write_files(tmp_path / name, {"north.md": "We visit Brackenridge.\n", "hr/a.md": "We met Bracquorb.\n"})
    with Session({"exclude": ["${workspaceFolder}/hr"]}) as session:
        added = [{"uri": root.as_uri(), "name": name}]
        session.send_notification("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
        buffer = session.open_buffer(root / "today.md", "I called Brac")
        wait_until(lambda: "Brackenridge" in buffer.get_labels())
        assert "Bracquorb" not in buffer.get_labels()
        session.open_buffer(root / "hr/b.md").type_text("We met Quorblex there.\n").save()
        session.open_buffer(root / "c.md").type_text("We sailed on Monday.\n").save()
    assert store.find_stored_words("quorblex monday") == {"monday"}
