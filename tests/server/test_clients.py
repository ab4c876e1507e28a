import subprocess

import pytest

from editor_session import Session


@pytest.mark.parametrize("name", ["helix", "Eglot", "Sublime Text LSP"])
def test_request_after_a_keystroke_is_automatic_and_a_repeat_is_explicit(name):
    with Session({"learn": False}, inline=False, name=name) as session:
        assert "requests" in session.open_buffer("/notes.txt").type_text("She made two requ").get_labels()
        buffer = session.open_buffer("/requirements.txt").type_text("She made two requ")
        assert buffer.get_labels() == []
        assert "requests" in buffer.get_labels()


def test_neovim_gets_automatic_lists_until_it_requests_inline_completion():
    with Session({"learn": False}, name="Neovim") as session:
        buffer = session.open_buffer(text="Thank you very ")
        assert buffer.get_labels(trigger_kind=2)[0] == "much"
        buffer.get_ghost_text()
        assert buffer.get_labels(trigger_kind=2) == []


def test_server_exits_cleanly_with_a_pending_configuration_request():
    session = Session({"learn": False}, stderr=subprocess.PIPE)
    session.send_messages({"id": "last", "method": "shutdown"}, {"method": "exit"})
    stdout, stderr = session.process.communicate()
    assert b"workspace/configuration" in stdout
    assert (session.process.returncode, stderr) == (0, b"")
