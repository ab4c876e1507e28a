"""The deferred space in VS Code: an accept inserts only the suggestion, and a letter typed next gets a space first."""

import itertools

import pytest

from editors.harness import wait_until, wait_until_equal

pytestmark = pytest.mark.editors

PREFIX = "Every harbour sells wh"
SENTENCE = "Every harbour sells whelks"
file_numbers = itertools.count()


@pytest.fixture
def editor(window, harbour_model):
    """An empty Markdown file, in which VS Code closes brackets automatically."""
    window.configure_workspace(models=[harbour_model], learn=False, workspace=False)
    window.open_served(f"space-{next(file_numbers)}.md")
    return window


@pytest.fixture(params=["file", "commit box"])
def any_editor(editor, request):
    if request.param == "commit box":
        editor.open_commit_box()
        editor.clear_text()
    return editor


def accept_ghost_text(editor):
    editor.write(PREFIX)
    assert editor.wait_for_ghost_text(PREFIX) == "elks"
    editor.accept()


def accept_list_item(editor):
    editor.write(PREFIX)
    editor.press_keys("Control+Space")
    assert wait_until(editor.get_list_items)[0] == "whelks"
    editor.accept()


def assert_final_text(editor, expected):
    """Assert that the text is `expected` even after the extension has reacted to it."""
    wait_until_equal(editor.get_text, expected, timeout=30)
    editor.wait_until_synchronized()
    assert editor.get_text() == expected


@pytest.mark.parametrize("accept", [accept_ghost_text, accept_list_item])
def test_letter_or_digit_after_accept_gets_space(any_editor, accept):
    for keys in ["today", "É", "7 days"]:
        any_editor.clear_text()
        accept(any_editor)
        any_editor.write(keys)
        assert_final_text(any_editor, f"{SENTENCE} {keys}")


def test_other_keys_after_accept_are_inserted_as_typed(editor):
    for keys in ["", " today", "  today", " --force", " .gitignore", "~\\cite{x}", "[^1]", "'s", ", and", "\ntoday"]:
        editor.clear_text()
        accept_ghost_text(editor)
        editor.write(keys)
        assert_final_text(editor, SENTENCE + keys)


@pytest.mark.parametrize("accept", [accept_ghost_text, accept_list_item])
def test_space_is_inserted_inside_auto_closed_brackets(editor, accept):
    editor.write("[")
    wait_until_equal(editor.get_text, "[]")
    accept(editor)
    editor.write("today]")
    assert_final_text(editor, f"[{SENTENCE} today]")


def test_space_is_inserted_mid_line(editor):
    editor.write(", they say")
    editor.press_keys("Escape", "Home")
    accept_ghost_text(editor)
    editor.write("today")
    assert_final_text(editor, f"{SENTENCE} today, they say")


@pytest.mark.parametrize(("key", "expected"), [("End", "report"), ("x", "xreport")])
def test_separator_before_following_word_is_ordinary_text(editor, key, expected):
    editor.type_before_word()
    editor.accept()
    editor.press_keys(key)
    assert_final_text(editor, f"We read the government {expected}")


def test_cursor_move_clears_pending_space(editor):
    accept_ghost_text(editor)
    editor.press_keys("ArrowLeft", "ArrowRight")
    editor.write("x")
    assert_final_text(editor, f"{SENTENCE}x")


def test_editor_switch_clears_pending_space(editor):
    name = editor.page.locator(".tab.active .label-name").inner_text()
    accept_ghost_text(editor)
    editor.open_file("start.txt")
    editor.open_file(name)
    editor.write("x")
    assert_final_text(editor, f"{SENTENCE}x")


@pytest.mark.parametrize(
    ("key", "expected"), [("Backspace", "Every harbour sells whelkx)"), ("Delete", f"{SENTENCE}x")]
)
def test_deletion_clears_pending_space(editor, key, expected):
    editor.write(")")
    editor.press_keys("Home")
    accept_ghost_text(editor)
    editor.press_keys(key)
    editor.write("x")
    assert_final_text(editor, expected)


def test_word_accept_of_last_word_allows_suffix(editor):
    editor.write(PREFIX)
    assert editor.wait_for_ghost_text(PREFIX) == "elks"
    editor.accept_word()
    editor.write("y")
    assert_final_text(editor, f"{SENTENCE}y")


def test_no_space_is_inserted_when_setting_is_off(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], learn=False, workspace=False, trailingSpace=False)
    accept_ghost_text(editor)
    editor.write("y")
    assert_final_text(editor, f"{SENTENCE}y")


def test_pasted_letter_gets_no_space(editor):
    editor.write("y")
    editor.press_keys("Shift+Home", "Control+x")
    wait_until_equal(editor.get_text, "")
    editor.write(text := "Seven sailors men")
    text += editor.wait_for_ghost_text(text)
    editor.accept()
    editor.wait_for_ghost_text(text)
    editor.press_keys("Control+v")
    assert_final_text(editor, f"{text}y")


def test_space_is_undone_and_redone_with_its_letter(any_editor):
    accept_ghost_text(any_editor)
    any_editor.write("t")
    wait_until_equal(any_editor.get_text, f"{SENTENCE} t")
    for key, expected in [("z", SENTENCE), ("z", PREFIX), ("y", SENTENCE), ("y", f"{SENTENCE} t")]:
        any_editor.press_keys(f"Control+{key}")
        assert_final_text(any_editor, expected)


def test_redo_of_accept_sets_no_pending_space(editor):
    accept_ghost_text(editor)
    editor.press_keys("Control+z", "Control+y")
    editor.write("y")
    assert_final_text(editor, f"{SENTENCE}y")


def test_undo_of_line_deletion_restores_every_space(editor):
    accept_ghost_text(editor)
    editor.write(", and crabs and eels\nSecond line")
    editor.press_keys("Escape", "ArrowUp", "Control+Shift+k")
    wait_until_equal(editor.get_text, "Second line")
    editor.press_keys("Control+z")
    editor.press_keys("Control+End")
    editor.write(".")
    assert_final_text(editor, f"{SENTENCE}, and crabs and eels\nSecond line.")


@pytest.mark.parametrize(
    ("compositions", "expected"),
    [
        ([["'", "é"]], " é"),
        ([["\N{ACUTE ACCENT}", "é"]], " é"),
        ([["\N{MODIFIER LETTER CIRCUMFLEX ACCENT}", "ê"]], " ê"),
        ([["'", "'s"]], "'s"),
        ([["\N{FULLWIDTH LATIN SMALL LETTER K}", "か", "蚊"]], "蚊"),
        ([["ㅎ", "하", "한", "한"], ["ㄱ", "그", "글", "글"]], " 한글"),
    ],
    ids=["apostrophe", "acute", "circumflex", "no letter", "Japanese", "Korean"],
)
def test_composition_after_accept_is_not_corrupted(editor, compositions, expected):
    accept_ghost_text(editor)
    for texts in compositions:
        editor.compose_word(texts)
    editor.write("tude.")
    assert_final_text(editor, f"{SENTENCE}{expected}tude.")


def test_space_is_inserted_at_each_cursor(editor):
    editor.write("Every harbour sells \nEvery harbour sells ")
    editor.press_keys("Escape", "Shift+Alt+ArrowUp")
    editor.write("wh")
    wait_until_equal(editor.get_screen_text, f"{SENTENCE}\n{SENTENCE}", timeout=30)
    editor.accept()
    editor.write("today")
    assert_final_text(editor, f"{SENTENCE} today\n{SENTENCE} today")


def test_list_mode_lists_word_after_deferred_space(editor, harbour_model):
    editor.configure_workspace(models=[harbour_model], learn=False, workspace=False, display="list")
    editor.write("Our lighthouse k")
    wait_until(editor.get_list_items, lambda items: items[:1] == ["keeper"])
    editor.accept()
    editor.write("p")
    wait_until(editor.get_list_items, lambda items: items[:1] == ["polishes"], timeout=30)
    editor.accept()
    assert_final_text(editor, "Our lighthouse keeper polishes")
