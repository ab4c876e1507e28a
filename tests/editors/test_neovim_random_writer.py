"""The random writer in Neovim, with auto-pairs, auto-save and trimming on."""

import re
import time

import pytest

from editors.random_writer import RandomWriter

pytestmark = pytest.mark.editors

ENABLE_AUTO_SAVE_AND_TRIMMING = r"""
local delay_ms = ...
local timer, is_auto_save = vim.uv.new_timer(), false
vim.g.auto_save_count = 0
vim.api.nvim_create_autocmd("BufWritePre", { callback = function()
  local view = vim.fn.winsaveview()
  -- An auto-save keeps the whitespace directly before the cursor.
  vim.cmd(is_auto_save and [[keeppatterns %s/\s\+$\%#\@!//e]] or [[keeppatterns %s/\s\+$//e]])
  vim.fn.winrestview(view)
end })
vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, { callback = function()
  timer:start(delay_ms, 0, vim.schedule_wrap(function()
    if vim.fn.mode(1) == "i" and vim.fn.pumvisible() == 0 then
      is_auto_save = true
      vim.cmd("silent update")
      is_auto_save = false
      vim.g.auto_save_count = vim.g.auto_save_count + 1
    end
  end))
end })
"""


class NeovimDriver:
    """The `EditorDriver` of the random writer. Neovim is in Insert mode between calls."""

    def __init__(self, editor):
        self.editor = editor

    def type_keys(self, text, interval):
        for index, character in enumerate(text):
            time.sleep(interval if index else 0)
            self.editor.nvim.input(character.replace("\n", "<CR>"))

    def get_ghost_text(self):
        self.editor.wait_for_responses()
        return self.editor.get_ghost_text()

    def accept_ghost_text(self):
        self.editor.nvim.input("<Tab>")

    def accept_ghost_word(self, ghost_text):
        self.editor.accept_word()
        word = re.match(r"[^\w\s]*\s+\S+|\S+", ghost_text)[0]
        return ghost_text if ghost_text.rstrip() == word else word

    def accept_list_item(self):
        self.editor.send_keys("<C-Space>")
        self.editor.wait_for_responses()
        items = self.editor.get_list_items()
        if items:
            self.editor.nvim.input("<Tab>")
        return items[0] if items else None

    def move_cursor(self, offset):
        lines = self.editor.get_text()[:offset].split("\n")
        self.editor.send_keys(f"<C-g>u<Cmd>call cursor({len(lines)}, {len(lines[-1].encode()) + 1})<CR>")

    def delete_backward(self):
        self.editor.send_keys("<BS>")

    def undo(self):
        # After a <C-o> command that prints a message, Neovim pauses for seconds.
        self.editor.send_keys("<C-o>:silent undo<CR>")

    def redo(self):
        self.editor.send_keys("<C-o>:silent redo<CR>")

    def save(self):
        self.editor.send_keys("<Cmd>silent write<CR>")

    def get_state(self):
        lines, (row, column) = self.editor.nvim.eval("[getline(1, '$'), [line('.'), charcol('.')]]")
        return "\n".join(lines), sum(len(line) + 1 for line in lines[: row - 1]) + column - 1


@pytest.mark.parametrize(("seed", "interval"), [(1, 0.015), (2, 0.2)])
def test_text_matches_the_reference_model_at_every_step(unconfigured_neovim, phrase_model, seed, interval):
    unconfigured_neovim.set_up_plugin(settings={"models": [phrase_model]})
    unconfigured_neovim.open_file("random.txt")
    unconfigured_neovim.nvim.command("setlocal formatoptions= comments= nofsync")
    unconfigured_neovim.enable_auto_pairs()
    unconfigured_neovim.run_lua(ENABLE_AUTO_SAVE_AND_TRIMMING, round(interval * 500))
    unconfigured_neovim.send_keys("i")
    writer = RandomWriter(NeovimDriver(unconfigured_neovim), seed, interval)
    writer.run(step_count=1000)
    writer.step_save()
    assert (unconfigured_neovim.directory / "random.txt").read_text(encoding="utf-8") == f"{writer.model.text}\n"
    assert unconfigured_neovim.nvim.vars["auto_save_count"] >= 50
    assert unconfigured_neovim.nvim.vvars["errmsg"] == ""
