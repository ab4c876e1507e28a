"""Common ways to create, edit and save a note. The personal store must learn from each."""

import pytest

from editors.harness import wait_until, wait_until_contains, wait_until_equal
from foreword.learning.extraction import NgramExtractor
from foreword.store.personal import PASSAGE
from foreword.text.markup import PLAIN

pytestmark = pytest.mark.editors

SENTENCE = "We asked Quorblex about the harbour today."


@pytest.fixture
def neovim(unconfigured_neovim):
    unconfigured_neovim.set_up_plugin(settings={"neural": False})
    return unconfigured_neovim


@pytest.mark.parametrize("start_keys", ["i", ":set filetype=markdown<CR>i"])
def test_neovim_learns_and_serves_new_buffer_after_first_save(neovim, store, start_keys):
    neovim.send_keys(start_keys)
    wait_until(neovim.is_served)
    neovim.send_keys(f"{SENTENCE}<Esc>:w note.md<CR>")
    wait_until_equal(lambda: store.count_documents("asked quorblex about"), 1)
    neovim.send_keys("oThank you very ")
    wait_until_contains(neovim.get_screen_line, "very much")
    neovim.send_keys("kindly<Esc>:w<CR>")
    wait_until_equal(lambda: store.count_documents("very kindly"), 1)


def test_neovim_learns_what_was_typed_before_a_pause_and_saveas(neovim, store):
    neovim.open_file("first.md")
    neovim.send_keys(f"i{SENTENCE}<Esc>:ForewordToggle<CR>:ForewordToggle<CR>:saveas second.md<CR>")
    wait_until_equal(lambda: store.count_documents("asked quorblex about"), 1)


def test_neovim_edits_keep_learned_ngrams(neovim, store):
    neovim.open_file()
    neovim.send_keys(f"i{SENTENCE}<CR><CR><Esc>:w<CR>")
    wait_until(lambda: store.count_documents("today"))
    ngrams = [ngram for ngram in NgramExtractor(SENTENCE, PLAIN).extract_all().to_forms() if ngram[0] != PASSAGE]
    for edit, word in [("u<C-r>", "one"), ("ggddp", "two"), (":set tw=20<CR>gggqG", "three"), (":%!cat<CR>", "four")]:
        neovim.send_keys(f"{edit}:w<CR>Go<CR>{word}<Esc>:w<CR>")
        wait_until(lambda word=word: store.count_documents(word))
        assert store.count_ngrams(ngrams) == dict.fromkeys(ngrams, 1)


def test_vscode_learns_an_untitled_file_when_it_is_saved(window, window_store):
    window.open_untitled()
    window.replace_text(SENTENCE)
    window.press_keys("Control+s")
    path_box = window.page.locator(".quick-input-box input")
    wait_until_contains(path_box.input_value, "Quorblex")
    window.page.locator(".quick-input-list .monaco-list-row", has_text="start.txt").wait_for()
    path_box.fill(str(window.workspace / "named.md"))
    window.click_button("OK")
    wait_until_equal(lambda: window_store.count_documents("asked quorblex about"), 1)


def test_vscode_learns_what_was_typed_before_a_pause_but_not_during_it(window, window_store):
    window.open_served("paused.md")
    window.replace_text("Mirabellow came before the pause. ")
    for state, text in [("paused", "Zebrafrog came during it. "), ("is on", "And after.")]:
        window.status_item.click()
        window.wait_for_status(state)
        window.open_file("paused.md")
        window.write(text)
    window.press_keys("Control+s")
    wait_until_equal(lambda: window_store.find_stored_words("mirabellow zebrafrog after"), {"mirabellow", "after"})


def test_vscode_learns_a_markdown_cell_of_a_notebook(window, window_store):
    window.open_notebook_cell("lab.ipynb")
    window.write("The Brackenridge samples look fine.")
    wait_until_equal(window.get_text, "The Brackenridge samples look fine.")
    window.press_keys("Control+s")
    wait_until_equal(lambda: window_store.count_documents("brackenridge samples"), 1)
