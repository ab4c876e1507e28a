"""Ghost text in Neovim: its stability while typing, dismissal, and the text that an accept inserts."""

import pytest

from editors.harness import wait_until, wait_until_contains, wait_until_equal
from editors.neovim import insert_mode_editor  # noqa: F401
from editors.typist import accept_whole_sentence, simulate_touch_typist

pytestmark = pytest.mark.editors

SENTENCE = "Every harbour sells whelks"


def test_touch_typist_produces_exactly_the_target_text(unconfigured_neovim, phrase_model):
    unconfigured_neovim.set_up_plugin(settings={"models": [phrase_model]})
    unconfigured_neovim.open_file("typist.txt")
    unconfigured_neovim.send_keys("i")
    expected = simulate_touch_typist(unconfigured_neovim, seed=1)
    unconfigured_neovim.send_keys("<Esc>:write<CR>")
    assert (unconfigured_neovim.directory / "typist.txt").read_text() == f"{expected}\n"


def test_accept_within_typeahead_inserts_the_exact_text(editor):
    editor.write("Every harbour sells wh")
    wait_until(editor.get_ghost_text)
    editor.send_keys("e<Tab>, too<CR><Esc>.")
    assert editor.get_text() == f"{SENTENCE}, too\n" * 2


def test_ghost_text_is_stable_until_its_last_letter_and_across_a_line_wrap(editor):
    editor.nvim.command("setlocal textwidth=23 formatoptions=t")
    editor.write("Every harbour sells wh")
    wait_until(editor.get_ghost_text)
    for typed_length, letter in enumerate("elk", start=1):
        editor.write(letter)
        editor.wait_for_responses()
        assert editor.get_ghost_text() == "elks"[typed_length:]
    editor.send_keys("<Tab>.")
    assert editor.get_text() == "Every harbour sells\nwhelks."


@pytest.mark.parametrize("separator", ["", " "])
def test_next_ghost_text_appears_after_an_accept(editor, separator):
    accept_whole_sentence(editor, separator)


@pytest.mark.parametrize("key_groups", [["<Tab>"], ["<C-n>", "<C-y>"]])
def test_next_ghost_text_appears_after_a_list_accept(editor, key_groups):
    editor.send_keys("Our lighthouse kee<C-Space>")
    wait_until_equal(lambda: editor.get_list_items()[:1], ["keeper"])
    for keys in key_groups:
        editor.send_keys(keys)
        editor.wait_for_responses()
    assert wait_until(editor.get_ghost_text).startswith(" polishes")
    editor.send_keys("p")
    assert (editor.get_text(), editor.get_ghost_text()[:7]) == ("Our lighthouse keeper p", "olishes")


def test_ghost_text_shows_while_autocomplete_has_no_menu(editor):
    editor.nvim.command("set autocomplete")
    editor.write("Our lighthouse kee")
    assert wait_until(editor.get_ghost_text).startswith("per")
    editor.send_keys("<C-Right>")
    assert editor.get_text() == "Our lighthouse keeper"


def test_ghost_text_shows_on_entering_insert_mode(editor):
    editor.send_keys("Our lighthouse <Esc>")
    editor.send_keys("A")
    assert wait_until(editor.get_ghost_text).startswith("keeper")


@pytest.mark.parametrize("keys", ["<C-e>", "<Esc>a", "<Esc>:write<CR>A"])
def test_dismissal_lasts_for_the_rest_of_the_word(editor, keys):
    editor.write("Our lighthouse ")
    wait_until(editor.get_ghost_text)
    editor.send_keys(keys)
    for key in ["k", "e", "x", "<BS>", "<BS>", "<BS>", "p", "<BS>", *"keeper"]:
        editor.send_keys(key)
        editor.wait_for_responses()
        assert editor.get_ghost_text() == ""
    editor.send_keys(" ")
    assert wait_until(editor.get_ghost_text).startswith("polishes")


def test_dismissal_after_an_accept_applies_to_the_next_word(editor):
    editor.write("Seven sailors men")
    wait_until(editor.get_ghost_text)
    editor.accept()
    next_word = wait_until(editor.get_ghost_text).split()[0]
    for key in ["<C-e>", " ", *next_word]:
        editor.send_keys(key)
        editor.wait_for_responses()
        assert editor.get_ghost_text() == ""
    editor.send_keys(" ")
    wait_until(editor.get_ghost_text)


def test_dismissal_survives_a_wrap_and_ends_on_request(editor):
    editor.nvim.command("setlocal textwidth=22 formatoptions=t")
    editor.write("Every harbour sells wh")
    wait_until(editor.get_ghost_text)
    editor.send_keys("<C-e>e")
    editor.wait_for_responses()
    assert (editor.get_ghost_text(), editor.get_text()) == ("", "Every harbour sells\nwhe")
    editor.send_keys("<M-]>")
    wait_until_equal(editor.get_ghost_text, "lks")


def test_dismissed_list_stays_closed_for_the_rest_of_the_word(editor, harbour_model):
    editor.set_up_plugin(settings={"models": [harbour_model], "display": "list"})
    editor.write("Our lighthouse k")
    editor.wait_for_responses()
    assert "keeper" in editor.get_list_items()
    for key in ["<C-e>", *"eeper"]:
        editor.send_keys(key)
        editor.wait_for_responses()
        assert editor.get_list_items() == []
    editor.send_keys(" ")
    wait_until_contains(editor.get_list_items, "polishes")


@pytest.mark.parametrize("display", ["ghost", "manual"])
def test_selected_candidate_persists_while_typed_text_matches(editor, harbour_model, display):
    editor.set_up_plugin(settings={"models": [harbour_model], "display": display})
    editor.write("Every harbour sells ")
    editor.wait_for_responses()
    for candidate in ["whelks", "anchors", "maps"][display == "ghost" :]:
        editor.send_keys("<M-]>")
        wait_until_equal(editor.get_ghost_text, candidate)
    for length, letter in enumerate("map", start=1):
        editor.send_keys(letter)
        editor.wait_for_responses()
        assert editor.get_ghost_text() == "maps"[length:]
    editor.send_keys("<Tab>too")
    assert editor.get_text() == "Every harbour sells maps too"


@pytest.mark.parametrize("display", ["ghost", "manual"])
def test_next_key_cycles_through_candidates(editor, harbour_model, display):
    editor.set_up_plugin(settings={"models": [harbour_model], "display": display})
    editor.write("Every harbour sells ")
    editor.wait_for_responses()
    if not editor.get_ghost_text():
        editor.send_keys("<M-]>")
    else:
        assert display == "ghost"
    wait_until_equal(editor.get_ghost_text, "whelks")
    for candidate in ("anchors", "maps"):
        editor.send_keys("<M-]>")
        wait_until_equal(editor.get_ghost_text, candidate)
    editor.send_keys("<Tab>.")
    assert editor.get_text() == "Every harbour sells maps."
