"""The deferred space in Neovim."""

import pytest

from editors.harness import wait_until, wait_until_equal
from editors.neovim import insert_mode_editor  # noqa: F401
from editors.typist import KEYS_AFTER_ACCEPT, accept_and_type

pytestmark = pytest.mark.editors

SENTENCE = "Every harbour sells whelks"


def accept_ghost_text(editor):
    accept_and_type(editor, "", "")


def accept_list_item(editor, keys="<Tab>"):
    editor.send_keys("Every harbour sells wh<C-Space>")
    wait_until_equal(lambda: editor.get_list_items()[:1], ["whelks"])
    editor.send_keys(keys)


def assert_keys_after_accept(editor, cases, accept=accept_ghost_text):
    """Each case is the keys typed after an accept, and the expected text with `{}` for the accepted sentence."""
    for keys, expected in cases:
        editor.send_keys('<Esc>gg"_cG')
        accept(editor)
        editor.send_keys(keys)
        assert editor.get_text() == expected.format(SENTENCE), keys


@pytest.mark.parametrize("has_auto_pairs", [False, True])
def test_only_a_letter_or_digit_gets_a_space(editor, has_auto_pairs):
    editor.nvim.command("set formatoptions= comments=")
    if has_auto_pairs:
        editor.enable_auto_pairs()
    for before, keys, expected in KEYS_AFTER_ACCEPT:
        editor.send_keys("<Esc>ggcG")
        accept_and_type(editor, before, keys)
        assert editor.get_text() == expected.format(SENTENCE)


def test_letters_are_unicode_letters_of_scripts_with_spaces(editor):
    editor.nvim.command("setlocal iskeyword+=-")
    spaced = [(text, f"{{}} {text}") for text in ["étude", "Łódź", "рыба", "ψάρι", "물고기", "سمك", "٣"]]
    unspaced = [(text, f"{{}}{text}") for text in ["魚", "さかな", "ปลา", "’s", "—", "×", "²", "»", "🙂", "_", "-"]]
    assert_keys_after_accept(editor, [*spaced, *unspaced, ("<C-k>e'tude", "{} étude"), ("<C-k>-M", "{}—")])


def test_text_that_is_not_typed_gets_no_space_and_loses_nothing(editor):
    editor.nvim.command("let @a = ', today' | let @b = 'today' | inoremap <C-l> mapped")
    editor.run_lua("vim.keymap.set('i', '<C-j>', function() vim.api.nvim_feedkeys('fed', 'in', false) end)")
    cases = [("<C-r>a", "{}, today"), ("<C-r>b", "{}today"), ("<C-r>=6*7<CR>", "{}42"), ("<C-r><C-o>b", "{}today")]
    assert_keys_after_accept(editor, [*cases, ("<C-l>", "{}mapped"), ("<C-j>", "{}fed")])


def test_paste_gets_no_space_and_clears_the_flag(editor):
    accept_ghost_text(editor)
    editor.nvim.api.paste("hell", False, -1)
    editor.send_keys("s")
    assert editor.get_text() == f"{SENTENCE}hells"


def test_edits_and_moves_clear_the_flag(editor):
    editor.nvim.command("inoremap <C-l> <Cmd>call cursor(1, 1)<CR>")
    same_position = [(f"{keys}x", "{}x") for keys in ["<Left><Right>", "<BS>s", "<Esc>a"]]
    line_start = [(f"{keys}x", "x{}") for keys in ["<Home>", "<C-o>0", "<C-l>"]]
    assert_keys_after_accept(editor, [("<Esc>u", ""), ("<Esc>", "{}"), *same_position, *line_start])


def test_ctrl_c_clears_the_flag(editor):
    accept_ghost_text(editor)
    editor.send_keys("<C-c>")  # It discards the keys that are typed ahead.
    editor.send_keys("ax")
    assert editor.get_text() == f"{SENTENCE}x"


def test_commands_that_neither_edit_nor_move_keep_the_flag(editor):
    editor.nvim.command("inoremap <C-s> <Cmd>write<CR>")
    commands = ["<C-o>zz", "<C-o>:write<CR>", "<C-s>"]
    assert_keys_after_accept(editor, [(keys + word, "{} today") for keys in commands for word in ["today", " today"]])


def test_list_accept_defers_the_space(editor):
    cases = [("today", "{} today"), (" today", "{} today"), (", today", "{}, today"), ("<Esc>", "{}")]
    assert_keys_after_accept(editor, cases, accept_list_item)
    assert_keys_after_accept(editor, cases, lambda editor: accept_list_item(editor, "<C-n><C-y>"))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("<Tab><Home>", "government report"),
        ("<Tab><C-o>0", "government report"),
        ("<C-Right><Home>", "government report"),
        ("<Tab>audit ", "government audit report"),
        # Only the separator is left, and is not ghost text, so Tab runs its own mapping.
        ("ment<Tab>", "government|report"),
    ],
)
def test_separator_before_a_following_word_is_ordinary_text(unconfigured_neovim, keys, expected):
    unconfigured_neovim.set_up_plugin(settings={"neural": False})
    unconfigured_neovim.open_file("notes.txt")
    unconfigured_neovim.nvim.command("inoremap <Tab> <Bar>")
    unconfigured_neovim.send_keys("ireport<Home>Read the govern")
    wait_until_equal(unconfigured_neovim.get_ghost_text, "ment ")
    unconfigured_neovim.send_keys(f"{keys}<Esc>:write<CR>")
    assert (unconfigured_neovim.directory / "notes.txt").read_text() == f"Read the {expected}\n"


@pytest.mark.parametrize("accept", [accept_ghost_text, accept_list_item])
def test_space_is_deferred_mid_line_and_inside_auto_closed_brackets(editor, accept):
    editor.enable_auto_pairs()
    editor.send_keys(" and more<Home>")
    accept(editor)
    editor.send_keys("today<End><CR><CR>[")
    accept(editor)
    editor.send_keys("today].")
    assert editor.get_text() == f"{SENTENCE} today and more\n\n[{SENTENCE} today]."


def test_auto_pair_sees_the_accepted_word_before_an_apostrophe(editor):
    editor.nvim.vars["pair_quotes"] = True
    editor.enable_auto_pairs()
    editor.write("It is secrets any")
    wait_until_equal(editor.get_ghost_text, "more")
    editor.send_keys("<Tab>'s '")
    assert editor.get_text() == "It is secrets anymore's ''"


def test_word_accept_sets_no_flag(editor):
    editor.write("Our lighthouse kee")
    wait_until(editor.get_ghost_text)
    editor.send_keys("<C-Right>s")
    assert editor.get_text() == "Our lighthouse keepers"


def test_deferred_space_wraps_at_textwidth(editor):
    editor.nvim.command(f"setlocal textwidth={len(SENTENCE) + 1} formatoptions=t")
    assert_keys_after_accept(editor, [("a", "{}\na")])


def test_abbreviations_and_mappings_of_letters_still_apply(editor):
    editor.nvim.command("iabbrev tdy today")
    editor.nvim.command("iabbrev whelks snails")
    editor.nvim.command("inoremap jk <Esc>")
    assert_keys_after_accept(editor, [("tdy.", "{} today."), ("just", "{} just"), ("jk", "{}")])


def test_deferred_space_repeats_and_undoes_with_the_insertion(editor):
    accept_and_type(editor, "", "today\n")
    editor.send_keys("<Esc>.")
    assert editor.get_text() == f"{SENTENCE} today\n" * 2
    editor.send_keys("uu")
    assert editor.get_text() == ""


def test_trailing_space_false_disables_the_deferred_space(editor, harbour_model):
    editor.set_up_plugin(settings={"models": [harbour_model], "trailingSpace": False})
    assert_keys_after_accept(editor, [("hell", "{}hell")])
    assert_keys_after_accept(editor, [("hell", "{}hell")], accept_list_item)
