"""Accepting a list item by its number in VS Code."""

import pytest

from editors.harness import LIST_ORDER, wait_until, wait_until_equal
from editors.typist import MISSPELLINGS
from editors.vscode import MANIFEST

pytestmark = pytest.mark.editors

SENTENCE_START = "Every harbour sells "


def get_rows(editor):
    return [" ".join(row.split()) for row in editor.get_list_rows()]


def number_labels(labels):
    return [f"{number} {label}" for number, label in enumerate(labels, 1)]


def assert_alt_1_opens_first_editor(editor):
    editor.press_keys("Alt+1")
    editor.page.wait_for_selector(".monaco-editor.focused[data-uri$='/start.txt']")


def test_macos_bindings_leave_option_digit_unbound():
    bindings = [binding for binding in MANIFEST["contributes"]["keybindings"] if binding["key"][-1].isdigit()]
    assert {(each["key"], each["mac"]) for each in bindings} == {(f"alt+{n}", f"ctrl+{n}") for n in range(1, 10)}


def test_alt_digit_accepts_the_item_that_shows_it(window, harbour_model):
    window.configure_workspace(models=[harbour_model], display="list", workspace=False)
    window.open_served("numbers.md")
    for keys, expected in [
        (["Alt+1"], "whelks"),
        (["Alt+3", *"today"], "maps today"),
        (["Alt+2", ","], "anchors,"),
        (["ArrowDown", "ArrowDown", "Alt+1"], "whelks"),
        (["Alt+9", "Alt+2"], "anchors"),
    ]:
        window.replace_text(SENTENCE_START)
        wait_until_equal(lambda: get_rows(window)[:3], number_labels(LIST_ORDER))
        window.press_keys(*keys)
        wait_until_equal(window.get_text, SENTENCE_START + expected)

    # The response for "m" is in transit, so the list still shows the previous items.
    window.replace_text(SENTENCE_START)
    wait_until_equal(lambda: get_rows(window)[:3], number_labels(LIST_ORDER))
    window.wait_until_synchronized()
    with window.hold_incoming_messages():
        window.press_keys("m")
        assert get_rows(window)[1] == "2 anchors"
        window.press_keys("Alt+2", *"today")
    wait_until_equal(window.get_text, f"{SENTENCE_START}anchors today")

    window.clear_text()
    assert_alt_1_opens_first_editor(window)


def test_other_extensions_items_are_not_numbered(window, harbour_model):
    window.configure_workspace(models=[harbour_model], workspace=False)
    window.open_served("other-provider.txt")
    for typed, number, expected in [("", 2, "anchors"), ("wh", 1, "whelks")]:
        window.request_list(SENTENCE_START + typed)
        assert "wh" in get_rows(window)
        window.press_keys(f"Alt+{number}")
        wait_until_equal(window.get_text, SENTENCE_START + expected)

    window.request_list(SENTENCE_START)
    window.write("@")
    wait_until_equal(lambda: get_rows(window), ["#tag", "aardvark", "wh"])
    assert_alt_1_opens_first_editor(window)


def test_correction_keeps_its_rank_and_replaces_the_word_mid_line(window):
    window.configure_workspace(workspace=False, maxItems=12)
    window.open_served("corrections.txt")
    for text, correction in MISSPELLINGS:
        window.replace_text(f"{text}, they say.")
        window.press_keys(*["ArrowLeft"] * len(", they say."))
        window.open_list()
        labels = list(window.wiretap.get_latest_list_texts())
        wait_until_equal(lambda: get_rows(window), number_labels(labels[:9]) + labels[9:])
        window.press_keys(f"Alt+{labels.index(correction) + 1}", *"it")
        wait_until_equal(window.get_text, f"{text.rpartition(' ')[0]} {correction} it, they say.")

    window.request_list("It is a")
    labels = wait_until(window.get_list_items, lambda items: len(items) > 9)
    assert get_rows(window)[8:10] == [f"9 {labels[8]}", labels[9]]
    window.press_keys("Alt+9")
    wait_until_equal(window.get_text, f"It is {labels[8]}")
