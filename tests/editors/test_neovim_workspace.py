"""The workspace, passages and the user's word lists in Neovim."""

from itertools import product

import pytest

from editors import workspace_scenarios as scenarios
from editors.harness import (
    SIGNATURE,
    TWO_SIGNATURES,
    create_repository,
    wait_until,
    wait_until_contains,
    wait_until_equal,
)
from editors.typist import JOINED_WORDS

pytestmark = pytest.mark.editors


@pytest.fixture
def editor(unconfigured_neovim):
    create_repository(unconfigured_neovim.directory)
    unconfigured_neovim.set_up_plugin()
    unconfigured_neovim.open_file()
    return unconfigured_neovim


def test_passage_is_inserted_without_reformatting(editor):
    editor.nvim.command("setlocal autoindent textwidth=30 formatoptions=tcrq")
    editor.nvim.current.buffer[:] = TWO_SIGNATURES.split("\n")
    initial_text = editor.get_text()
    editor.send_keys("Gi")
    editor.write(SIGNATURE[:15])
    assert wait_until(editor.get_ghost_text, lambda text: "\n" in text) == SIGNATURE[15:]
    editor.send_keys("<Tab>!")
    assert editor.get_text() == f"{initial_text}{SIGNATURE}!"
    editor.send_keys("<Esc>u")
    assert editor.get_text() == initial_text


def test_wiki_link_lists_note_titles(editor):
    editor.send_keys("iSee [[")
    wait_until(editor.count_completions)  # The workspace is read in the background.
    editor.send_keys("<Esc>ccSee [[")
    wait_until_contains(editor.get_list_items, "Tide tables")
    for letter in "Tide t":
        editor.send_keys(letter)
        editor.wait_for_responses()
    editor.send_keys("<Tab>")
    assert editor.get_text() == "See [[Tide tables"


def test_list_item_replaces_the_rest_of_the_word(editor):
    editor.send_keys("iFor more informaxion, call.<Esc>Fxi<C-Space>")
    wait_until_equal(lambda: editor.get_list_items()[:1], ["information"])
    editor.send_keys("<Tab>")
    assert editor.get_text() == "For more information, call."


def test_added_and_blocked_words_persist_across_setup_calls(editor):
    editor.send_keys("iZorbl'att<Esc>hh:ForewordAddWord<CR>")
    assert "Zorbl'att" in editor.request_list("Ask Zor")
    editor.send_keys("<Esc>ccmuch<Esc>:ForewordBlockWord<CR>")
    editor.set_up_plugin(settings={"words": ["Quillomat"]})
    assert "much" not in editor.request_list("Thank you very ")
    assert "Quillomat" in editor.request_list("Ask Qui")
    assert "Zorbl'att" in editor.request_list("Ask Zor")
    editor.send_keys("<Esc>:ForewordAddWord much<CR>")
    assert "much" in editor.request_list("Thank you very ")


def test_add_and_block_take_a_whole_joined_word(editor):
    for line, word in JOINED_WORDS:
        editor.nvim.current.line = line.replace("|", "")
        editor.nvim.current.window.cursor = (1, line.encode().index(b"|"))
        assert f'will offer "{word}"' in editor.run_command("ForewordAddWord")
        assert f'will not offer "{word}"' in editor.run_command("ForewordBlockWord")


@pytest.fixture
def editor_with_notes(unconfigured_neovim):
    create_repository(unconfigured_neovim.directory)
    scenarios.write_workspace_files(unconfigured_neovim.directory)
    unconfigured_neovim.set_up_plugin()
    unconfigured_neovim.open_file("letter.md")
    scenarios.wait_until_indexed(unconfigured_neovim)
    return unconfigured_neovim


def test_closing_takes_one_accept_after_its_first_word(editor_with_notes):
    for closing, is_slow in product(scenarios.CLOSINGS, [True, False]):
        editor_with_notes.send_keys("<Esc>ggcG")
        scenarios.accept_closing(editor_with_notes, closing, is_slow)


def test_reference_is_accepted_without_a_second_closer_or_a_space(editor_with_notes):
    editor = editor_with_notes
    for before, closer, ghost_text, keys in scenarios.REFERENCES:
        editor.send_keys(f"<Esc>ggcG{closer}<Left>")
        editor.write(before)
        expected = scenarios.accept_reference(editor, before, closer, ghost_text, keys)
        assert editor.get_text() == expected
