import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from editor_session import Session
from editors.harness import (
    DOWNLOAD_TIMEOUT,
    LIST_ORDER,
    REPOSITORY,
    SCRIPTS_DIRECTORY,
    wait_until,
    wait_until_contains,
    wait_until_equal,
)
from editors.wiretap import write_program
from foreword_ls.settings import Settings, parse_settings

pytestmark = pytest.mark.editors


@pytest.fixture
def editor(unconfigured_neovim, harbour_model):
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model]})
    unconfigured_neovim.open_file()
    return unconfigured_neovim


def type_until_ghost_text(editor, keys="iOur lighthouse ", expected="Our lighthouse keeper"):
    editor.send_keys(keys)
    return wait_until_contains(editor.get_screen_line, expected)


def wait_for_list(editor):
    wait_until(editor.get_list_items, lambda items: items[:3] == LIST_ORDER)


@pytest.mark.parametrize("name", ["notes.md", "notes.txt", "COMMIT_EDITMSG", "letter.eml", "a.tex", "a.rst", "a.adoc"])
def test_tab_accepts_ghost_text_with_default_options(unconfigured_neovim, name):
    unconfigured_neovim.run_lua("require('foreword').setup()")
    unconfigured_neovim.open_file(name)
    screen_line = type_until_ghost_text(unconfigured_neovim, "iThank you very ", "Thank you very much")
    assert unconfigured_neovim.get_text() == "Thank you very "
    unconfigured_neovim.send_keys("<Tab>")
    assert unconfigured_neovim.get_text() == screen_line


def test_ctrl_right_accepts_one_word(editor):
    type_until_ghost_text(editor, expected="Our lighthouse keeper polishes")
    editor.send_keys("<C-Right>")
    assert editor.get_text() == "Our lighthouse keeper"
    editor.send_keys("<C-Right>")
    assert editor.get_text() == "Our lighthouse keeper polishes"


def test_enter_never_accepts(editor):
    type_until_ghost_text(editor)
    editor.send_keys("<CR>")
    assert editor.get_text() == "Our lighthouse \n"


def test_tab_indents_a_blank_line(editor):
    type_until_ghost_text(editor)
    editor.send_keys("<CR><CR>")
    editor.wait_for_responses()
    editor.send_keys("<Tab>")
    assert editor.get_text() == "Our lighthouse \n\n    "


@pytest.mark.parametrize("scope", ["", "<buffer>"])
def test_tab_runs_its_previous_mapping_without_a_suggestion(editor, scope):
    editor.nvim.command(f"inoremap {scope} <expr> <Tab> '[' . 'mine]'")
    type_until_ghost_text(editor)
    editor.send_keys("zz<Tab>")
    editor.send_keys("<CR><CR><Tab>")
    assert editor.get_text() == "Our lighthouse zz[mine]\n\n[mine]"


def test_tab_after_a_key_burst_never_accepts_stale_ghost_text(editor):
    editor.nvim.command("inoremap <Tab> <Bar>")

    @settings(max_examples=30, phases=[Phase.generate])
    @given(st.integers(0, 5), st.text("kez ", max_size=2))
    def check_burst(match_length, other_keys):
        screen_line = type_until_ghost_text(editor, "<Esc>ccOur lighthouse ")
        editor.wait_for_responses()
        burst = "keeper"[:match_length] + other_keys
        editor.send_keys(f"{burst}<Tab>!")
        typed = f"Our lighthouse {burst}"
        assert editor.get_text() == (f"{screen_line}!" if screen_line.startswith(typed) else f"{typed}|!")

    check_burst()


def test_ghost_text_renders_mid_line_after_wide_characters(editor):
    editor.send_keys("i (sic)<Home>🙂 Señor Müller prefers ")
    screen_line = wait_until_contains(editor.get_screen_line, "prefers voilà")
    assert screen_line.endswith(" (sic)")
    editor.send_keys("<C-Right>")
    assert editor.get_text() == "🙂 Señor Müller prefers voilà (sic)"


def test_accepted_text_repeats_and_undoes_with_the_typing(editor):
    screen_line = type_until_ghost_text(editor)
    editor.send_keys("<Tab>!<Esc>0.")
    assert editor.get_text() == f"{screen_line}!" * 2
    editor.send_keys("uu")
    assert editor.get_text() == ""


@pytest.mark.parametrize("key", ["<Esc>", "<C-c>", "<Left>"])
def test_ghost_text_is_hidden_on_mode_change_or_cursor_move(editor, key):
    type_until_ghost_text(editor)
    editor.send_keys(key)
    wait_until_equal(editor.get_screen_line, "Our lighthouse")


def test_list_opens_on_request_in_server_order(editor):
    editor.send_keys("iEvery harbour sells <C-Space>")
    wait_for_list(editor)
    editor.send_keys("<C-n><C-n><Tab>")
    assert editor.get_text() == "Every harbour sells anchors"


@pytest.mark.parametrize(("keys", "expected_suffix"), [("<Tab>", "whelks"), ("<CR>", "\n"), ("fish ", "fish ")])
def test_list_mode_inserts_only_on_tab(unconfigured_neovim, harbour_model, keys, expected_suffix):
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model], "display": "list"})
    unconfigured_neovim.open_file()
    unconfigured_neovim.send_keys("iEvery harbour sells ")
    wait_for_list(unconfigured_neovim)
    unconfigured_neovim.send_keys(keys)
    assert unconfigured_neovim.get_text() == f"Every harbour sells {expected_suffix}"


def test_list_updates_after_each_letter(unconfigured_neovim, harbour_model):
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model], "display": "list"})
    unconfigured_neovim.open_file()
    for key in "iEvery harbour sells m":
        unconfigured_neovim.send_keys(key)
        unconfigured_neovim.wait_for_responses()
    assert unconfigured_neovim.get_list_items()[0] == "maps"
    unconfigured_neovim.send_keys("<Tab>")
    assert unconfigured_neovim.get_text() == "Every harbour sells maps"


def test_keys_option_remaps_and_disables_keys(unconfigured_neovim, harbour_model):
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model]}, keys={"accept": "<C-l>", "list": False})
    unconfigured_neovim.open_file()
    screen_line = type_until_ghost_text(unconfigured_neovim)
    assert {mapping["lhs"] for mapping in unconfigured_neovim.nvim.api.buf_get_keymap(0, "i")} == {
        "<C-L>",
        "<C-Right>",
        "<C-E>",
        "<M-]>",
    }
    unconfigured_neovim.send_keys("<C-l>")
    assert unconfigured_neovim.get_text() == screen_line


def test_models_setting_applies_immediately(editor, forest_model):
    type_until_ghost_text(editor)
    editor.set_up_plugin(settings={"models": [forest_model]})
    type_until_ghost_text(editor, "<Esc>ccOur lighthouse ", "Our lighthouse overlooks")
    editor.set_up_plugin(settings={"models": ["nowhere.db"]})
    wait_until_contains(editor.get_notifications, "nowhere.db")


def test_plugin_changes_no_global_state_and_cleans_up_on_stop(unconfigured_neovim, harbour_model):
    def get_state():
        mappings = "vim.inspect(vim.tbl_map(function(m) return m.lhs end, {}))"
        return [
            unconfigured_neovim.run_lua("return " + mappings.format("vim.api.nvim_get_keymap('i')")),
            unconfigured_neovim.run_lua("return " + mappings.format("vim.api.nvim_buf_get_keymap(0, 'i')")),
            unconfigured_neovim.nvim.eval("[&g:completeopt, &l:completeopt, exists(':ForewordLearn')]"),
        ]

    initial_state = get_state()
    unconfigured_neovim.set_up_plugin(settings={"models": [harbour_model]})
    unconfigured_neovim.open_file()
    type_until_ghost_text(unconfigured_neovim)
    unconfigured_neovim.send_keys("<Esc>:split code.py<CR>")
    assert not unconfigured_neovim.is_served()
    assert get_state() == initial_state
    unconfigured_neovim.send_keys(":close<CR>")
    unconfigured_neovim.run_lua("vim.lsp.enable('foreword', false)")
    wait_until_equal(get_state, initial_state)


def test_reloaded_buffer_is_reattached(editor):
    editor.nvim.command("write | edit | bdelete")
    editor.open_file()
    screen_line = type_until_ghost_text(editor)
    editor.send_keys("<Tab>")
    assert editor.get_text() == screen_line
    assert "Error" not in editor.nvim.command_output("messages")


def test_pause_hides_suggestions(editor):
    editor.send_keys(":ForewordToggle<CR>iOur lighthouse ")
    editor.wait_for_responses()
    assert editor.get_screen_line() == "Our lighthouse"
    type_until_ghost_text(editor, "<Esc>:ForewordToggle<CR>Ak")


def test_global_pause_applies_to_all_buffers_and_shows_in_the_status_line(editor):
    assert editor.get_status() == "Foreword"
    editor.nvim.command("ForewordToggle!")
    editor.open_file("other.md")
    editor.send_keys("iOur lighthouse ")
    editor.wait_for_responses()
    assert (editor.get_ghost_text(), editor.get_status()) == ("", "Foreword paused")
    type_until_ghost_text(editor, "<Esc>:ForewordToggle!<CR>A")
    editor.send_keys("<Esc>:edit code.py<CR>")
    assert editor.get_status() == ""


def test_typed_and_saved_text_is_learned(editor):
    for name, sentence in [
        ("monday.md", "We met the quillomat today. "),
        ("friday.md", "Ask about the quillomat now. "),
    ]:
        editor.open_file(name)
        for key in f"i{sentence}":
            editor.send_keys(key)
        editor.send_keys("<Esc>:write<CR>")
    with Session() as other_session:
        wait_until_contains(lambda: other_session.get_labels("Feed the quillo"), "quillomat")


def test_learn_and_forget_commands_update_suggestions(editor, tmp_path):
    (tmp_path / "my notes").mkdir()
    for name, sentence in [("a.md", "We met the zorblatt today."), ("b.md", "Ask about the zorblatt tomorrow.")]:
        (tmp_path / "my notes" / name).write_text(sentence)

    def get_items_after(command):
        editor.run_lua("_G.notifications = {}")
        editor.send_keys(f"<Esc>{command}")
        wait_until(editor.get_notifications)
        editor.send_keys("ccFeed the zorb<C-Space>")
        editor.wait_for_responses()
        return editor.get_list_items()

    assert "zorblatt" in get_items_after(r":ForewordLearn my\ notes<CR>")
    assert "zorblatt" not in get_items_after(":ForewordForget zorblatt<CR>")
    editor.run_lua("vim.fn.confirm = function() return 1 end")
    (tmp_path / "my notes" / "c.md").write_text("We met the zorbing club.")
    (tmp_path / "my notes" / "d.md").write_text("Ask about the zorbing trip.")
    assert "zorbing" in get_items_after(r":ForewordLearn my\ notes<CR>")
    assert "zorbing" not in get_items_after(":ForewordForgetAll<CR>")


def test_forget_without_arguments_opens_a_picker_of_learned_words(editor, tmp_path):
    (tmp_path / "a.md").write_text("We met the zorblatt today.")
    (tmp_path / "b.md").write_text("Ask about the zorblatt tomorrow.")
    editor.nvim.command("ForewordLearn a.md b.md")
    wait_until(editor.get_notifications)
    editor.run_lua("vim.ui.select = function(texts, _, choose) _G.texts, _G.choose = texts, choose end")
    editor.nvim.command("ForewordForget")
    assert "zorblatt" in wait_until(lambda: editor.run_lua("return _G.texts"))
    editor.run_lua("_G.notifications = {}; _G.choose('zorblatt')")
    wait_until(editor.get_notifications)
    with Session() as other_session:
        assert "zorblatt" not in other_session.get_labels("Feed the zorb")


def test_accept_counts_as_keys_saved(editor):
    type_until_ghost_text(editor)
    ghost_text = editor.get_ghost_text()
    editor.accept()
    stats_request = "return vim.lsp.get_clients()[1]:request_sync('workspace/executeCommand', ..., 60000).result.today"
    assert editor.run_lua(stats_request, {"command": "foreword-ls.stats", "arguments": []}) == len(ghost_text) - 1


def test_health_check_passes_with_a_valid_configuration(editor):
    report = editor.check_health()
    assert re.search(r"OK foreword-ls \d+\.\d+\.\d+", report)
    assert "Serving 1 buffer" in report
    assert not re.search("ERROR|WARNING", report)


def test_health_check_warns_of_a_missing_neural_model(unconfigured_neovim):
    unconfigured_neovim.set_up_plugin(settings={"neural": True})
    assert re.search(r"WARNING Neural model: off.*:ForewordDownload", unconfigured_neovim.check_health(), re.DOTALL)


@pytest.mark.neural
def test_download_command_enables_the_neural_model(editor):
    editor.nvim.command("ForewordDownload")
    assert editor.get_status() == "Foreword, neural downloading"
    type_until_ghost_text(editor)
    wait_until(editor.get_status, lambda status: status.endswith(("on", "failed")), timeout=DOWNLOAD_TIMEOUT)
    editor.send_keys("<Esc>")
    assert "OK Neural model: on." in editor.check_health()


def test_failed_download_reports_its_reason(editor):
    editor.nvim.command("ForewordDownload huge")
    wait_until_equal(editor.get_status, "Foreword, neural failed")
    assert "'huge' is not one of 'small', 'large'" in editor.get_notifications()
    assert re.search("WARNING Neural model: failed.*'huge'", editor.check_health())
    editor.open_file()
    editor.send_keys("i")
    wait_until_equal(editor.get_status, "Foreword")


def test_download_reports_that_the_neural_setting_is_false(unconfigured_neovim, tmp_path):
    server = write_program(tmp_path / "bin" / "foreword-ls", f'exec "{SCRIPTS_DIRECTORY}/foreword-ls" "$@"')
    write_program(tmp_path / "bin" / "foreword", "echo The model is ready.")
    unconfigured_neovim.set_up_plugin(cmd=[str(server)], settings={"neural": False})
    unconfigured_neovim.open_file()
    unconfigured_neovim.nvim.command("ForewordDownload")
    wait_until_contains(unconfigured_neovim.get_notifications, "The model is ready. The setting `neural` is false.")


def test_missing_server_is_reported_once(unconfigured_neovim):
    unconfigured_neovim.set_up_plugin(cmd=["no-such-server"])
    unconfigured_neovim.nvim.command("edit a.md | edit b.md")
    assert unconfigured_neovim.get_notifications().count("cannot find no-such-server") == 1
    assert "ERROR no-such-server was not found" in unconfigured_neovim.check_health()


def test_default_settings_are_the_server_defaults_plus_trailing_space(unconfigured_neovim):
    unconfigured_neovim.set_up_plugin()
    section = unconfigured_neovim.run_lua("return require('foreword.settings').build_settings()")
    assert parse_settings(section) == (Settings(trailing_space=True), [])


def test_unknown_option_raises_an_error_with_its_name(unconfigured_neovim):
    with pytest.raises(Exception, match='no option "models"'):
        unconfigured_neovim.set_up_plugin(models=["en"])


def test_documented_menu_only_configuration_lists_words_after_a_space(unconfigured_neovim):
    page = (REPOSITORY / "docs" / "neovim.md").read_text(encoding="utf-8")
    unconfigured_neovim.run_lua(
        re.search(r'## Without the plugin.*?```lua\n(.*?enable\("foreword"\))', page, re.DOTALL)[1]
    )
    unconfigured_neovim.open_file()
    unconfigured_neovim.nvim.command("set completeopt=menuone,noselect")
    unconfigured_neovim.run_lua(
        "vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0, { autotrigger = true })"
    )
    unconfigured_neovim.send_keys("iThank you very ")
    wait_until_contains(unconfigured_neovim.get_list_items, "much")


def test_documented_configuration_without_the_plugin_accepts_ghost_text(unconfigured_neovim):
    page = (REPOSITORY / "docs" / "neovim.md").read_text(encoding="utf-8")
    unconfigured_neovim.run_lua(re.search(r"## Without the plugin.*?```lua\n(.*?)```", page, re.DOTALL)[1])
    unconfigured_neovim.open_file()
    screen_line = type_until_ghost_text(unconfigured_neovim, "iThank you very ", "Thank you very much")
    unconfigured_neovim.send_keys("<Tab>")
    wait_until_equal(unconfigured_neovim.get_text, screen_line)


def test_programming_language_is_served_in_comments_only(unconfigured_neovim, harbour_model):
    unconfigured_neovim.nvim.command("inoremap <C-Space> asked")
    unconfigured_neovim.set_up_plugin(filetypes=["python"], settings={"models": [harbour_model]})
    unconfigured_neovim.open_file("code.py")
    options = "[&l:completeopt, &omnifunc]"
    original_options = ["", unconfigured_neovim.run_lua("return vim.filetype.get_option('python', 'omnifunc')")]
    assert unconfigured_neovim.nvim.eval(options) == original_options

    type_until_ghost_text(unconfigured_neovim, "i# Our lighthouse ", "# Our lighthouse keeper")
    unconfigured_neovim.send_keys("<Esc>cc# Every harbour sells <C-Space>")
    wait_for_list(unconfigured_neovim)
    unconfigured_neovim.send_keys("<CR>")
    wait_until_equal(lambda: unconfigured_neovim.nvim.eval(options), original_options)

    unconfigured_neovim.send_keys("<Esc>0COur lighthouse ")
    unconfigured_neovim.wait_for_responses()
    assert unconfigured_neovim.get_ghost_text() == ""
    unconfigured_neovim.send_keys("<Tab><C-Space>")
    wait_until_equal(
        lambda: unconfigured_neovim.get_text().split(), "# Every harbour sells Our lighthouse asked".split()
    )
    unconfigured_neovim.send_keys(" # Every harbour sells <C-Space>")
    wait_for_list(unconfigured_neovim)
