"""Accepting a list item by its number in Neovim."""

import pynvim
import pytest

from editors.harness import LIST_ORDER, wait_until
from editors.neovim import insert_mode_editor  # noqa: F401
from editors.typist import MISSPELLINGS

pytestmark = pytest.mark.editors

SENTENCE_START = "Every harbour sells "


def test_alt_digit_accepts_the_item_that_shows_it(editor):
    editor.request_list(SENTENCE_START)
    assert editor.get_list_rows()[:3] == [f"{number} {word}" for number, word in enumerate(LIST_ORDER, 1)]
    # Each key sequence is one burst, so no response arrives within it.
    for keys, expected in [
        ("<M-1>", "whelks"),
        ("<M-3>today", "maps today"),
        ("<M-2>, too", "anchors, too"),
        ("<C-n><C-n><C-n><M-1>", "whelks"),
        ("<C-n><C-n><M-2>", "anchors"),
        ("<Down><M-3>", "maps"),
        ("w<M-2>today", "anchors today"),
        ("<M-9><M-2>", "anchors"),
    ]:
        editor.request_list(SENTENCE_START)
        editor.send_keys(keys)
        assert (keys, editor.get_text()) == (keys, SENTENCE_START + expected)


def test_numbered_accept_is_repeated_by_dot_and_by_a_macro(editor):
    editor.send_keys(f"<Esc>qqo{SENTENCE_START}")
    editor.send_keys("<C-Space>")
    wait_until(editor.get_list_items)
    for keys in ["<M-9>", "<M-3>", "today", "<Esc>q.@q"]:
        editor.send_keys(keys)
    assert editor.get_text() == f"\n{SENTENCE_START}maps today" * 3


def test_user_mapping_applies_unless_the_list_is_open(editor):
    editor.nvim.command("inoremap <buffer> <M-1> [mine]")
    editor.request_list(SENTENCE_START)
    editor.send_keys("<M-1><M-1>")
    assert editor.get_text() == f"{SENTENCE_START}whelks[mine]"

    editor.send_keys(f"<Esc>cc{SENTENCE_START}wh")
    wait_until(editor.get_ghost_text)
    editor.send_keys("<M-1>")
    assert editor.get_text() == f"{SENTENCE_START}wh[mine]"

    editor.send_keys("<Esc>ccsalt sand sa<C-n>")
    assert editor.get_list_items() == ["salt", "sand"]
    editor.send_keys("<M-1>")
    assert editor.get_text() == "salt sand salt[mine]"


def test_accept_item_option_selects_the_keys_and_numbers(editor, harbour_model):
    settings = {"models": [harbour_model]}
    editor.set_up_plugin(settings=settings, keys={"accept_item": ["<F1>", "<F2>"]})
    editor.request_list(SENTENCE_START)
    assert editor.get_list_rows()[:3] == ["1 whelks", "2 anchors", "  maps"]
    assert editor.nvim.call("maparg", "<M-3>", "i") == ""
    editor.send_keys("<F2>")
    assert editor.get_text() == f"{SENTENCE_START}anchors"

    editor.set_up_plugin(settings=settings, keys={"accept_item": False})
    editor.request_list(SENTENCE_START)
    assert editor.get_list_rows()[:3] == LIST_ORDER
    with pytest.raises(pynvim.NvimError, match=r"keys\.accept_item: expected a list of keys"):
        editor.set_up_plugin(keys={"accept_item": "<F1>"})


def test_correction_keeps_its_rank_and_replaces_the_word_mid_line(unconfigured_neovim):
    editor = unconfigured_neovim
    editor.set_up_plugin()
    editor.open_file()
    for text, correction in MISSPELLINGS:
        editor.request_list(f"{text}, they say.{'<Left>' * len(', they say.')}")
        labels = editor.request_completion_labels()
        assert editor.get_list_rows() == [f"{number} {label}" for number, label in enumerate(labels, 1)]
        editor.send_keys(f"<M-{labels.index(correction) + 1}>it")
        assert editor.get_text() == f"{text.rpartition(' ')[0]} {correction} it, they say."

    editor.request_list(f"For more informaxion, call.{'<Left>' * len('xion, call.')}")
    editor.send_keys("<M-1>")
    assert editor.get_text() == "For more information, call."
