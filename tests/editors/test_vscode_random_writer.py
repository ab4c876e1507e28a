"""A seeded random writer in VS Code, whose text must match the reference model of the deferred space."""

import re
import time

import pytest

from editors.harness import wait_until, wait_until_equal
from editors.random_writer import TRAILING_WHITESPACE, RandomWriter
from editors.vscode import launch_vscode

pytestmark = pytest.mark.editors

SETTINGS = {
    "files.autoSave": "afterDelay",
    "files.autoSaveDelay": 300,
    "files.trimTrailingWhitespace": True,
    "editor.autoClosingBrackets": "beforeWhitespace",
    "editor.autoClosingQuotes": "never",
    "editor.autoClosingOvertype": "always",
    "editor.autoClosingDelete": "always",
    # The driver reads the text from the page, so every line must be in the viewport and rendered in full.
    "editor.stopRenderingLineAfter": -1,
    "editor.scrollBeyondLastLine": False,
    "editor.fontSize": 6,
    "editor.lineHeight": 8,
    "editor.occurrencesHighlight": "off",
    "breadcrumbs.enabled": False,
    "foreword.learn": False,
    "foreword.workspace": False,
}
VIEWPORT_SIZE = {"width": 900, "height": 1400}
# VS Code sends no inline request after some inputs. After this many polls the writer continues without ghost text.
# Each poll waits for the server and for a frame, so a loaded machine gets more time.
MAX_POLL_COUNT = 15
POLL_INTERVAL = 0.02
MAX_ARROW_KEY_COUNT = 8
# VS Code holds a started auto-save until this many seconds after an undo or redo, even if that left the text clean.
AUTO_SAVE_THROTTLE = 0.5
# VS Code's word accept takes one word, one run of whitespace, or the punctuation before either.
FIRST_WORD = re.compile(r"\w+(?:'\w+)*|\s+|\W+?(?:\s+|(?=\w)|\Z)")

READ_STATE = """async () => {
    await new Promise((done) => requestAnimationFrame(() => done()));
    const lines = [...document.querySelectorAll('.monaco-editor.focused .lines-content > .view-lines > .view-line')]
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => [...line.querySelectorAll(':scope > span > span:not([class*=ghost-text-decoration])')]
            .map((span) => span.textContent).join('').replaceAll('\\u00a0', ' '));
    return [lines, document.getElementById('status.editor.selection').textContent];
}"""


class VSCodeDriver:
    """Implements `EditorDriver`."""

    def __init__(self, editor):
        self.editor = editor
        self.throttle_end_time = 0
        self.is_request_expected = False

    def read_lines_and_position(self):
        lines, status = self.editor.page.evaluate(READ_STATE)
        row, column = re.search(r"Ln (\d+), Col (\d+)", status).groups()
        return lines, (int(row) - 1, int(column) - 1)

    def get_state(self):
        lines, (row, column) = self.read_lines_and_position()
        return "\n".join(lines), sum(len(line) + 1 for line in lines[:row]) + column

    def type_keys(self, text, interval):
        for index, character in enumerate(text):
            time.sleep(interval if index else 0)
            self.editor.write(character, key_interval_ms=0)
        self.is_request_expected = True

    def get_ghost_text(self):
        """Return ghost text only when the page shows the server's latest response, which no later one can replace."""
        if not self.is_request_expected:
            return ""
        self.editor.wait_until_synchronized()
        for _ in range(MAX_POLL_COUNT):
            response = self.editor.wiretap.get_latest_ghost_text()
            if response == (self.read_lines_and_position()[1], self.editor.get_ghost_text()):
                return response[1]
            time.sleep(POLL_INTERVAL)
        return ""

    def accept_ghost_text(self):
        self.editor.accept()

    def accept_ghost_word(self, ghost_text):
        self.editor.accept_word()
        return FIRST_WORD.match(ghost_text)[0]

    def accept_list_item(self):
        if not (labels := self.editor.open_list()):
            self.editor.press_keys("Escape")
            return None
        # If ghost text is showing, VS Code selects the longest item that it starts with, which may not be the first.
        self.editor.press_keys(*["ArrowUp"] * self.editor.get_selected_list_index())
        # A label omits the separator that its item inserts before a following bracket.
        text = self.editor.wiretap.get_latest_list_texts()[labels[0]]
        self.editor.accept()
        return text

    def move_cursor(self, offset):
        text, cursor = self.get_state()
        if offset == len(text):
            self.editor.press_keys("Control+End")
        elif abs(offset - cursor) <= MAX_ARROW_KEY_COUNT:
            self.editor.press_keys(*["ArrowRight" if offset > cursor else "ArrowLeft"] * abs(offset - cursor))
        else:
            lines = text[:offset].split("\n")
            self.editor.press_keys("Control+g")
            self.editor.page.locator(".quick-input-box input").fill(f":{len(lines)}:{len(lines[-1]) + 1}")
            self.editor.page.locator(".quick-input-list .monaco-list-row", has_text=f"line {len(lines)} ").wait_for()
            self.editor.press_keys("Enter")
            self.editor.page.wait_for_selector(".monaco-editor.focused")
        self.is_request_expected = False

    def delete_backward(self):
        self.editor.press_keys("Backspace")
        self.is_request_expected = True

    def run_history_command(self, key):
        self.editor.press_keys(key)
        self.editor.wait_until_synchronized()
        self.throttle_end_time = time.monotonic() + AUTO_SAVE_THROTTLE
        self.is_request_expected = False

    def undo(self):
        self.run_history_command("Control+z")

    def redo(self):
        self.run_history_command("Control+y")

    def save(self):
        # A timer of the page fires after the throttle's, however late that is.
        delay_ms = max(self.throttle_end_time - time.monotonic(), 0) * 1000
        self.editor.page.evaluate("(delay) => new Promise((done) => setTimeout(done, delay))", delay_ms)
        self.editor.save_after_auto_save()
        wait_until(self.get_state, lambda state: not TRAILING_WHITESPACE.search(state[0]))


@pytest.fixture(scope="module")
def editor(browser, tmp_path_factory, phrase_model):
    settings = SETTINGS | {"foreword.models": [phrase_model]}
    with launch_vscode(browser, tmp_path_factory.mktemp("vscode"), settings=settings) as editor:
        editor.page.set_viewport_size(VIEWPORT_SIZE)
        yield editor


def test_first_list_item_is_accepted_when_ghost_text_preselects_passage(editor):
    passage = "Our lighthouse keeper polishes brass lanterns nightly at the pier."
    repeated_text = "".join(f"{passage}\n\n{day} was calm.\n\n" for day in ["Monday", "Friday", "Sunday"])
    (editor.workspace / "passage.txt").write_text(f"{repeated_text}Our lighthouse keeper polishes brass l")
    editor.open_served("passage.txt")
    editor.press_keys("Control+End", "a")
    assert editor.wait_for_ghost_text("brass la") == "nterns nightly at the pier."
    labels = editor.open_list()
    assert (labels[0], labels[editor.get_selected_list_index()]) == ("lanterns", "lanterns nightly at the pier.")
    editor.press_keys("Escape")
    assert editor.wait_for_ghost_text("brass la") == "nterns nightly at the pier."

    assert VSCodeDriver(editor).accept_list_item() == "lanterns"
    wait_until_equal(editor.get_text, f"{repeated_text}Our lighthouse keeper polishes brass lanterns")


def test_list_item_before_bracket_is_accepted_with_separator(editor):
    (editor.workspace / "bracket.txt").write_text("Then our lighthouse ke(seven)")
    editor.open_served("bracket.txt")
    editor.press_keys("End", *["ArrowLeft"] * len("(seven)"))
    assert VSCodeDriver(editor).accept_list_item() == "keeper "
    wait_until_equal(editor.get_text, "Then our lighthouse keeper (seven)")


@pytest.mark.parametrize(("seed", "interval"), [(1, 0.015), (2, 0.2)])
def test_text_matches_reference_model(editor, seed, interval):
    path = editor.workspace / f"random-{seed}.txt"
    editor.open_served(path.name)
    writer = RandomWriter(VSCodeDriver(editor), seed, interval)
    writer.run(step_count=1000)
    writer.step_save()
    assert wait_until(path.read_text, lambda text: text == writer.model.text)
