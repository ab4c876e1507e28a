"""The deferred space in VS Code with auto-save and with save participants that edit the text."""

import json

import pytest

from editors.harness import wait_until_equal
from editors.vscode import launch_vscode

pytestmark = pytest.mark.editors

SENTENCE = "Every harbour sells whelks"
SETTINGS = {
    "files.trimTrailingWhitespace": True,
    "files.insertFinalNewline": True,
    "files.trimFinalNewlines": True,
    "files.autoSaveDelay": 300,
    "[markdown]": {"files.autoSave": "afterDelay"},
    "foreword.learn": False,
    "foreword.workspace": False,
}


@pytest.fixture(scope="module")
def editor(browser, tmp_path_factory, harbour_model):
    settings = SETTINGS | {"foreword.models": [harbour_model]}
    with launch_vscode(browser, tmp_path_factory.mktemp("vscode"), settings=settings) as editor:
        yield editor


def accept_ghost_text(editor):
    editor.write("Every harbour sells wh")
    assert editor.wait_for_ghost_text("sells wh") == "elks"
    editor.accept()


@pytest.mark.parametrize("keys", ["today", " today"], ids=["letter", "space"])
def test_explicit_save_keeps_pending_space(editor, keys):
    path = editor.workspace / f"explicit-{len(keys)}.txt"
    editor.open_served(path.name)
    editor.write("First line  \n")
    accept_ghost_text(editor)
    editor.press_keys("Control+s")
    wait_until_equal(path.read_text, f"First line\n{SENTENCE}\n")
    editor.write(keys)
    editor.press_keys("Control+s")
    wait_until_equal(path.read_text, f"First line\n{SENTENCE} today\n", timeout=30)


def test_save_directly_after_letter_includes_space(editor):
    path = editor.workspace / "immediate.txt"
    editor.open_served(path.name)
    accept_ghost_text(editor)
    editor.press_keys("t", "Control+s")
    wait_until_equal(path.read_text, f"{SENTENCE} t\n", timeout=30)


@pytest.mark.parametrize(
    ("name", "initial_text"), [("final-newline.md", ""), ("trim.md", "  \n\n\n")], ids=["final newline", "trim"]
)
def test_auto_save_keeps_pending_space(editor, name, initial_text):
    path = editor.workspace / name
    path.write_text(initial_text)
    editor.open_served(name)
    accept_ghost_text(editor)
    wait_until_equal(path.read_text, f"{SENTENCE}\n")
    editor.write("today")
    wait_until_equal(path.read_text, f"{SENTENCE} today\n", timeout=30)


def test_notebook_save_keeps_pending_space(editor):
    path = editor.workspace / "lab.ipynb"

    def read_cell():
        return "".join(json.loads(path.read_text() or "{}").get("cells", [{}])[0].get("source", [])).rstrip("\n")

    editor.open_notebook_cell(path.name)
    accept_ghost_text(editor)
    editor.press_keys("Control+s")
    wait_until_equal(read_cell, SENTENCE)
    editor.write("today")
    editor.press_keys("Control+s")
    wait_until_equal(read_cell, f"{SENTENCE} today", timeout=30)
