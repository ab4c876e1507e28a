"""The server reports each workspace directory that it skips entirely."""

from pathlib import Path

import pytest

from editor_session import Session
from git_repositories import write_files

NOTE = "We visit Brackenridge in May.\n"


def get_skip_reasons(session):
    session.execute_command("stats")  # the response follows every notification sent so far
    return {Path(entry["path"]): entry["reason"] for entry in session.workspace_statuses[-1]["skipped"]}


def test_status_has_empty_list_for_ordinary_workspace(tmp_path):
    with Session(root=write_files(tmp_path / "notes", {"a.md": NOTE})) as session:
        assert get_skip_reasons(session) == {}
        assert session.workspace_statuses == [{"skipped": []}]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("private/notes", "it is in the directory private"),
        ("Secrets", "it is in the directory Secrets"),
        ("journal/2027", "it matches a pattern to exclude"),
        ("home", "it is the home directory"),
        (".", "it contains the home directory"),
    ],
)
def test_first_status_has_reason(tmp_path, name, reason):
    root = write_files(tmp_path / name, {"a.md": NOTE})
    with Session({"exclude": ["journal/"]}, root=root) as session:
        assert get_skip_reasons(session) == {root: reason}
        assert session.workspace_statuses[0] == session.workspace_statuses[-1]


def test_status_follows_settings_and_workspace_folders(tmp_path):
    root, other = tmp_path / "notes", tmp_path / "private"
    with Session(root=root) as session:
        get_skip_reasons(session)
        session.update_settings(exclude=["notes"])
        assert get_skip_reasons(session) == {root: "it matches a pattern to exclude"}
        session.update_settings(exclude=[])
        added = [{"uri": other.as_uri(), "name": "other"}]
        session.send_notification("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
        assert get_skip_reasons(session) == {other: "it is in the directory private"}
        session.update_settings(workspace=False)
        assert get_skip_reasons(session) == {}


def test_status_follows_ignore_rules(tmp_path, wait_until):
    repository = write_files(tmp_path / "project", {".git/HEAD": "", ".gitignore": "notes/\n", "notes/a.md": NOTE})
    root = repository / "notes"
    with Session(root=root) as session:
        wait_until(lambda: get_skip_reasons(session) == {root: "git ignores it"})
        buffer = session.open_buffer(root / "today.md", "I called Brac")
        write_files(repository, {".gitignore": ""})
        wait_until(lambda: get_skip_reasons(session) == {} and "Brackenridge" in buffer.get_labels())
        write_files(repository, {".git/config": "[core"})
        wait_until(lambda: get_skip_reasons(session) == {root: "its git ignore rules cannot be read"})
        wait_until(lambda: "Brackenridge" not in buffer.get_labels())
