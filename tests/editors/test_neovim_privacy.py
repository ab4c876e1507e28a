"""Ignored files, `exclude` and skipped workspaces in Neovim."""

import sqlite3
from contextlib import closing

import pytest

from editors.harness import create_repository, wait_until, wait_until_contains, write_notes

pytestmark = pytest.mark.editors


def open_workspace(editor, directory, **settings):
    create_repository(directory)
    editor.nvim.chdir(str(directory))
    editor.set_up_plugin(settings={"neural": False} | settings)
    editor.open_file()


def type_and_save(editor, name, word):
    editor.open_file(name)
    editor.send_keys(f"iWe asked {word} about it.<Esc>:write<CR>")
    editor.wait_for_saves()


def test_ignored_file_is_not_learned_from_typing_or_from_a_directory(unconfigured_neovim, store, tmp_path):
    workspace = tmp_path / "workspace"
    write_notes(workspace / "drafts", "zorblatt")
    write_notes(workspace / "published", "quillomat")
    (workspace / ".gitignore").write_text("scratch.md\ndrafts/\n")
    open_workspace(unconfigured_neovim, workspace)
    type_and_save(unconfigured_neovim, "scratch.md", "Zebrafrog")
    type_and_save(unconfigured_neovim, "tracked.md", "Quorblex")
    assert store.find_stored_words("zebrafrog quorblex") == {"quorblex"}
    unconfigured_neovim.run_command("ForewordLearn .")
    assert store.find_stored_words("zebrafrog zorblatt quillomat") == {"quillomat"}


def test_workspace_with_a_number_sign_is_read_and_honours_exclude(unconfigured_neovim, store, tmp_path):
    workspace = tmp_path / "C# notes"
    write_notes(workspace / "diary", "Zorblatt")
    write_notes(workspace / "published", "Zorbing")
    open_workspace(unconfigured_neovim, workspace, exclude=["diary/**"])
    unconfigured_neovim.send_keys("i[[")
    wait_until(unconfigured_neovim.count_completions)  # The workspace is read in the background.
    items = unconfigured_neovim.request_list("Feed the Zorb")
    assert ("Zorbing" in items, "Zorblatt" in items) == (True, False)
    unconfigured_neovim.send_keys("<Esc>:write<CR>")
    type_and_save(unconfigured_neovim, "diary/today.md", "Zebrafrog")
    type_and_save(unconfigured_neovim, "published/today.md", "Quorblex")
    assert store.find_stored_words("zebrafrog quorblex") == {"quorblex"}
    assert unconfigured_neovim.get_status() == "Foreword"


def test_private_workspace_is_reported_with_its_reason(unconfigured_neovim, tmp_path):
    workspace = tmp_path / "private" / "100% notes"
    open_workspace(unconfigured_neovim, workspace)
    status = wait_until_contains(unconfigured_neovim.get_status, "Foreword, workspace skipped: ")
    reason = status.partition(": ")[2]
    assert "private" in reason
    assert f"WARNING Workspace {workspace} is skipped: {reason}." in unconfigured_neovim.check_health()


def test_failure_of_forget_is_shown(unconfigured_neovim, store, tmp_path):
    write_notes(tmp_path / "workspace", "zorblatt")
    open_workspace(unconfigured_neovim, tmp_path / "workspace")
    unconfigured_neovim.run_command("ForewordLearn .")
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute("pragma user_version = 99")
    assert "newer" in unconfigured_neovim.run_command("ForewordForget zorblatt")
