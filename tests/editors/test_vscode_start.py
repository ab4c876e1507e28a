"""How the extension finds, installs and limits its server. Each test starts a new VS Code."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from editors.harness import DOWNLOAD_TIMEOUT, SCRIPTS_DIRECTORY, wait_until, wait_until_contains, wait_until_equal
from editors.vscode import DEFAULTS, launch_vscode, write_json
from editors.wiretap import Wiretap, write_program

pytestmark = pytest.mark.editors


def test_restricted_mode_works_and_learns_nothing(browser, tmp_path):
    wiretap = Wiretap(tmp_path)
    wiretap.install()
    workspace_program = write_program(tmp_path / "workspace" / "foreword-ls", f': >"{tmp_path}/ran"')
    workspace_settings = {
        "foreword.serverPath": str(workspace_program),
        "foreword.learn": True,
        "foreword.models": ["x.db"],
    }
    workspace_settings |= {"foreword.workspace": True, "foreword.wordLists": ["~/secrets.txt"]}
    write_json(tmp_path / "workspace" / ".vscode" / "settings.json", workspace_settings)

    with launch_vscode(browser, tmp_path, path=".", trusted=False) as editor:
        editor.open_served("notes.md")
        editor.type_until_ghost_text("Thank you very ", "Thank you very much")
        assert [wiretap.get_settings()[name] for name in ("learn", "workspace", "wordLists")] == [False, False, []]
        assert wiretap.get_settings()["models"] == DEFAULTS["foreword.models"]

        editor.page.locator("[id='status.workspaceTrust']").click()
        editor.page.locator(".workspace-trust-buttons .monaco-button").first.click()
        wait_until(lambda: wiretap.get_settings()["learn"])
        editor.press_keys("Escape")
        editor.run_command("Foreword: Restart")
        wait_until(lambda: len(wiretap.get_process_ids()) > 1)
    assert not (tmp_path / "ran").exists()


def test_trusted_workspace_cannot_enable_learning_and_crashes_do_not_loop(browser, tmp_path):
    wiretap = Wiretap(tmp_path)
    wiretap.install()
    settings = {"foreword.learn": False, "foreword.workspace": False, "foreword.exclude": ["diary/**"]}
    with launch_vscode(browser, tmp_path, path="", settings=settings) as editor:
        editor.open_served("notes.md")
        editor.write_workspace_settings(learn=True, workspace=True, exclude=["drafts/**"])
        wait_until_equal(lambda: wiretap.get_settings()["exclude"], ["diary/**", "drafts/**"])
        assert [wiretap.get_settings()[name] for name in ("learn", "workspace")] == [False, False]

        os.kill(wiretap.get_process_ids()[0], signal.SIGKILL)
        wait_until(lambda: len(wiretap.get_process_ids()) == 2)
        editor.wait_until_served("notes.md")
        editor.type_until_ghost_text("Thank you very ", "Thank you very much")
        assert editor.get_notifications() == ""
        os.kill(wiretap.get_process_ids()[1], signal.SIGKILL)
        editor.wait_for_status("has stopped")
        assert "keeps stopping" in wait_until(editor.get_notifications)
        assert len(wiretap.get_process_ids()) == 2


def test_each_startup_failure_shows_one_message(browser, tmp_path):
    bin_directory = tmp_path / "bin"
    write_program(bin_directory / "python3", "exit 1")
    broken_server = write_program(bin_directory / "foreword-ls", "echo No module named foreword_ls >&2; exit 1")
    with launch_vscode(browser, tmp_path, path=str(bin_directory)) as editor:
        editor.open_file("notes.md")
        editor.wait_for_status("has stopped")
        [message] = wait_until(editor.get_notifications).splitlines()
        assert f"{broken_server}, did not start" in message
        wait_until_contains(editor.read_log, "No module named foreword_ls")

        broken_server.unlink()
        editor.clear_notifications()
        editor.status_item.click()
        [message] = wait_until(editor.get_notifications).splitlines()
        assert "needs uv, or Python 3.14 or later" in message

        (bin_directory / "python3").unlink()
        (bin_directory / "python3").symlink_to(Path(SCRIPTS_DIRECTORY / "python").resolve())
        write_program(
            bin_directory / "uv", "echo 'error: Failed to write' >&2; echo 'Caused by: No space left' >&2; exit 2"
        )
        editor.clear_notifications()
        editor.status_item.click()
        editor.click_button("Install Without")
        message = wait_until_contains(
            editor.get_notifications, "could not make a Python environment. Free some disk space"
        )
        assert "Failed to write Caused by: No space left" in message


@pytest.mark.neural
def test_one_click_installs_server_and_neural_model(browser, tmp_path):
    bin_directory = tmp_path / "bin"
    bin_directory.mkdir()
    (bin_directory / "python3").symlink_to(Path(SCRIPTS_DIRECTORY / "python").resolve())
    (bin_directory / "uv").symlink_to(SCRIPTS_DIRECTORY / "uv")
    with launch_vscode(browser, tmp_path, path=str(bin_directory)) as editor:
        editor.open_file("notes.md")
        wait_until_contains(editor.get_notifications, "270 MB")
        editor.click_button("Install with Neural Model")
        editor.wait_for_status("Neural model: downloading", DOWNLOAD_TIMEOUT)
        assert f"Starting {editor.home}" in wait_until_contains(editor.read_log, "foreword-ls")
        editor.open_file("notes.md")
        editor.type_until_ghost_text("Thank you very ", "Thank you very much")

        assert "model: on" in editor.wait_for_status("Neural model: (on|failed)", DOWNLOAD_TIMEOUT)
        editor.replace_text("The patient was given the antiplatelet drugs aspirin and ")
        # No n-gram store has this word. Each key cancels the model's computation, so the keys are typed slowly.
        editor.write("clopid", key_interval_ms=300)
        assert editor.wait_for_ghost_text("clopid").startswith("ogrel")


def test_code_repository_starts_no_server_until_commit_message_is_typed(browser, tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path / "workspace"], check=True)
    with launch_vscode(browser, tmp_path) as editor:
        editor.open_file("main.py")
        editor.open_commit_box()
        wait_until_contains(editor.read_log, "Waiting for prose")
        assert (editor.wiretap.get_process_ids(), editor.status_item.count()) == ([], 0)
        editor.write("F")
        editor.wait_until_served("vscode-scm:")
