"""Neovim's own features beside the plugin: macros, built-in completion and help."""

import shutil

import pytest

from editors.harness import REPOSITORY, SIGNATURE, TWO_SIGNATURES, wait_until, wait_until_contains

pytestmark = pytest.mark.editors


@pytest.fixture
def editor(unconfigured_neovim, harbour_model):
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model]})
    unconfigured_neovim.open_file("notes.txt")
    return unconfigured_neovim


def send_key_groups(editor, key_groups):
    """Wait for the server's responses after each group."""
    for keys in key_groups:
        editor.send_keys(keys)
        editor.wait_for_responses()


@pytest.mark.parametrize(
    ("key_groups", "expected"),
    [
        (["Every harbour sells wh", "<Tab>"], "Every harbour sells whelks"),
        (["Every harbour sells wh", "<Tab>", "today"], "Every harbour sells whelks today"),
        (["Every harbour sells wh", "<Tab>", "<C-k>e'"], "Every harbour sells whelks é"),
        (["<Tab>Every harbour sells wh", "<Tab>", "!!<Tab>"], "\tEvery harbour sells whelks!!\t"),
        (["Our lighthouse kee", "<C-Right>", "s"], "Our lighthouse keepers"),
        (["Every harbour sells wh", "<C-e>", "y"], "Every harbour sells why"),
        (["Every harbour sells ", "<M-]>", "<Tab>", "too"], "Every harbour sells anchors too"),
        (["Every harbour sells wh<C-Space>", "<Tab>", "too"], "Every harbour sells whelks too"),
        (["Every harbour sells <C-Space>", "<C-n>", "<C-n>", "<C-y>", "too"], "Every harbour sells anchors too"),
        (["Every harbour sells <C-Space>", "<C-n>", "<C-e>", "fish"], "Every harbour sells fish"),
        (["À Señor Müller prefers voi", "<C-Right>", "!"], "À Señor Müller prefers voilà!"),
    ],
)
def test_macro_replays_the_inserted_text(editor, key_groups, expected):
    editor.nvim.command("setlocal noexpandtab noautoindent")
    send_key_groups(editor, ["qqo", *key_groups])
    editor.send_keys("<Esc>q2@q")
    assert editor.get_text() == f"\n{expected}" * 3


def test_macro_bypasses_mappings_for_accepted_text_and_can_be_appended_to(editor):
    editor.nvim.command("inoremap lk <Esc>")
    editor.nvim.command("inoremap ks <Esc>")
    editor.send_keys("qqo<Esc>qqQA")
    editor.nvim.api.paste("\t", False, -1)
    send_key_groups(editor, ["Every harbour sells wh", "<Tab>"])
    editor.send_keys("<Esc>q@q")
    assert editor.get_text().split() == "Every harbour sells whelks".split() * 2


def test_macro_replays_a_passage_of_several_lines(unconfigured_neovim):
    unconfigured_neovim.set_up_plugin()
    unconfigured_neovim.open_file()
    unconfigured_neovim.nvim.current.buffer[:] = TWO_SIGNATURES.split("\n")
    unconfigured_neovim.send_keys("GqqA")
    unconfigured_neovim.write(SIGNATURE[:15])
    wait_until_contains(unconfigured_neovim.get_ghost_text, "\n")
    unconfigured_neovim.send_keys("<Tab><Esc>qo<Esc>0D@q")
    assert unconfigured_neovim.get_text() == f"{TWO_SIGNATURES}{SIGNATURE}\n{SIGNATURE}"


BUILT_IN_COMPLETIONS = [
    ["Every harbour sells wh", "<C-p>"],
    ["Every harbour sells wh", "<C-n>", "<C-n>"],
    ["Every harbour sells wha", "<C-p>", "<C-e>"],
    ["Every harbour sells wh", "<C-p>", "<C-y>", "s"],
    ["Every harb", "<C-x>", "<C-l>"],
    ["Every harbour sells lantrens", "<C-x>", "s"],
]


def run_built_in_completions(editor):
    editor.nvim.command("setlocal spell")
    results = []
    for key_groups in BUILT_IN_COMPLETIONS:
        editor.nvim.current.buffer[:] = ["Every harbour has wheels and a wharf"]
        editor.send_keys("o")
        for keys in key_groups:
            editor.send_keys(keys)
            if editor.is_served():
                editor.wait_for_responses()
        results.append(editor.get_text().split("\n")[1])
        editor.send_keys("<Esc>")
    return results


def test_built_in_completion_inserts_as_without_the_plugin(unconfigured_neovim, harbour_model):
    unconfigured_neovim.nvim.command("edit plain.txt")
    expected = run_built_in_completions(unconfigured_neovim)
    assert expected[0] == "Every harbour sells wharf"
    unconfigured_neovim.nvim.command("bwipeout!")
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model]})
    unconfigured_neovim.open_file("served.txt")
    assert run_built_in_completions(unconfigured_neovim) == expected

    unconfigured_neovim.send_keys("oEvery harbour sells <C-Space>")
    wait_until(unconfigured_neovim.get_list_items)
    unconfigured_neovim.send_keys("<C-c>")
    assert run_built_in_completions(unconfigured_neovim) == expected


def test_built_in_completion_follows_an_open_list(editor):
    editor.nvim.current.buffer[:] = ["Every harbour sells nothing"]
    editor.send_keys("oEvery harbour sells <C-Space>")
    wait_until(editor.get_list_items)
    editor.send_keys("<C-x><C-l>")
    assert editor.get_text() == "Every harbour sells nothing\nEvery harbour sells nothing"


def test_list_that_becomes_empty_ends_the_completion(editor):
    editor.send_keys("iEvery harbour sells <C-Space>")
    wait_until(editor.get_list_items)
    send_key_groups(editor, "qqzzxj")
    assert editor.nvim.eval("[pumvisible(), complete_info().mode, &l:completeopt]") == [0, "", ""]
    assert editor.get_text() == "Every harbour sells qqzzxj"


def test_help_opens_with_only_the_runtime_path_set(unconfigured_neovim):
    unconfigured_neovim.nvim.command("help foreword")
    assert unconfigured_neovim.nvim.current.buffer.name.endswith("foreword.txt")


def test_help_tags_are_current_and_cover_every_command(editor, tmp_path):
    help_directory = REPOSITORY / "editors" / "nvim" / "doc"
    shutil.copy(help_directory / "foreword.txt", tmp_path)
    editor.nvim.command(f"helptags {tmp_path}")
    tags = (help_directory / "tags").read_text()
    assert (tmp_path / "tags").read_text() == tags
    commands = editor.nvim.api.buf_get_commands(0, {})
    assert commands
    assert [name for name in commands if f":{name}\t" not in tags] == []
