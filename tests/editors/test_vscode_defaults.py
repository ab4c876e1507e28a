"""VS Code with every default: the bundled model, the workspace, learning and the neural model."""

import os
import subprocess

import pytest

from editors.harness import DOWNLOAD_TIMEOUT, SCRIPTS_DIRECTORY, create_repository, wait_until, wait_until_equal
from editors.vscode import launch_vscode

pytestmark = [pytest.mark.editors, pytest.mark.neural]

PASSAGE = "Quorblex ferries leave the north quay at six every weekday morning, weather permitting."
INTRODUCTIONS = ["The crane is mended.", "Our tug left at noon.", "Please pay for both barges."]


@pytest.fixture
def editor(browser, tmp_path):
    """A window whose server has loaded the neural model and indexed three files that contain `PASSAGE`."""
    create_repository(tmp_path / "workspace")
    for index, introduction in enumerate(INTRODUCTIONS):
        (tmp_path / "workspace" / f"letter-{index}.md").write_text(f"{introduction}\n\n{PASSAGE}\n")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "home" / ".cache")}
    subprocess.run([SCRIPTS_DIRECTORY / "foreword", "download"], env=environment, check=True, timeout=DOWNLOAD_TIMEOUT)

    with launch_vscode(browser, tmp_path) as editor:
        editor.open_served("start.txt")
        assert "model: on" in editor.wait_for_status("Neural model: (on|failed)")
        # The server sends no notification when the workspace is indexed.
        wait_until(lambda: "Quorblex" in editor.request_list("Ask Quorb"))
        editor.clear_text()
        yield editor


def test_ghost_text_is_accepted_mid_line_and_at_line_end(editor, monkeypatch):
    """Each ghost text follows one key, and is the same whether or not the neural model meets its deadline."""
    store = editor.share_store(monkeypatch)
    path = editor.workspace / "note.md"
    path.write_text("It was a terrible misunder, nothing more.\n\nQuorblex ferries leave the no")
    editor.open_served(path.name)

    editor.press_keys("End", *["ArrowLeft"] * len(", nothing more."), "s")
    assert editor.wait_for_ghost_text("misunders") == "tanding"
    editor.accept()
    editor.write("indeed")
    wait_until_equal(
        lambda: editor.get_text().split("\n")[0], "It was a terrible misunderstanding indeed, nothing more."
    )

    editor.press_keys("Control+End", "r")
    assert editor.wait_for_ghost_text("the nor") == "th quay at six every weekday morning, weather permitting."
    editor.accept()
    editor.write("Ask Zebrafrog first.")
    editor.press_keys("Control+s")
    expected = f"It was a terrible misunderstanding indeed, nothing more.\n\n{PASSAGE} Ask Zebrafrog first."
    wait_until_equal(path.read_text, expected)
    wait_until_equal(lambda: store.count_documents("ask zebrafrog first"), 1)
    assert "model: on" in editor.wait_for_status("Neural model")
    assert editor.get_notifications() == ""
