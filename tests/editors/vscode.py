"""Drives a real VS Code (code-server in Chromium) with the packaged extension, through the keyboard and the DOM."""

import contextlib
import functools
import json
import os
import re
import signal
import subprocess
from urllib.parse import quote

from editors.harness import REPOSITORY, TIMEOUT, require_dependency, require_program, wait_until, wait_until_equal
from editors.probe import package_probe, read_idle_state
from editors.wiretap import Wiretap
from foreword.store.personal import get_default_store_path
from personal_store import StoreFile

EXTENSION = REPOSITORY / "editors" / "vscode" / "foreword.vsix"
MANIFEST = json.loads(EXTENSION.with_name("package.json").read_bytes())
DEFAULTS = {name: entry["default"] for name, entry in MANIFEST["contributes"]["configuration"]["properties"].items()}

# These only hide unused views and reduce CPU load. None affects suggestions.
WORKBENCH_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "scm.autoReveal": False,
    "git.autorefresh": False,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "workbench.reduceMotion": "on",
}

# VS Code shows at most three notifications in this time, and hides any more in the notification center.
TOAST_RATE_LIMIT_MS = 800

READ_LINES = """(withGhost) => [...document.querySelectorAll('.monaco-editor.focused .view-line')]
    .sort((a, b) => a.offsetTop - b.offsetTop)
    .map((line) => [...line.querySelectorAll(':scope > span > span')]
        .filter((span) => withGhost || !span.className.includes('ghost-text'))
        .map((span) => span.textContent).join(''))
    .join('\\n').replaceAll('\\u00a0', ' ')"""

READ_URI = "document.querySelector('.monaco-editor.focused').dataset.uri"

READ_GHOST_TEXT = """(tail) => {
    const editor = document.querySelector('.monaco-editor.focused');
    const spans = [...editor.querySelectorAll('.lines-content > .view-lines > :has([class*=ghost-text]) span > span')];
    const text = (elements) => elements.map((each) => each.textContent).join('').replaceAll('\\u00a0', ' ');
    const ghost = spans.filter((span) => span.className.includes('ghost-text'));
    const nextLines = [...editor.querySelectorAll('.suggest-preview-text .view-line')].map((line) => text([line]));
    return text(spans.slice(0, spans.indexOf(ghost[0]))).endsWith(tail) ? [text(ghost), ...nextLines].join('\\n') : '';
}"""

# VS Code reads each WebSocket message with a FileReader, one at a time, so holding a read holds all later messages.
HOLD_MESSAGES = """() => {
    const { readAsArrayBuffer } = FileReader.prototype;
    const reads = [];
    FileReader.prototype.readAsArrayBuffer = function (blob) { reads.push(() => readAsArrayBuffer.call(this, blob)); };
    window.releaseMessages = () => {
        FileReader.prototype.readAsArrayBuffer = readAsArrayBuffer;
        reads.forEach((read) => read());
    };
}"""


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")


@contextlib.contextmanager
def launch_vscode(browser, directory, *, settings=None, path=None, trusted=True, workspace_name="workspace"):
    """Start VS Code with a fresh profile and home, on the workspace `directory / workspace_name`.

    `path` is its PATH. The default has the `Wiretap` wrapper of the server and the system's programs.
    """
    require_dependency(EXTENSION.exists(), "The extension is not packaged")
    home, workspace, output = directory / "home", directory / workspace_name, directory / "code-server.log"
    workspace.mkdir(exist_ok=True)
    wiretap = Wiretap(directory)
    if path is None:
        path = os.pathsep.join([str(wiretap.install().parent), os.defpath])
    write_json(home / "profile" / "User" / "settings.json", WORKBENCH_SETTINGS | (settings or {}))
    write_json(home / "config.yaml", {"auth": "none", "bind-addr": "127.0.0.1:0"})
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    # VSCODE_CLI keeps VS Code from reading PATH from a login shell.
    environment |= {"HOME": str(home), "PATH": path, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    command = [require_program("code-server"), "--config", home / "config.yaml"]
    command += ["--user-data-dir", home / "profile", "--extensions-dir", home / "extensions"]
    install_options = ["--install-extension", EXTENSION, "--install-extension", package_probe(directory)]
    subprocess.run([*command, *install_options], env=environment, check=True, capture_output=True)

    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    command += ["--disable-workspace-trust"] if trusted else []
    with output.open("w") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        address = wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+/", output.read_text()))[0]
        with browser.new_context(viewport={"width": 1200, "height": 700}) as context:
            page = context.new_page()
            page.set_default_timeout(TIMEOUT * 1000)
            page.goto(f"{address}?folder={quote(str(workspace))}")
            page.wait_for_selector(".explorer-folders-view")
            yield VSCode(page, workspace, home, wiretap)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class VSCode:
    def __init__(self, page, workspace, home, wiretap):
        self.page, self.workspace, self.home, self.wiretap = page, workspace, home, wiretap
        self.workspace_settings = {}

    def share_store(self, monkeypatch):
        """Point the test's environment at this window's personal store and key, and return the store."""
        monkeypatch.setenv("XDG_DATA_HOME", str(self.home / ".local" / "share"))
        monkeypatch.setenv("XDG_STATE_HOME", str(self.home / ".local" / "state"))
        return StoreFile(get_default_store_path())

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def write(self, text, key_interval_ms=15):
        self.page.keyboard.type(text, delay=key_interval_ms)

    def accept(self):
        self.press_keys("Tab")

    def accept_word(self):
        self.press_keys("Control+ArrowRight")

    def compose_word(self, texts):
        """Run one composition of an input method. The last of `texts` is committed, and the others are provisional."""
        for text in texts[:-1]:
            selection = {"selectionStart": len(text), "selectionEnd": len(text)}
            self.devtools.send("Input.imeSetComposition", {"text": text} | selection)
            self.wait_until_synchronized()
        self.devtools.send("Input.insertText", {"text": texts[-1]})

    @functools.cached_property
    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    @contextlib.contextmanager
    def hold_incoming_messages(self):
        """Delay every message from the extension host to the page until the block ends."""
        self.page.evaluate(HOLD_MESSAGES)
        try:
            yield
        finally:
            self.page.evaluate("releaseMessages()")

    def wait_for_frames(self):
        """Wait until the page has rendered every input that it has received."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def wait_until_synchronized(self):
        """Wait until the extension has handled every input, its edits are rendered, and the server has the text."""

        def is_synchronized():
            read_idle_state(self.home)
            server_text = self.wiretap.get_text(self.page.evaluate(READ_URI))
            self.wait_for_frames()
            return server_text == self.get_text()

        wait_until(is_synchronized)

    def save_after_auto_save(self):
        """Save manually once no auto-save is pending, and wait until the save has finished.

        VS Code merges a manual save into a running auto-save, which keeps the whitespace before the cursor. With a
        short auto-save delay the tab never shows the dirty state, so that is read from the extension host.
        """
        state = wait_until(lambda: read_idle_state(self.home), lambda state: not state["isSavePending"])
        self.press_keys("Control+s")
        wait_until(lambda: read_idle_state(self.home)["manualSaveCount"] > state["manualSaveCount"])

    def type_before_word(self):
        """Produce `We read the gov|report` with the bundled model, and wait for the ghost text with its separator."""
        self.configure_workspace(learn=False, workspace=False)
        self.write("We read the report")
        self.press_keys("Escape", *["ArrowLeft"] * len("report"))
        self.write("gov")
        assert self.wait_for_ghost_text("the gov") == "ernment "

    def get_ghost_text(self):
        return self.page.evaluate(READ_GHOST_TEXT, "")

    def open_notebook_cell(self, name):
        """Create a notebook with one empty Markdown cell, and edit that cell."""
        cell = {"cell_type": "markdown", "metadata": {}, "source": []}
        write_json(self.workspace / name, {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 2})
        self.quick_open(str(self.workspace / name), name)
        self.page.locator(".notebook-editor .markdown-cell-row").first.wait_for(state="attached")
        self.run_command("Notebook: Edit Cell")
        self.page.wait_for_selector(".notebook-editor .monaco-editor.focused")
        self.wait_until_served(f"{name}#")

    def choose_item(self, query, label):
        self.page.locator(".quick-input-box input").fill(query)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()

    def quick_open(self, query, label):
        self.press_keys("Escape", "Control+p")
        self.choose_item(query, label)

    def run_command(self, command):
        self.quick_open(f">{command}", command)

    def choose_directory(self, directory, button):
        """Choose `directory` in the open dialog. The dialog loads asynchronously, so wait until it lists a child."""
        (directory / "marker").mkdir()
        rows = self.page.locator(".quick-input-list .monaco-list-row")
        rows.filter(has_text=".vscode").wait_for()
        self.page.locator(".quick-input-box input").fill(f"{directory}/")
        rows.filter(has_text="marker").wait_for()
        self.click_button(button)
        self.page.locator(".quick-input-widget").wait_for(state="hidden")

    def click_button(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def open_file(self, name):
        path = self.workspace / name
        path.touch()
        self.quick_open(str(path), path.name)
        self.page.wait_for_selector(f".monaco-editor.focused[data-uri$='/{name}']")

    def open_served(self, name):
        self.open_file(name)
        self.wait_until_served(name)

    def open_untitled(self):
        self.run_command("File: New Untitled Text File")
        self.page.wait_for_selector(".monaco-editor.focused[data-uri^='untitled:']")
        self.wait_until_served("untitled:")

    def open_commit_box(self):
        self.press_keys("Control+Shift+g")
        self.page.locator(".scm-editor .monaco-editor").click()
        self.page.wait_for_selector(".scm-editor .monaco-editor.focused")
        self.wait_until_idle()

    def wait_until_served(self, name):
        wait_until(lambda: self.wiretap.has_opened(name))
        self.wait_for_status("is on")
        self.wait_until_idle()

    def wait_until_idle(self):
        """Wait for an idle callback. A new editor requests no ghost text until the page has been idle."""
        self.page.evaluate("new Promise((done) => requestIdleCallback(() => done(), { timeout: 10000 }))")

    def write_workspace_settings(self, **settings):
        values = {f"foreword.{name}": value for name, value in settings.items()}
        write_json(self.workspace / ".vscode" / "settings.json", values)

    def configure_workspace(self, **settings):
        """Replace the workspace's settings, and wait until they have been sent to the server."""
        self.write_workspace_settings(**settings)
        expected = {name: DEFAULTS[f"foreword.{name}"] for name in self.workspace_settings} | settings
        self.workspace_settings = settings
        wait_until(
            self.wiretap.get_settings,
            lambda sent: all(sent.get(name, value) == value for name, value in expected.items()),
        )

    def clear_text(self):
        self.press_keys("Escape", "Control+a", "Delete")
        wait_until_equal(self.get_text, "")

    def replace_text(self, text):
        self.clear_text()
        self.write(text)
        wait_until_equal(self.get_text, text)

    def type_until_ghost_text(self, text, expected_prefix):
        self.replace_text(text)
        return wait_until(self.get_screen_text, lambda screen: screen.startswith(expected_prefix))

    def wait_for_ghost_text(self, text):
        # A long line may wrap, so only the last word of `text` is certain to be on the ghost text's line.
        tail = re.search(r"\S* ?\Z", text)[0]
        return wait_until(lambda: self.page.evaluate(READ_GHOST_TEXT, tail))

    def save_and_read(self, name):
        self.press_keys("Control+s")
        return wait_until((self.workspace / name).read_text)

    def get_text(self):
        return self.page.evaluate(READ_LINES, False)

    def get_screen_text(self):
        """Return the rendered text, including ghost text."""
        return self.page.evaluate(READ_LINES, True)

    def get_list_rows(self):
        """Return the list's labels as they are rendered, with their numbers."""
        return self.page.locator(".suggest-widget.visible .monaco-list-row .label-name").all_text_contents()

    def get_list_items(self):
        return [re.sub(r"^\s[1-9\u2007]\s", "", row) for row in self.get_list_rows()]

    def open_list(self):
        """Request the list, and return its labels once it is visible."""
        self.press_keys("Control+Space")
        wait_until(lambda: self.get_list_items() or self.is_list_empty())
        return self.get_list_items()

    def request_list(self, text):
        """Replace the text with `text`, and return the labels of the list at its end."""
        self.replace_text(text)
        return self.open_list()

    def get_selected_list_index(self):
        return int(self.page.locator(".suggest-widget.visible .monaco-list-row.focused").get_attribute("data-index"))

    def is_list_empty(self):
        return self.page.locator(".suggest-widget.visible .message", has_text="No suggestions.").is_visible()

    def get_notifications(self):
        return "\n".join(self.page.locator(".notification-list-item-message").all_text_contents())

    def clear_notifications(self):
        self.run_command("Notifications: Clear All Notifications")
        wait_until_equal(self.get_notifications, "")
        self.page.wait_for_timeout(TOAST_RATE_LIMIT_MS)

    def dismiss_result_notification(self):
        """Wait for the notification with a command's result, and clear it."""
        self.page.locator(".notification-list-item:not(:has(.monaco-progress-container.active))").first.wait_for()
        self.clear_notifications()

    @property
    def status_item(self):
        return self.page.locator("[id='foreword.foreword.status']")

    def wait_for_status(self, pattern, timeout=TIMEOUT):
        return wait_until(lambda: self.status_item.get_attribute("aria-label"), re.compile(pattern).search, timeout)

    def read_log(self):
        return "".join(path.read_text() for path in self.home.glob("profile/logs/**/Foreword.log"))
