"""Workspace suggestions through a real server process."""

import pytest

from editor_session import Session

NOTE = "We visit Brackenridge in May.\n"


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "North office.md").write_text(NOTE)
    return tmp_path


def get_labels_on_bracket(buffer):
    params = {"textDocument": {"uri": buffer.uri}, "position": buffer.cursor}
    trigger = {"context": {"triggerKind": 2, "triggerCharacter": "["}}
    return [item["label"] for item in buffer.session.send_request("textDocument/completion", params | trigger)["items"]]


def test_directory_is_used_until_disabled_or_a_nested_one_is_added(directory, wait_until):
    with Session(root=directory) as session:
        buffer = session.open_buffer(directory / "other/today.md", "I called Brac")
        wait_until(lambda: "Brackenridge" in buffer.get_labels())
        for settings in ({"workspace": False}, {"workspace": "yes"}, {"exclude": 3}):
            session.update_settings(**settings)
            assert "Brackenridge" not in buffer.get_labels()
            session.update_settings(workspace=True)
            wait_until(lambda: "Brackenridge" in buffer.get_labels())
        other = {"uri": (directory / "other").as_uri(), "name": "other"}
        session.send_notification("workspace/didChangeWorkspaceFolders", {"event": {"added": [other], "removed": []}})
        assert "Brackenridge" not in buffer.get_labels()


def test_working_directory_is_not_a_workspace(directory, wait_until):
    with Session(cwd=directory) as cwd_session, Session(root=directory) as root_session:
        sessions = cwd_session, root_session
        cwd_buffer, root_buffer = (session.open_buffer(directory / "today.md", "I called Brac") for session in sessions)
        wait_until(lambda: "Brackenridge" in root_buffer.get_labels())
        assert "Brackenridge" not in cwd_buffer.get_labels()


def test_unsaved_buffer_is_indexed_until_closed(directory, wait_until):
    with Session(root=directory) as session:
        other_buffer = session.open_buffer(directory / "beside.md").insert_text("We met Quorblex today.")
        buffer = session.open_buffer(directory / "today.md", "I called Quor")
        wait_until(lambda: "Quorblex" in buffer.get_labels())
        other_buffer.close()
        wait_until(lambda: "Quorblex" not in buffer.get_labels())


def test_only_double_bracket_triggers_title_completion(directory, wait_until):
    with Session(root=directory) as session:
        assert "[" in session.capabilities["completionProvider"]["triggerCharacters"]
        buffer = session.open_buffer(directory / "today.md", "See [[")
        wait_until(lambda: get_labels_on_bracket(buffer) == ["North office"])
        assert buffer.type_text("North ").get_labels(trigger_kind=2) == ["North office"]
        assert get_labels_on_bracket(session.open_buffer(directory / "link.md", "See [")) == []


def test_word_settings_are_applied_and_missing_list_is_reported(directory):
    (directory / "terms").write_text("quorblexify\n")
    with Session(
        {"words": ["zanthorize"], "wordLists": ["terms", "${workspaceFolder}/gone"]}, root=directory
    ) as session:
        assert [session.get_labels(f"We {typed}")[0] for typed in ("zanth", "quorb")] == ["zanthorize", "quorblexify"]
        (message,) = session.messages
        assert str(directory / "gone") in message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_note_in_another_encoding_is_read(tmp_path, wait_until, encoding):
    (tmp_path / "north.md").write_bytes("It’s done. Don’t ask Bräckenridge’s office.\r\n".encode(encoding))
    with Session(root=tmp_path) as session:
        buffer = session.open_buffer(tmp_path / "today.md", "I called Bräc")
        wait_until(lambda: any(label.startswith("Bräckenridge") for label in buffer.get_labels()))
