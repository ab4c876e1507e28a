"""Learning and forgetting while Neovim shows "Foreword paused"."""

import pytest

from editors.harness import wait_until, write_notes

pytestmark = pytest.mark.editors

WORDS = "mirabellow zebrafrog quorblex"
BUFFER_PAUSES = [
    ("ForewordToggle", "ForewordToggle"),
    ("let b:foreword_paused = v:true", "unlet b:foreword_paused"),
    ("let b:foreword_paused = 1", "let b:foreword_paused = 0"),
]
GLOBAL_PAUSES = [
    ("ForewordToggle!", "ForewordToggle!"),
    ("lua vim.g.foreword_paused = true", "lua vim.g.foreword_paused = false"),
    ("let g:foreword_paused = 1", "ForewordToggle!"),
]


@pytest.fixture
def editor(unconfigured_neovim):
    unconfigured_neovim.set_up_plugin(settings={"neural": False})
    return unconfigured_neovim


def append_sentence(editor, word):
    editor.send_keys(f"AWe asked {word} about it. <Esc>")


def save_buffer(editor, command="write"):
    editor.nvim.command(command)
    editor.wait_for_saves()


@pytest.mark.parametrize(("pause", "resume"), BUFFER_PAUSES + GLOBAL_PAUSES)
def test_only_text_typed_outside_the_pause_is_learned(editor, store, pause, resume):
    editor.open_file()
    append_sentence(editor, "Mirabellow")
    editor.nvim.command(pause)
    assert editor.get_status() == "Foreword paused"
    append_sentence(editor, "Zebrafrog")
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == set()

    editor.nvim.command(resume)
    assert editor.get_status() == "Foreword"
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == {"mirabellow"}
    append_sentence(editor, "Quorblex")
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == {"mirabellow", "quorblex"}


@pytest.mark.parametrize(("pause", "expected"), [("ForewordToggle", {"quorblex"}), ("ForewordToggle!", set())])
def test_other_buffers_learn_unless_the_pause_is_global(editor, store, pause, expected):
    editor.open_file("paused.md")
    editor.nvim.command(pause)
    append_sentence(editor, "Zebrafrog")
    save_buffer(editor)
    editor.open_file("other.md")
    append_sentence(editor, "Quorblex")
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == expected


def test_edit_from_another_buffer_follows_the_pause_of_the_edited_buffer(editor, store):
    editor.open_file("paused.md")
    editor.nvim.command("ForewordToggle")
    paused_buffer = editor.nvim.current.buffer
    editor.open_file("other.md")
    paused_buffer[:] = ["Ask Zebrafrog."]
    editor.nvim.command("buffer paused.md | ForewordToggle")
    editor.send_keys("oWe asked Quorblex about it.<Esc>")
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == {"quorblex"}


@pytest.mark.parametrize("command", ["write | edit", "saveas renamed.md"])
def test_pause_persists_when_the_document_is_reopened(editor, store, command):
    editor.open_file()
    editor.nvim.command("ForewordToggle")
    append_sentence(editor, "Mirabellow")
    editor.nvim.command(command)
    wait_until(editor.is_served)
    append_sentence(editor, "Zebrafrog")
    editor.nvim.command("ForewordToggle")
    append_sentence(editor, "Quorblex")
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == {"quorblex"}


def test_pause_of_an_unnamed_buffer_persists_after_its_first_save(editor, store):
    editor.send_keys("i")
    wait_until(editor.is_served)
    editor.send_keys("We asked Mirabellow about it. <Esc>:ForewordToggle<CR>")
    append_sentence(editor, "Zebrafrog")
    save_buffer(editor, "write named.md")
    assert store.find_stored_words(WORDS) == set()
    editor.nvim.command("ForewordToggle")
    save_buffer(editor)
    assert store.find_stored_words(WORDS) == {"mirabellow"}


def test_forget_works_when_neovim_starts_paused(editor, store, tmp_path):
    write_notes(tmp_path / "notes", "zorblatt")
    editor.nvim.command("let g:foreword_paused = v:true")
    editor.open_file()
    editor.run_command("ForewordLearn notes")
    assert store.find_stored_words("zorblatt tomorrow") == {"zorblatt", "tomorrow"}

    editor.run_command("ForewordForget zorblatt")
    assert store.find_stored_words("zorblatt tomorrow") == {"tomorrow"}
    editor.run_lua("vim.fn.confirm = function() return 1 end")
    editor.run_command("ForewordForgetAll")
    assert store.find_stored_words("zorblatt tomorrow") == set()
    assert editor.get_status() == "Foreword paused"
