"""A driver for a real, embedded Neovim: it sends keys, and reads the buffer and the screen."""

import contextlib
from pathlib import Path

import pynvim
import pytest

from editors.harness import REPOSITORY, require_program, wait_until

RECORD_NOTIFICATIONS = """
_G.notifications = {}
vim.notify = function(message) table.insert(_G.notifications, message) end
vim.lsp.handlers["window/showMessage"] = function(_, params) vim.notify(params.message) end
"""

READ_GHOST_TEXT = """
local mark = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("foreword"), 0, -1, { details = true })[1]
local lines = mark and { mark[4].virt_text, unpack(mark[4].virt_lines or {}) } or {}
return vim.iter(lines):map(function(chunks) return chunks[1] and chunks[1][1] or "" end):join("\\n")
"""

REQUEST_COMPLETIONS = """
local client = vim.lsp.get_clients()[1]
local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
return client:request_sync("textDocument/completion", params, 60000).result.items
"""


class Neovim:
    def __init__(self, directory):
        self.directory = directory
        command = [require_program("nvim"), "--embed", "--headless", "--clean", "-n"]
        self.nvim = pynvim.attach("child", argv=command)
        self.nvim.chdir(str(directory))
        self.nvim.options["columns"] = 200
        self.run_lua("vim.opt.runtimepath:prepend(...)", str(REPOSITORY / "editors" / "nvim"))
        self.run_lua(RECORD_NOTIFICATIONS)

    def close(self):
        self.nvim.input("<C-\\><C-n>")
        with contextlib.suppress(OSError, EOFError):
            self.nvim.command("qall!")
        self.nvim.close()

    def run_lua(self, code, *arguments):
        return self.nvim.exec_lua(code, *arguments)

    def set_up_plugin(self, **options):
        self.run_lua("require('foreword').setup(...)", options)

    def open_file(self, name="notes.md"):
        self.nvim.command(f"edit {name}")
        wait_until(self.is_served)

    def is_served(self):
        return self.run_lua("return #vim.lsp.get_clients({ bufnr = 0, name = 'foreword' }) > 0")

    def send_keys(self, keys):
        """Send `keys`, in Vim's key notation, as one burst, and wait until Neovim has processed them."""
        self.nvim.input(keys)
        self.nvim.eval("0")

    def write(self, text):
        """Type the literal `text`, one key at a time."""
        for key in text:
            self.send_keys(key.replace("<", "<lt>"))

    def enable_auto_pairs(self):
        self.run_lua((Path(__file__).parent / "neovim_auto_pairs.lua").read_text(encoding="utf-8"))

    def accept(self):
        self.send_keys("<Tab>")

    def accept_word(self):
        self.send_keys("<C-Right>")

    def get_ghost_text(self):
        return self.run_lua(READ_GHOST_TEXT)

    def wait_for_ghost_text(self, _text):
        return wait_until(self.get_ghost_text)

    def wait_for_responses(self):
        """Wait until no request to the server is pending."""
        wait_until(lambda: self.run_lua("return vim.tbl_isempty(vim.lsp.get_clients()[1].requests)"))

    def get_text(self):
        return "\n".join(self.nvim.current.buffer[:])

    def get_screen_line(self):
        """Return the cursor's line as it is rendered, including ghost text."""
        self.nvim.command("redraw")
        cells = "map(range(1, &columns), {_, column -> screenstring(winline(), column)})"
        return self.nvim.eval(f"join({cells}, '')").rstrip()

    def get_menu_items(self):
        return self.nvim.call("complete_info", ["items"])["items"] if self.nvim.call("pumvisible") else []

    def get_list_items(self):
        return [item["word"] for item in self.get_menu_items()]

    def get_list_rows(self):
        """Return the list's labels as they are rendered, with their numbers."""
        return [item["abbr"] for item in self.get_menu_items()]

    def request_list(self, text):
        """Replace the buffer's contents by typing `text`, then request the list and return its items."""
        self.send_keys(f"<Esc>ggcG{text}<C-Space>")
        self.wait_for_responses()
        return self.get_list_items()

    def request_completion_labels(self):
        """Return the labels of the server's list at the cursor, without opening it."""
        return [item["label"] for item in self.run_lua(REQUEST_COMPLETIONS)]

    def count_completions(self):
        return len(self.request_completion_labels())

    def get_notifications(self):
        return "\n".join(self.run_lua("return _G.notifications"))

    def run_command(self, command):
        """Run an Ex command that ends with a notification, and return that notification."""
        self.run_lua("_G.notifications = {}")
        self.nvim.command(command)
        return wait_until(self.get_notifications)

    def wait_for_saves(self):
        """Return once the server has written every save so far. Its commands run after them."""
        request = "vim.lsp.get_clients({ bufnr = 0 })[1]:request_sync('workspace/executeCommand', ..., 60000)"
        assert self.run_lua(f"return {request}.result", {"command": "foreword-ls.stats", "arguments": []})

    def get_status(self):
        return self.nvim.api.eval_statusline("%{v:lua.require'foreword'.status()}", {})["str"]

    def check_health(self):
        self.nvim.command("checkhealth foreword")
        return self.get_text()


@pytest.fixture(name="editor")
def insert_mode_editor(unconfigured_neovim, harbour_model):
    """Neovim in Insert mode, in an empty text file that is served with `harbour_model`."""
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model]})
    unconfigured_neovim.open_file("notes.txt")
    unconfigured_neovim.send_keys("i")
    return unconfigured_neovim
