"""The Forget commands in VS Code. The tests share one window, so each learns different words."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from editors.harness import SCRIPTS_DIRECTORY, wait_until, wait_until_contains, wait_until_equal, write_notes

pytestmark = pytest.mark.editors

PASSAGE = "With warm regards from the harbour office."
INTRODUCTIONS = ["The crane is mended.", "Our tug left at noon.", "Please pay for both barges."]


@pytest.fixture
def editor(window, window_store):
    window.open_file("start.txt")
    window.clear_notifications()
    return window


def run_foreword(*arguments):
    return subprocess.run(
        [SCRIPTS_DIRECTORY / "foreword", *arguments], check=True, capture_output=True, text=True
    ).stdout


def open_picker(editor):
    editor.run_command("Foreword: Forget a Word")
    editor.page.get_by_text("Erase a word or passage").first.wait_for()


def wait_until_selected(editor, text):
    wait_until_contains(editor.page.locator(".quick-input-list .monaco-list-row.focused").inner_text, text)


def test_enter_erases_the_matching_passage_and_not_the_typed_words(editor, window_store, tmp_path):
    for index, introduction in enumerate(INTRODUCTIONS):
        (tmp_path / f"letter-{index}.md").write_text(f"{introduction}\n\n{PASSAGE}\n")
    run_foreword("learn", tmp_path)
    assert PASSAGE in run_foreword("learned")

    open_picker(editor)
    editor.write("with warm")
    wait_until_selected(editor, PASSAGE)
    editor.press_keys("Enter")
    wait_until_contains(editor.get_notifications, "Forgot 1 passage")
    assert PASSAGE not in run_foreword("learned")
    assert window_store.find_stored_words("with warm") == {"with", "warm"}


@pytest.mark.parametrize(
    ("listed", "typed", "keys", "erased"),
    [
        ("zorblatt", "zorb", ["Enter"], "zorblatt"),
        ("quillomat", "quil", ["ArrowDown", "Enter"], "quil"),
        ("mirabellow", "fernwick", ["Enter"], "fernwick"),
    ],
    ids=["match", "typed word below a match", "typed word without a match"],
)
def test_keys_without_delay_erase_only_the_selected_item(editor, window_store, tmp_path, listed, typed, keys, erased):
    write_notes(tmp_path, listed)
    (tmp_path / "once.md").write_text(f"Nobody saw the {typed} again.\n")
    run_foreword("learn", tmp_path)
    assert window_store.find_stored_words([listed, typed]) == {listed, typed}

    open_picker(editor)
    editor.write(typed, key_interval_ms=0)
    editor.press_keys(*keys)
    wait_until_contains(editor.get_notifications, "Forgot 1 word")
    assert window_store.find_stored_words([listed, typed]) == {listed, typed} - {erased}


def test_forget_works_while_paused_with_and_without_a_server(editor, window_store, tmp_path):
    def forget_word(word):
        open_picker(editor)
        editor.write(word)
        editor.press_keys("Enter")
        wait_until_contains(editor.get_notifications, "Forgot 1 word")
        assert window_store.count_documents(word) == 0

    def reload_window():
        start_count = len(editor.wiretap.get_process_ids())
        with editor.page.expect_navigation():
            editor.run_command("Developer: Reload Window")
        editor.wait_for_status("paused")
        assert len(editor.wiretap.get_process_ids()) == start_count

    write_notes(tmp_path, "brackenfold and the ottermere")
    run_foreword("learn", tmp_path)
    assert window_store.find_stored_words("brackenfold ottermere") == {"brackenfold", "ottermere"}
    editor.status_item.click()
    editor.wait_for_status("paused")
    forget_word("brackenfold")
    reload_window()
    forget_word("ottermere")

    reload_window()
    assert window_store.count_documents("tomorrow") > 0
    editor.run_command("Foreword: Forget Everything")
    editor.click_button("Erase")
    wait_until_equal(lambda: window_store.count_documents("tomorrow"), 0)
    assert "paused" in editor.status_item.get_attribute("aria-label")
    assert editor.wiretap.get_settings()["learn"] is False

    editor.status_item.click()
    editor.open_served("resumed.txt")
    editor.type_until_ghost_text("Thank you very ", "Thank you very much")
    assert editor.wiretap.get_settings()["learn"] is True
    editor.clear_text()


@pytest.fixture
def unreadable_store(window_store, tmp_path):
    """Give the window's store a future format version for the duration of the test."""
    write_notes(tmp_path, "gullhaven")
    run_foreword("learn", tmp_path)
    with closing(sqlite3.connect(window_store.path)) as connection:
        [version] = connection.execute("pragma user_version").fetchone()
        connection.execute("pragma user_version = 99")
        yield
        connection.execute(f"pragma user_version = {version}")


@pytest.mark.usefixtures("unreadable_store")
def test_failure_of_forget_is_shown(editor):
    open_picker(editor)
    editor.write("gullhaven")
    wait_until_selected(editor, "as typed")
    editor.press_keys("Enter")
    message = wait_until(lambda: editor.wiretap.get_command_error("foreword-ls.forget"))
    wait_until(
        editor.read_log, lambda log: log.count(f"[error] {message}") == 2
    )  # One for the list, one for the erasure.
    wait_until_contains(editor.get_notifications, message)
