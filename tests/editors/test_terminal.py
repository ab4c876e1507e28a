import os
import select
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from editors.harness import SCRIPTS_DIRECTORY, TIMEOUT
from foreword import Predictor
from foreword.cli.terminal_editor import TerminalEditor

TAB, ENTER, BACKSPACE, QUIT = "\t", "\r", "\x7f", "\x04"
LEFT, UP, CONTROL_RIGHT, HOME, ALT = "\x1b[D", "\x1b[A", "\x1b[1;5C", "\x01", "\x1b"


@pytest.fixture(scope="module")
def predictor(harbour_model):
    with Predictor([harbour_model], learn=False) as predictor:
        yield predictor


def run_editor(draft, keys):
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(keys + QUIT)
        return TerminalEditor(draft, count=5).run()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (f"Our lighthouse ke{TAB}", "Our lighthouse keeper polishes brass lanterns nightly"),
        (f"Our lighthouse {CONTROL_RIGHT}{CONTROL_RIGHT}", "Our lighthouse keeper polishes"),
        (f"Every harbour sells ma{ALT}1of", "Every harbour sells maps of"),
        (f"Every harbour sells ma{ALT}1 of", "Every harbour sells maps of"),
        (f"Every harbour sells ma{ALT}1.x", "Every harbour sells maps.x"),
        (f"Every harbour sells ma{ALT}1{ENTER}x", "Every harbour sells maps\nx"),
        (f"Every harbour sells ma{ALT}1{BACKSPACE}x", "Every harbour sells mapx"),
        (f"Our lighthouse ke{TAB}too", "Our lighthouse keeper polishes brass lanterns nightly too"),
        (f"Our lighthouse {CONTROL_RIGHT}s", "Our lighthouse keepers"),
        (f"Our lighthouse {ENTER}", "Our lighthouse \n"),
        (f"Our lighthouse {LEFT}{TAB}", "Our lighthouse "),
        (f"Our lighthouse {HOME}{CONTROL_RIGHT} old", "Our old lighthouse "),
        (f"Every harbour sells {ALT}2", "Every harbour sells anchors"),
        (f"Every harbour sells ma{ALT}1", "Every harbour sells maps"),
        (f"Every harbour sells anchers{LEFT * 3}{ALT}1", "Every harbour sells anchors"),
        (f"Every harbour sells {ALT}9", "Every harbour sells "),
    ],
)
def test_key_sequence_produces_expected_text(predictor, keys, expected):
    assert run_editor(predictor.open(), keys) == expected


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["Our ", "lighthouse ", "é🙂", TAB, ENTER, BACKSPACE, LEFT, UP, HOME, f"{ALT}1"])))
def test_draft_stays_in_sync_with_buffer(predictor, keys):
    draft = predictor.open()
    assert run_editor(draft, "".join(keys)) == draft.text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_ghost_text_and_list_are_rendered_in_pseudo_terminal(harbour_model):
    terminal, device = os.openpty()
    command = [SCRIPTS_DIRECTORY / "foreword", "try", "--model", harbour_model]
    process = subprocess.Popen(command, stdin=device, stdout=device, env=os.environ | {"TERM": "xterm"})

    def wait_for_output(*words):
        received = b""
        while not all(word in received for word in words):
            assert select.select([terminal], [], [], TIMEOUT)[0], received
            received += (output := os.read(terminal, 4096))
            if b"\x1b[6n" in output:  # Answer the cursor position request.
                os.write(terminal, b"\x1b[3;1R")

    try:
        wait_for_output(b"Tab accepts", b"%")
        os.write(terminal, b"Our lighthouse ")
        wait_for_output(b"keeper polishes", b"%")
        os.write(terminal, QUIT.encode())
        assert process.wait(TIMEOUT) == 0
    finally:
        process.kill()
        os.close(terminal)
        os.close(device)


def test_try_rejects_piped_input():
    result = subprocess.run([SCRIPTS_DIRECTORY / "foreword", "try"], input="", capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs a terminal" in result.stderr
