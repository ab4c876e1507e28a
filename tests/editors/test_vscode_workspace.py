"""The workspace, passages and the writer's own words in VS Code."""

from itertools import cycle, product

import pytest

from editors import workspace_scenarios as scenarios
from editors.harness import (
    PUNCTUATED_TITLE,
    SIGNATURE,
    TWO_SIGNATURES,
    wait_until,
    wait_until_contains,
    wait_until_equal,
)
from editors.typist import JOINED_WORDS

pytestmark = pytest.mark.editors


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_passage_is_inserted_verbatim(window, line_end):
    name = f"letters-{len(line_end)}.txt"
    file = window.workspace / name
    file.write_text(TWO_SIGNATURES, newline=line_end)
    window.open_served(name)
    window.press_keys("Control+End")
    window.write(SIGNATURE[:15])
    assert window.wait_for_ghost_text(SIGNATURE[:15]) == SIGNATURE[15:]
    window.accept()
    window.write("!")
    window.press_keys("Control+s")
    wait_until_equal(file.read_bytes, f"{TWO_SIGNATURES}{SIGNATURE}!".replace("\n", line_end).encode())


def test_list_item_replaces_rest_of_word(window):
    window.open_served("inside.txt")
    window.replace_text("For more informaxion, call.")
    window.press_keys(*["ArrowLeft"] * len("xion, call."), "Control+Space")
    assert wait_until(window.get_list_items)[0] == "information"
    window.accept()
    wait_until_equal(window.get_text, "For more information, call.")


def test_added_and_blocked_words_merge_with_workspace_settings(window):
    window.write_workspace_settings(words=["Quillomat"], blockedWords=["kindly"])
    window.open_served("words.txt")
    window.replace_text("Zorbl'att")
    window.run_command("Foreword: Add the Word at the Cursor")
    wait_until_equal(lambda: window.wiretap.get_settings()["words"], ["Zorbl'att", "Quillomat"])
    assert "Zorbl'att" in window.request_list("Ask Zor")
    window.replace_text("much")
    window.run_command("Foreword: Block the Word at the Cursor")
    wait_until_equal(lambda: window.wiretap.get_settings()["blockedWords"], ["much", "kindly"])
    labels = window.request_list("Thank you very ")
    assert labels
    assert "much" not in labels


def test_double_bracket_lists_note_titles(window):
    window.open_served("links.md")
    window.write("See [[")
    wait_until(window.get_list_items)
    window.write("Tide t")
    wait_until_equal(window.get_list_items, ["Tide tables"])
    window.accept()
    wait_until_equal(window.get_text, "See [[Tide tables]]")


def test_title_list_stays_open_across_punctuation(window):
    title = PUNCTUATED_TITLE
    window.open_served("punctuation.md")
    window.write("See [[")
    wait_until_contains(window.get_list_items, title)
    for key in title.removesuffix("tes"):
        window.write(key)
        window.wait_until_synchronized()
        wait_until_contains(window.get_list_items, title)
    window.accept()
    wait_until_equal(window.get_text, f"See [[{title}]]")


def test_add_and_block_take_a_whole_joined_word(window):
    window.open_served("joined.txt")
    for (line, word), (verb, setting) in zip(JOINED_WORDS, cycle([("Add", "words"), ("Block", "blockedWords")])):
        window.replace_text(line.replace("|", ""))
        window.press_keys(*["ArrowLeft"] * len(line.partition("|")[2]))
        window.run_command(f"Foreword: {verb} the Word at the Cursor")
        wait_until_contains(lambda setting=setting: window.wiretap.get_settings()[setting], word)


@pytest.fixture(scope="module")
def window_with_notes(window):
    scenarios.write_workspace_files(window.workspace)
    window.open_served("letter.md")
    scenarios.wait_until_indexed(window)
    return window


def test_closing_takes_one_accept_after_its_first_word(window_with_notes):
    for closing, is_slow in product(scenarios.CLOSINGS, [True, False]):
        window_with_notes.clear_text()
        scenarios.accept_closing(window_with_notes, closing, is_slow)


def test_reference_is_accepted_without_a_second_closer_or_a_space(window_with_notes):
    window = window_with_notes
    for before, closer, ghost_text, keys in scenarios.REFERENCES:
        window.clear_text()
        if closer == "`":  # VS Code closes only brackets in Markdown.
            window.write(closer)
            window.press_keys("ArrowLeft")
        window.write(before)
        expected = scenarios.accept_reference(window, before, closer, ghost_text, keys)
        window.wait_until_synchronized()
        assert window.get_text() == expected


def test_markdown_path_list_still_opens_and_accepts(window_with_notes):
    window = window_with_notes
    window.clear_text()
    window.write("See [the log](")
    window.press_keys("Control+Space")
    wait_until_contains(window.get_list_items, "ferry.md")  # The Markdown extension has started.
    window.clear_text()
    window.write("See [the log](./")
    wait_until_contains(window.get_list_items, "ferry.md")
    window.write("oper")
    wait_until_equal(window.get_list_items, ["operation-log.md"])
    window.accept()
    wait_until_equal(window.get_text, "See [the log](./operation-log.md)")
