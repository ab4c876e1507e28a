"""The worker process: blocking and non-blocking callers, and the exit or crash of either side."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace

import psutil
import pytest

from editor_session import Session
from foreword import Predictor
from foreword.errors import ForewordError
from foreword.neural.manifest import MANIFEST, WEIGHTS
from foreword_ls.message_reader import MessageReader
from trained_models import run_cli_error, run_cli_ok

# The tiny model has no token for a space and a letter, so its word starts a line.
TEXT = "Let me know if you have any\nqu"


def find_workers(parent=None):
    processes = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.NoSuchProcess):
            processes += [child] * ("foreword.neural.worker" in child.cmdline())
    return processes


def has_exited(worker):
    with suppress(psutil.NoSuchProcess):
        return worker.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def suspend_worker(predictor, wait_until):
    wait_until(lambda: predictor.neural.status.state == "on")
    (worker,) = find_workers()
    worker.suspend()
    try:
        yield
    finally:
        worker.resume()


@pytest.fixture
def ngram_suggestions():
    with Predictor(learn=False) as predictor:
        return predictor.suggest(TEXT)


def test_neural_libraries_are_not_imported_in_the_calling_process(tiny_model):
    script = (
        "import sys, foreword; foreword.Predictor(learn=False, neural=True).suggest('I look ');"
        "print([name for name in sys.modules if name.startswith(('onnx', 'tokenizers', 'huggingface'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_missing_model_raises_an_error(cache):
    with pytest.raises(ForewordError, match="foreword download"):
        Predictor(neural=True)
    assert "foreword download" in run_cli_error("predict", "--neural", "I look ")


def test_damaged_model_raises_an_error(tiny_model):
    (tiny_model / WEIGHTS).write_bytes(b"")
    assert "is damaged" in run_cli_error("predict", "--neural", "I look ")


@pytest.mark.parametrize("missing_name", ["", WEIGHTS, MANIFEST])
def test_server_reports_an_unusable_model_once_and_continues(tiny_model, wait_until, missing_name):
    (tiny_model / missing_name).rename(tiny_model.with_name("elsewhere"))
    with Session({"neural": True, "learn": False}) as session:
        wait_until(lambda: session.get_labels("I look ") and session.messages)
        session.update_settings(neural=True, learn=False, maxItems=3)
        assert session.get_labels("I look forward ")[0] == "to"
    assert len(session.messages) == 1
    assert "foreword download" in session.messages[0]


def test_server_detects_a_download_and_reports_status_by_default(checkpoint, cache, wait_until):
    def wait_for_state(state):
        wait_until(lambda: session.get_labels("I look ") and session.statuses[-1]["state"] == state)

    with Session({"neural": None, "learn": False}) as session:
        wait_for_state("off")
        assert "foreword download" in session.statuses[-1]["reason"]
        run_cli_ok("download", checkpoint)
        wait_for_state("on")
        assert session.messages == []
        find_workers(session.process.pid)[0].kill()
        wait_for_state("failed")
        session.update_settings(neural=False)
        wait_for_state("off")
    assert [status["state"] for status in session.statuses] == ["off", "loading", "on", "failed", "off"]
    assert session.statuses[2] == {"state": "on", "reason": None, "size": "small"}


def test_message_reader_detects_pending_input():
    reader, writer = os.pipe()
    with open(reader), open(writer, "wb", buffering=0) as editor:  # noqa: PTH123
        message_reader, message = MessageReader(reader), b"Content-Length: 2\r\n\r\n{}"
        messages = iter(message_reader)
        editor.write(2 * message)
        next(messages)
        assert message_reader.has_pending_input()
        next(messages)
        assert not message_reader.has_pending_input()
        editor.write(message)
        assert message_reader.has_pending_input()


def test_slow_model_is_skipped_until_it_responds(tiny_model, wait_until, ngram_suggestions):
    with Predictor(learn=False, neural=True, interactive=True) as predictor:
        with suspend_worker(predictor, wait_until):
            assert predictor.suggest(TEXT) == ngram_suggestions
        wait_until(lambda: predictor.suggest(TEXT) != ngram_suggestions)


def test_superseded_request_stops_waiting(tiny_model, wait_until, ngram_suggestions, monkeypatch):
    monkeypatch.setattr("foreword.neural.client.MAX_WAIT_SECONDS", 3600)
    is_superseded = iter([False, False, True]).__next__
    with (
        Predictor(learn=False, neural=True, interactive=True, is_superseded=is_superseded) as predictor,
        suspend_worker(predictor, wait_until),
    ):
        assert predictor.suggest(TEXT) == ngram_suggestions


def test_non_interactive_predictor_waits_without_a_timeout(tiny_model, wait_until, ngram_suggestions):
    with Predictor(learn=False, neural=True) as predictor, ThreadPoolExecutor() as executor:
        with suspend_worker(predictor, wait_until):
            suggestions = executor.submit(predictor.suggest, TEXT)
            with pytest.raises(TimeoutError):
                suggestions.result(0.2)
        assert suggestions.result() != ngram_suggestions


def test_crashed_worker_is_reported_and_restarted_by_configure(tiny_model, wait_until, ngram_suggestions):
    problems = []
    with Predictor(learn=False, neural=True, on_problem=problems.append) as predictor:
        wait_until(lambda: predictor.neural.status.state == "on")
        find_workers()[0].kill()
        wait_until(lambda: problems)
        assert predictor.suggest(TEXT) == ngram_suggestions
        predictor.configure(predictor.config)
        wait_until(lambda: predictor.neural.status.state == "on")
    assert len(problems) == 1
    assert "stopped" in problems[0]


def test_disabling_neural_stops_the_worker(tiny_model):
    with Predictor(learn=False) as predictor:
        for neural in [True, False] * 6:
            predictor.configure(replace(predictor.config, neural=neural))
        assert find_workers() == []


def test_worker_exits_with_the_server(tiny_model, wait_until):
    with Session({"neural": True, "learn": False}) as session:
        wait_until(lambda: session.get_labels(TEXT) and session.statuses[-1]["state"] == "on")
        (worker,) = find_workers(session.process.pid)
    wait_until(lambda: has_exited(worker))


def test_worker_exits_when_its_parent_is_killed(tiny_model, wait_until):
    script = "import foreword; p = foreword.Predictor(learn=False, neural=True); p.suggest('a '); print(); input()"
    with subprocess.Popen([sys.executable, "-uc", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (worker,) = find_workers(parent.pid)
        parent.kill()
    wait_until(lambda: has_exited(worker))
