import threading

from foreword import Predictor
from foreword_ls import indexer as indexer_module
from foreword_ls.indexer import BackgroundIndexer
from foreword_ls.server import ForewordServer


def test_indexing_error_is_reported_once_and_the_next_draft_is_indexed(wait_until, monkeypatch):
    errors = []
    indexer = BackgroundIndexer(ForewordServer().protocol, lambda error, _: errors.append(error), lambda: None)
    with Predictor(learn=False) as predictor:
        failing, valid = (predictor.open("Some words.\n\n" * 21_000) for _ in range(2))
        monkeypatch.setattr(failing, "read_on", lambda _: 1 / 0)
        for draft in (failing, valid, failing):
            indexer.schedule_draft(draft)
        wait_until(lambda: not valid.has_unread_blocks)
    assert [type(error) for error in errors] == [ZeroDivisionError]


def test_idle_server_triggers_language_unloading(monkeypatch):
    was_called = threading.Event()
    monkeypatch.setattr(indexer_module, "_IDLE_CALLBACK_INTERVAL_SECONDS", 0.01)
    monkeypatch.setattr(ForewordServer, "_unload_idle_languages", lambda _: was_called.set())
    ForewordServer()
    assert was_called.wait(60)
