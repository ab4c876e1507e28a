"""Writing in VS Code. The tests share one window, which starts on a fresh profile with the server on PATH."""

import itertools
import re

import pytest

from editor_session import Session
from editors.harness import LIST_ORDER, wait_until, wait_until_contains, wait_until_equal
from editors.wiretap import write_program

pytestmark = pytest.mark.editors

# An absent list has no event to wait for. A list that opens does so within this time.
LIST_DELAY_MS = 400
# Longer than IDLE_TIME_MS in the extension's listRequest.ts.
STALL_TIME_MS = 1500
file_numbers = itertools.count()


@pytest.fixture
def editor(window, harbour_model):
    """A new Markdown file, with ghost text showing after "Our lighthouse "."""
    window.configure_workspace(models=[harbour_model])
    window.open_served(f"notes-{next(file_numbers)}.md")
    window.type_until_ghost_text("Our lighthouse ", "Our lighthouse keeper polishes")
    return window


def has_server_order(items):
    return items[:3] == LIST_ORDER


@pytest.mark.parametrize("name", ["first.md", "first.txt", "first.tex", "first.rst", "COMMIT_EDITMSG", None])
def test_tab_accepts_ghost_text_with_default_settings(window, name):
    window.configure_workspace()
    window.open_served(name) if name else window.open_untitled()
    screen_text = window.type_until_ghost_text("Thank you very ", "Thank you very much")
    window.accept()
    wait_until_equal(window.get_text, screen_text)


@pytest.mark.parametrize(("typed", "word"), [("Our lighthouse ", "keeper"), ("Grandmother ", "doesn't")])
def test_ctrl_right_accepts_one_word(editor, typed, word):
    editor.type_until_ghost_text(typed, f"{typed}{word} ")
    editor.accept_word()
    wait_until_equal(editor.get_text, typed + word)


def test_enter_never_accepts_and_tab_indents_a_blank_line(editor):
    editor.press_keys("Enter", "Enter", "Tab")
    wait_until_equal(editor.get_text, "Our lighthouse \n\n    ")


@pytest.mark.parametrize(
    ("name", "key", "expected_suffix"), [("a.md", "Tab", "whelks"), ("b.md", "Enter", "\n"), ("c.txt", "Enter", "\n")]
)
def test_list_opens_on_request_in_server_order(editor, name, key, expected_suffix):
    editor.open_served(name)
    editor.type_until_ghost_text("Every harbour sells w", "Every harbour sells whelks")
    editor.press_keys("Backspace")
    assert editor.get_list_items() == []
    editor.press_keys("Control+Space")
    wait_until(editor.get_list_items, has_server_order)
    editor.press_keys(key)
    wait_until_equal(editor.get_text, f"Every harbour sells {expected_suffix}")


def test_correction_keeps_its_rank_in_list(window):
    window.configure_workspace()
    window.open_served("correction.txt")
    window.replace_text("We meet tomor")
    window.press_keys("Control+Space")
    assert wait_until(window.get_list_items)[0] == "tomorrow"
    window.accept()
    wait_until_equal(window.get_text, "We meet tomorrow")


def test_list_mode_opens_list_while_typing_markdown(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], display="list")
    editor.replace_text("Every harbour sells ")
    wait_until(editor.get_list_items, has_server_order)
    editor.press_keys("Enter")
    wait_until_equal(editor.get_text, "Every harbour sells \n")

    editor.replace_text("Every harbour sells ")
    wait_until(editor.get_list_items, has_server_order)
    editor.press_keys("Escape")
    editor.write("m")
    wait_until(editor.get_list_items, lambda items: items[:1] == ["maps"])
    editor.press_keys("Tab")
    wait_until_equal(editor.get_text, "Every harbour sells maps")


@pytest.mark.parametrize("key_interval_ms", [0, 15, 40, 70, 100])
def test_list_mode_opens_no_list_at_sentence_start(editor, harbour_model, key_interval_ms):
    editor.configure_workspace(models=[harbour_model], display="list")
    editor.clear_text()
    for sentence in ["Our lighthouse keeper. ", "Every harbour sells maps. ", "Grandmother. "]:
        editor.write(sentence, key_interval_ms)
        editor.wait_until_synchronized()
        editor.page.wait_for_timeout(LIST_DELAY_MS)
        assert editor.get_list_items() == []
    editor.write("Señor. ", key_interval_ms)
    editor.press_keys("Control+Space")
    wait_until_contains(editor.get_list_items, "Every")
    editor.clear_text()  # The server reads open files, and would offer this text in later tests.


def test_late_automatic_trigger_opens_no_list_at_sentence_start(editor, harbour_model):
    """The page receives the extension's command to open the list only after the sentence has ended."""
    editor.configure_workspace(models=[harbour_model], display="list")
    editor.clear_text()
    editor.wait_until_synchronized()
    request_count = len(editor.wiretap.get_completion_positions())
    with editor.hold_incoming_messages():
        editor.write("G")
        wait_until(lambda: len(editor.wiretap.get_completion_positions()) > request_count)
        editor.page.wait_for_timeout(LIST_DELAY_MS)
        editor.write("randmother. ")
        editor.page.wait_for_timeout(STALL_TIME_MS)
    editor.wait_until_synchronized()
    editor.page.wait_for_timeout(LIST_DELAY_MS)
    assert (editor.get_text(), editor.get_list_items()) == ("Grandmother. ", [])
    editor.clear_text()  # The server reads open files, and would offer this text in later tests.


def test_fast_backspace_over_space_opens_no_list(editor):
    editor.write("keeper p", key_interval_ms=0)
    editor.press_keys("Backspace", "Backspace", "Backspace")
    editor.wait_until_synchronized()
    editor.page.wait_for_timeout(LIST_DELAY_MS)
    assert (editor.get_text(), editor.get_list_items()) == ("Our lighthouse keepe", [])
    editor.clear_text()  # The server reads open files, and would offer this text in later tests.


def test_list_mode_opens_no_snippets_in_code(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], display="list")
    editor.replace_text("~~~\nlin")
    # The second request is sent after the response to the first has been handled.
    for column, letter in [(3, ""), (4, "k")]:
        editor.write(letter)
        wait_until_contains(editor.wiretap.get_completion_positions, {"line": 1, "character": column})
    assert editor.get_list_items() == []


def test_model_change_applies_without_restart(editor, forest_model):
    process_ids = editor.wiretap.get_process_ids()
    editor.configure_workspace(models=[forest_model])
    editor.type_until_ghost_text("Our lighthouse ", "Our lighthouse overlooks")
    editor.configure_workspace(models=["nowhere.db"])
    wait_until_contains(editor.get_notifications, "nowhere.db")
    assert editor.wiretap.get_process_ids() == process_ids


def test_programming_language_is_served_only_in_comments(editor, harbour_model):
    editor.open_file("query.sql")
    editor.status_item.wait_for(state="hidden")
    editor.configure_workspace(models=[harbour_model], languages=["sql"])
    editor.wait_until_served("query.sql")
    editor.replace_text("-- Every harbour sells ")
    editor.press_keys("Control+Space")
    wait_until(editor.get_list_items, has_server_order)
    editor.press_keys("Enter")
    wait_until_equal(editor.get_text, "-- Every harbour sells \n")

    # In code, the editor's own word list opens automatically, and Enter accepts from it.
    editor.write("select lighthouses, ")
    # VS Code drops a list if a key precedes an extension's response, so this word is typed slowly.
    editor.write("light", key_interval_ms=200)
    wait_until_equal(editor.get_list_items, ["lighthouses"])
    editor.press_keys("Enter")
    wait_until_equal(editor.get_text, "-- Every harbour sells \nselect lighthouses, lighthouses")


def test_commit_box_gets_ghost_text(editor):
    editor.open_commit_box()
    screen_text = editor.type_until_ghost_text("Our lighthouse ", "Our lighthouse keeper")
    editor.accept()
    editor.write(", or not")
    wait_until_equal(editor.get_text, f"{screen_text}, or not")


def test_enter_in_commit_box_does_not_accept_list_item(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], display="list")
    editor.open_commit_box()
    editor.replace_text("Grandm")
    wait_until_contains(editor.get_list_items, "Grandmother")
    editor.press_keys("Enter")
    wait_until_equal(editor.get_text, "Grandm\n")


def test_status_item_pauses_and_resumes(editor):
    editor.status_item.click()
    editor.wait_for_status("paused")
    editor.open_file("paused.txt")
    editor.replace_text("Every harbour sells ")
    editor.press_keys("Control+Space")
    wait_until(editor.is_list_empty)
    assert editor.get_screen_text() == "Every harbour sells "
    assert editor.wiretap.get_settings()["learn"] is False

    editor.status_item.click()
    editor.open_served("paused.txt")
    editor.type_until_ghost_text("Our lighthouse ", "Our lighthouse keeper")


def test_restart_is_logged_without_document_text(editor):
    start_count = len(editor.wiretap.get_process_ids())
    editor.run_command("Foreword: Restart")
    wait_until_equal(lambda: len(editor.wiretap.get_process_ids()), start_count + 1)
    editor.wait_until_served("notes-")
    editor.type_until_ghost_text("Our lighthouse ", "Our lighthouse keeper")
    editor.run_command("Foreword: Show Log")
    editor.page.locator(".output-view .view-line", has_text="foreword-ls").first.wait_for()
    editor.run_command("View: Toggle Panel Visibility")
    assert "lighthouse" not in editor.read_log()


def test_learn_and_forget_commands_change_suggestions(editor, tmp_path):
    (tmp_path / "a.md").write_text("We met the zorblatt today. We met the zorbing club.")
    (tmp_path / "b.md").write_text("Ask about the zorblatt tomorrow. Ask about the zorbing trip.")

    def get_learned_labels():
        editor.dismiss_result_notification()
        editor.open_served("learning.txt")
        return {label for label in editor.request_list("Feed the zorb") if label.startswith("zorb")}

    editor.clear_notifications()
    editor.run_command("Foreword: Learn from a Folder")
    editor.choose_directory(tmp_path, "Learn")
    assert get_learned_labels() == {"zorblatt", "zorbing"}

    editor.run_command("Foreword: Forget a Word")
    editor.page.get_by_text("Erase a word or passage").first.wait_for()
    editor.page.locator(".quick-input-box input").fill("zorbl")
    rows = editor.page.locator(".quick-input-list .monaco-list-row")
    rows.filter(has_text="as typed").wait_for()
    rows.filter(has_text="zorblatt").click()
    assert get_learned_labels() == {"zorbing"}

    editor.run_command("Foreword: Forget Everything")
    editor.click_button("Erase")
    assert get_learned_labels() == set()


def test_typed_and_saved_text_is_learned(editor, monkeypatch):
    for name, sentence in [
        ("monday.md", "We met the quillomat today. "),
        ("friday.md", "Ask about the quillomat now. "),
    ]:
        editor.open_served(name)
        editor.replace_text(sentence)
        editor.press_keys("Control+s")
        wait_until_equal((editor.workspace / name).read_text, sentence)
    editor.share_store(monkeypatch)
    with Session() as other_editor:
        wait_until_contains(lambda: other_editor.get_labels("Feed the quillo"), "quillomat")


def test_status_item_counts_keys_saved(editor):
    def get_keys_saved():
        match = re.search(r"Keys saved today: (\d+)", editor.wait_for_status("is on"))
        return int(match[1]) if match else 0

    initial_count = get_keys_saved()
    editor.accept()
    wait_until(get_keys_saved, lambda count: count > initial_count)
    editor.run_command("Foreword: Forget Everything")
    editor.click_button("Erase")
    wait_until_equal(get_keys_saved, 0)


def test_enabling_neural_offers_download_and_keeps_suggestions(editor, harbour_model):
    editor.write_workspace_settings(models=[harbour_model], neural=True)
    wait_until_contains(editor.get_notifications, "neural model is not set up")
    editor.click_button("Not Now")
    editor.open_served("neural.md")
    editor.type_until_ghost_text("Our lighthouse ", "Our lighthouse keeper")


def test_neural_setup_reports_its_result_and_clears_its_status(window):
    window.configure_workspace(neural=False)
    window.open_served("setup.md")
    try:
        for script, expected in {
            "echo Error: The disk is full. >&2; exit 1": "not set up. The disk is full.",
            "exit 0": "set up, but the setting foreword.neural is false",
        }.items():
            write_program(window.home / ".local" / "bin" / "foreword", script)
            window.clear_notifications()
            window.run_command("Foreword: Set Up the Neural Model")
            window.page.locator(".quick-input-list .monaco-list-row", has_text="270 MB").click()
            wait_until_contains(window.get_notifications, expected)
            window.wait_for_status("Neural model: off")
    finally:
        window.wiretap.install()
