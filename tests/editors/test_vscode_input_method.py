"""Input methods whose provisional text is Latin letters. The extension detects one for the lifetime of the window."""

import pytest

from editors.harness import wait_until_equal
from editors.typist import accept_and_type

pytestmark = pytest.mark.editors

SENTENCE = "Every harbour sells whelks"


@pytest.fixture
def editor(window, harbour_model):
    """An empty file, in a window in which one word has been typed with pinyin."""
    window.configure_workspace(models=[harbour_model], learn=False, workspace=False)
    window.compose_word(["h", "ha", "hao", "好"])
    window.clear_text()
    return window


@pytest.mark.parametrize(
    ("texts", "expected"), [(["n", "ni", "你"], "你"), (["e", "ê", "êm", "êm"], " êm")], ids=["pinyin", "Telex"]
)
def test_composition_after_accept_is_not_corrupted(editor, texts, expected):
    accept_and_type(editor, "", "")
    editor.compose_word(texts)
    editor.write(".")
    wait_until_equal(editor.get_text, f"{SENTENCE}{expected}.")


@pytest.mark.parametrize(("key", "expected"), [("o", " to"), ("Home", " t"), ("Control+s", " t")])
def test_directly_typed_letter_gets_space_at_next_input(editor, key, expected):
    accept_and_type(editor, "", "t")
    editor.press_keys(key)
    wait_until_equal(editor.get_text, SENTENCE + expected)
