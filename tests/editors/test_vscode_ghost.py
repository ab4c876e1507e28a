"""Ghost text in VS Code: its stability during typing, and the exact text after an accept."""

import itertools

import pytest

from editors.harness import wait_until, wait_until_equal
from editors.typist import KEYS_AFTER_ACCEPT, accept_and_type, accept_whole_sentence, simulate_touch_typist

pytestmark = pytest.mark.editors

SENTENCE = "Every harbour sells whelks"
KEY_INTERVAL_MS = 300
file_numbers = itertools.count()


@pytest.fixture
def editor(window, harbour_model):
    # The tests share a window, and the files of one would change the suggestions in the next.
    window.configure_workspace(models=[harbour_model], learn=False, workspace=False)
    window.open_served(f"ghost-{next(file_numbers)}.txt")
    return window


def test_touch_typist_produces_expected_text(window, phrase_model):
    window.configure_workspace(models=[phrase_model], learn=False)
    window.open_served("typist.txt")
    expected = simulate_touch_typist(window, seed=1)
    assert window.save_and_read("typist.txt") == expected


def test_next_key_decides_whether_space_is_inserted(editor):
    for before, keys, expected in KEYS_AFTER_ACCEPT:
        editor.clear_text()
        accept_and_type(editor, before, keys)
        wait_until_equal(editor.get_text, expected.format(SENTENCE))


def test_one_undo_removes_accepted_text(editor):
    accept_and_type(editor, "", "")
    editor.press_keys("Home", "Control+z")
    wait_until_equal(editor.get_text, "Every harbour sells wh")


def test_ghost_text_is_unchanged_while_typed_text_matches(editor):
    editor.write("Every harbour sells wh")
    for typed, letter in zip(["wh", "whe", "whel", "whelk"], ["e", "l", "k", ""], strict=True):
        assert typed + editor.wait_for_ghost_text(typed) == "whelks"
        editor.write(letter)
    editor.accept()
    editor.write(".")
    wait_until_equal(editor.get_text, f"{SENTENCE}.")


def test_ghost_text_continues_after_deferred_space(editor):
    editor.write(text := "Seven sailors men")
    text += editor.wait_for_ghost_text(text)
    editor.accept()
    ghost_text = editor.wait_for_ghost_text(text)
    editor.write(ghost_text[1])
    assert ghost_text[0] == " "
    assert editor.wait_for_ghost_text(text + ghost_text[:2]) == ghost_text[2:]


@pytest.mark.parametrize("keys", [list("ernment"), ["Control+ArrowRight"]], ids=["typed", "word accept"])
def test_whitespace_remainder_is_not_shown(editor, keys):
    editor.type_before_word()
    editor.press_keys(*keys)
    wait_until_equal(editor.get_screen_text, "We read the governmentreport")
    editor.press_keys("Tab")
    wait_until_equal(editor.get_text, "We read the government  report")  # The next tab stop is column 24.


def test_escape_dismisses_ghost_text_for_rest_of_word(editor):
    editor.write("Our lighthouse k")
    editor.wait_for_ghost_text("lighthouse k")
    editor.press_keys("Escape")
    editor.write("eep", key_interval_ms=KEY_INTERVAL_MS)
    editor.wait_until_synchronized()
    assert editor.get_screen_text() == "Our lighthouse keep"
    editor.write("er p")
    assert editor.wait_for_ghost_text("keeper p").startswith("olishes")


def test_selected_suggestion_persists_while_typed_text_matches(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], learn=False, workspace=False, words=["whelkstall"])
    editor.write("Every harbour sells wh")
    assert editor.wait_for_ghost_text("sells wh") == "elks"
    editor.press_keys("Alt+]")
    wait_until_equal(editor.get_screen_text, f"{SENTENCE}tall")
    for letter in "elk":
        editor.write(letter)
        wait_until(editor.wiretap.get_latest_ghost_text)
        editor.wait_until_synchronized()
        assert editor.get_screen_text() == f"{SENTENCE}tall"
    editor.accept()
    wait_until_equal(editor.get_text, f"{SENTENCE}tall")


@pytest.mark.parametrize("separator", ["", " "])
def test_next_ghost_text_follows_accept(editor, separator):
    accept_whole_sentence(editor, separator)


def test_manual_display_shows_suggestions_on_request(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], display="manual")
    editor.replace_text("Every harbour sells ")
    editor.press_keys("Alt+\\")
    assert editor.wait_for_ghost_text("sells ") == "whelks"
    editor.press_keys("Alt+]")
    wait_until_equal(editor.get_screen_text, "Every harbour sells anchors")
    editor.write("an")
    editor.accept()
    editor.write(".")
    wait_until_equal(editor.get_text, "Every harbour sells anchors.")


def test_cursors_in_different_words_get_no_suggestions(editor):
    editor.replace_text("Our lighthouse k\nOur lighthouse x")
    editor.press_keys("Escape", "ArrowUp", "End", "Shift+Alt+ArrowDown")
    editor.write("e")
    editor.press_keys("Control+Space")
    wait_until(editor.is_list_empty)
    assert editor.get_screen_text() == "Our lighthouse ke\nOur lighthouse xe"


def test_word_after_other_cursor_is_not_offered(editor):
    editor.configure_workspace(learn=False, workspace=False)
    editor.write("For more sheet\nFor more sheet")
    editor.press_keys("Escape", *["ArrowLeft"] * len("sheet"), "Shift+Alt+ArrowUp")
    editor.write("inform")
    expected = "For more information sheet\nFor more information sheet"
    wait_until_equal(editor.get_screen_text, expected)
    editor.accept()
    wait_until_equal(editor.get_text, expected)


@pytest.mark.parametrize("suffix", ["", ", they say"], ids=["line end", "mid-line"])
def test_cursors_in_same_word_each_get_ghost_text_once(editor, suffix):
    editor.write(f"Every harbour sells {suffix}\nEvery harbour sells {suffix}")
    editor.press_keys("Escape", *["ArrowLeft"] * len(suffix), "Shift+Alt+ArrowUp")
    editor.write("wh")
    expected = f"{SENTENCE}{suffix}\n{SENTENCE}{suffix}"
    wait_until_equal(editor.get_screen_text, expected)
    editor.accept()
    wait_until_equal(editor.get_text, expected)


def test_tab_after_accept_keeps_focus_in_commit_box(editor):
    editor.open_commit_box()
    editor.clear_text()
    accept_and_type(editor, "", "")
    editor.press_keys("Tab", "Tab")
    editor.write(" today")
    wait_until_equal(editor.get_text, f"{SENTENCE} today")


@pytest.mark.parametrize("key", [".", "Escape"])
def test_tab_leaves_commit_box_after_other_key(editor, key):
    editor.open_commit_box()
    editor.clear_text()
    accept_and_type(editor, "", "")
    editor.wait_until_synchronized()
    editor.press_keys(key)
    editor.page.wait_for_timeout(KEY_INTERVAL_MS)
    editor.wait_until_synchronized()
    editor.press_keys("Tab")
    editor.page.wait_for_selector(".scm-editor .monaco-editor:not(.focused)")
