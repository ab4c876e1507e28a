"""Ignored files, `exclude` and skipped workspaces in VS Code."""

import pytest

from editors.harness import create_repository, wait_until, wait_until_contains, wait_until_equal, write_notes
from editors.vscode import launch_vscode

pytestmark = pytest.mark.editors


def type_and_save(editor, name, word):
    editor.open_served(name)
    editor.replace_text(sentence := f"We asked {word} about it.")
    editor.press_keys("Control+s")
    wait_until_equal((editor.workspace / name).read_text, sentence)


def test_ignored_file_is_not_learned_from_typing_or_from_a_directory(window, window_store):
    notes = window.workspace / "notes"
    write_notes(notes / "drafts", "zorblatt")
    write_notes(notes / "published", "quillomat")
    (window.workspace / ".gitignore").write_text("scratch.md\ndrafts/\n")
    (notes / "scratch.md").write_text("Nobody saw the fernwick again.\n")
    type_and_save(window, "scratch.md", "Zebrafrog")
    type_and_save(window, "tracked.md", "Quorblex")
    # Saves are learned in order.
    wait_until(lambda: window_store.count_documents("quorblex"))
    assert window_store.count_documents("zebrafrog") == 0

    window.configure_workspace()
    window.run_command("Foreword: Learn from a Folder")
    window.choose_directory(notes, "Learn")
    window.dismiss_result_notification()
    assert window_store.find_stored_words("fernwick zorblatt quillomat") == {"quillomat"}


def test_workspace_with_a_number_sign_is_read_and_honours_exclude(browser, tmp_path, monkeypatch):
    workspace = tmp_path / "C# notes"
    create_repository(workspace)
    write_notes(workspace / "diary", "Zorblatt")
    write_notes(workspace / "published", "Zorbing")
    settings = {"foreword.exclude": ["diary/**"]}
    with launch_vscode(browser, tmp_path, settings=settings, workspace_name=workspace.name) as editor:
        store = editor.share_store(monkeypatch)
        type_and_save(editor, "diary/today.md", "Zebrafrog")
        type_and_save(editor, "published/tomorrow.md", "Quorblex")
        wait_until(lambda: store.count_documents("quorblex"))
        assert store.count_documents("zebrafrog") == 0

        editor.replace_text("Feed the Zorb")
        editor.press_keys("Control+Space")
        assert "Zorblatt" not in wait_until_contains(editor.get_list_items, "Zorbing")
        assert "skipped" not in editor.status_item.inner_text()


def test_private_workspace_is_reported_with_its_reason(browser, tmp_path):
    (tmp_path / "private").mkdir()
    with launch_vscode(browser, tmp_path, workspace_name="private/[my](notes) **2027**") as editor:
        editor.open_served("today.md")
        wait_until_contains(editor.status_item.inner_text, "workspace skipped")
        editor.status_item.hover()
        tooltip = editor.page.locator(".workbench-hover").inner_text()
        assert "private" in tooltip.partition(f"Workspace {editor.workspace} is skipped: ")[2]
