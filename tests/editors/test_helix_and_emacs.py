"""Helix and Emacs, configured as in their documentation and driven through tmux."""

import os
import re
import subprocess
from contextlib import suppress

import pytest

from editors.harness import REPOSITORY, require_program, wait_until, wait_until_contains, wait_until_equal
from editors.wiretap import Wiretap
from personal_store import StoreFile

pytestmark = pytest.mark.editors


def read_code_block(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]


class Terminal:
    """A private tmux server, in which the messages to and from `foreword-ls` are recorded."""

    def __init__(self, directory):
        self.directory, self.wiretap = directory, Wiretap(directory)
        path = os.pathsep.join([str(self.wiretap.install().parent), os.defpath])
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "TMUX"))}
        self.environment |= {"HOME": str(directory / "home"), "PATH": path, "LANG": "C.UTF-8"}

    def run_tmux(self, *arguments):
        command = [require_program("tmux"), "-S", "tmux", "-f", os.devnull, *arguments]
        return subprocess.run(command, cwd=self.directory, env=self.environment, capture_output=True, text=True).stdout

    def start_editor(self, *command, name):
        self.file = self.directory / name
        self.file.touch()
        self.run_tmux("new-session", "-d", "-x", "120", "-y", "30", *command, name)
        wait_until(lambda: self.wiretap.has_opened(name))

    def type_text(self, text):
        self.run_tmux("send-keys", "-l", text)

    def press_keys(self, *keys):
        self.run_tmux("send-keys", *keys)

    def get_screen(self):
        return self.run_tmux("capture-pane", "-p")

    def read_file(self):
        """Return None while the editor has renamed the file in order to save it."""
        with suppress(FileNotFoundError):
            return self.file.read_text()

    def wait_for_labels(self, column):
        return wait_until(lambda: self.wiretap.get_completion_labels(column))[-1]


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.run_tmux("kill-server")


def start_helix(terminal, name):
    config_directory = terminal.directory / "home" / ".config" / "helix"
    config_directory.mkdir(parents=True)
    (config_directory / "languages.toml").write_text(read_code_block("helix.md", "toml"))
    terminal.start_editor(require_program("hx"), name=name)
    terminal.press_keys("i")


def start_emacs(terminal, name):
    (terminal.directory / "init.el").write_text(read_code_block("emacs.md", "elisp"))
    terminal.start_editor(require_program("emacs"), "-nw", "-Q", "--load", "init.el", name=name)


@pytest.mark.parametrize("name", ["notes.md", "notes.txt"])
def test_helix_lists_words_while_typing_and_only_tab_accepts(terminal, name):
    start_helix(terminal, name)
    terminal.type_text("Thank you very ")
    wait_until_contains(terminal.get_screen, "much")
    terminal.press_keys("Enter", "Enter")
    terminal.type_text("Please do not hesit")
    wait_until_contains(terminal.get_screen, "hesitate")
    terminal.press_keys("Tab", ".", "Escape")
    wait_until_contains(terminal.get_screen, "NOR")
    terminal.type_text(":write\r")
    wait_until_equal(terminal.read_file, "Thank you very\n\nPlease do not hesitate.\n")


def test_helix_learns_typed_text_on_write_and_quit(terminal):
    start_helix(terminal, "notes.md")
    terminal.type_text("We asked Quorblex.")
    terminal.press_keys("Escape")
    wait_until_contains(terminal.get_screen, "NOR")
    terminal.type_text(":wq\r")
    store = StoreFile(terminal.directory / "home" / ".local" / "share" / "foreword" / "personal.db")
    wait_until_equal(lambda: store.count_documents("asked quorblex"), 1)


def test_emacs_shows_ghost_text_and_only_tab_accepts(terminal):
    start_emacs(terminal, "notes.txt")
    terminal.type_text("Please do not hesit")
    wait_until_contains(terminal.get_screen, "Please do not hesitate")
    terminal.press_keys("Tab")
    terminal.type_text(". We meet tomor")
    wait_until_contains(terminal.get_screen, "We meet tomorrow")
    terminal.press_keys("Enter", "C-x", "C-s")
    wait_until_equal(terminal.read_file, "Please do not hesitate. We meet tomor\n")


@pytest.mark.parametrize(("start", "key"), [(start_helix, "C-x"), (start_emacs, "C-M-i")], ids=["helix", "emacs"])
def test_non_prose_file_gets_suggestions_only_on_explicit_request(terminal, start, key):
    start(terminal, "requirements.txt")
    terminal.type_text("requ")
    assert terminal.wait_for_labels(4) == []
    terminal.press_keys(key)
    wait_until(lambda: terminal.wait_for_labels(4))


def test_helix_opens_no_list_inside_a_word(terminal):
    start_helix(terminal, "notes.txt")
    terminal.type_text("tion")
    terminal.press_keys("Home")
    terminal.type_text("informa")
    assert terminal.wait_for_labels(7) == []
