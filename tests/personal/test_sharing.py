"""The personal store with concurrent editors, killed processes and disk errors."""

import os
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from editor_session import Session
from foreword import Predictor
from foreword.store.personal_file import open_writer
from foreword.store.personal_reader import PersonalReader
from trained_models import WORDS

# Blocks forever in the tenth save, at the given execution of a statement, after creating a marker file.
# The small cache makes SQLite write pages before the commit.
BLOCKING_SERVER = """
import sqlite3, sys, threading
from collections import Counter
from pathlib import Path
from foreword.store import personal_file
from foreword_ls.__main__ import main

marker, prefix, execution_count = sys.argv[1:]
counts = Counter()

def trace_statement(statement):
    counts["saves"] += statement.startswith("insert into documents")
    counts["executions"] += counts["saves"] == 10 and statement.startswith(prefix)
    if counts["executions"] == int(execution_count):
        Path(marker).touch()
        threading.Event().wait()

def connect(*arguments, original=sqlite3.connect, **options):
    connection = original(*arguments, **options)
    connection.set_trace_callback(trace_statement)
    return connection

sqlite3.connect, personal_file._CACHE_KILOBYTES, sys.argv[1:] = connect, 1, ["--stdio"]
main()
"""


def type_and_save(session, name, text):
    buffer = session.open_buffer(f"/notes/{name}.txt")
    for word in text.split():
        buffer.insert_text(f"{word} ")
    buffer.save()


def save_two_documents(session):
    for name in ("one", "two"):
        type_and_save(session, name, "We asked Quorblex about it.")


def test_concurrent_servers_lose_no_writes(store):
    with Session() as first, Session() as second:
        for index, word in enumerate(WORDS[:120]):
            type_and_save((first, second)[index % 2], index, f"Both say {word} here.")
    assert first.messages == second.messages == []
    assert store.find_stored_words(WORDS[:120]) == set(WORDS[:120])
    assert store.query_rows("select count from ngram_counts where context = 'both' and word = 'say'") == [(120,)]


def test_suggestions_are_served_while_store_is_locked(store):
    with Session() as session:
        save_two_documents(session)
    with Session() as session, closing(sqlite3.connect(store.path)) as other:
        other.execute("begin immediate")
        type_and_save(session, "three", "Patience is rewarded.")
        assert session.get_labels("We asked Quor")[0] == "Quorblex"
        other.rollback()
    assert store.count_documents("patience") == 1


def test_save_is_retried_until_lock_is_released(store, monkeypatch, wait_until):
    monkeypatch.setattr("foreword.store.personal_file.LOCK_TIMEOUT_SECONDS", 0)
    monkeypatch.setattr("foreword.learning.learner.RETRY_INTERVAL_SECONDS", 0.05)
    messages = []

    def save_word(word):
        draft = predictor.open()
        draft.edit(draft.end, draft.end, word)
        draft.saved(Path(f"/notes/{word}.txt"))
        predictor.learner.submit_job(lambda: None).result()

    with Predictor(on_problem=messages.append) as predictor:
        save_word("early")
        with closing(sqlite3.connect(store.path)) as other:
            other.execute("begin immediate")
            save_word("patience")
            assert not store.count_documents("patience")
        wait_until(lambda: store.count_documents("patience"))
    assert messages == []


def test_saves_are_committed_before_shutdown_response(store):
    """Helix kills the server as soon as it has the response."""
    session = Session()
    type_and_save(session, "long", " ".join(WORDS[:500]))
    type_and_save(session, "last", "We asked Quorblex.")
    session.send_request("shutdown")
    session.process.kill()
    session.process.communicate()
    assert store.count_documents("asked quorblex") == 1


@pytest.mark.parametrize(
    ("statement", "execution_count"), [("insert into saves", 1), ("insert into occurrences", 150), ("COMMIT", 1)]
)
def test_kill_inside_write_transaction_rolls_back_only_that_save(
    store, tmp_path, wait_until, statement, execution_count
):
    with Session() as session:
        save_two_documents(session)
    marker = tmp_path / "blocked"
    session = Session(command=[sys.executable, "-c", BLOCKING_SERVER, marker, statement, str(execution_count)])
    try:
        for index in range(30):
            type_and_save(session, index, " ".join(random.Random(index).sample(WORDS, 100)))
        wait_until(marker.exists)
        with (
            closing(sqlite3.connect(store.path, timeout=0)) as other,
            pytest.raises(sqlite3.OperationalError, match="locked"),
        ):
            other.execute("begin immediate")
    finally:
        session.process.kill()
        session.process.communicate()
    assert store.query_rows("pragma integrity_check") == [("ok",)]
    counts = [count for (count,) in store.query_rows("select occurrence_count from documents order by id")]
    assert counts == [15] * 2 + [299] * 9
    assert sum(counts) == len(store.occurrences)
    with Session() as session:
        assert (session.get_labels("We asked Quor")[0], session.messages) == ("Quorblex", [])


@pytest.mark.parametrize("corrupt", [lambda data: b"not a database" * 99, lambda data: data[:4096] + b"\xff" * 9000])
def test_corrupt_store_is_quarantined_with_one_message(store, corrupt):
    with Session() as session:
        save_two_documents(session)
    store.path.write_bytes(damaged := corrupt(store.path.read_bytes()))
    with Session() as session:
        assert session.get_labels("Thank you very ")[0] == "much"
        save_two_documents(session)
    (copy,) = (path for path in store.path.parent.glob("*damaged*") if not path.name.endswith(("-wal", "-shm")))
    assert copy.read_bytes() == damaged
    assert len(session.messages) == 1
    assert copy.name in session.messages[0]
    assert store.count_documents("quorblex") == 2


def overwrite_header(store):
    with store.path.open("r+b") as file:
        file.write(b"not a database" * 99)


def drop_documents_table(store):
    """The reader does not query this table, so it is a save that detects the corruption."""
    store.query_rows("drop table documents")


@pytest.mark.parametrize(("corrupt", "is_salvaged"), [(overwrite_header, False), (drop_documents_table, True)])
def test_corrupt_store_is_quarantined_while_open_in_another_editor(store, corrupt, is_salvaged, wait_until):
    with Session() as idle:
        save_two_documents(idle)
        wait_until(lambda: "Quorblex" in idle.get_labels("We asked Quor"))
        corrupt(store)
        with Session() as session:
            assert session.get_labels("Thank you very ")[0] == "much"
            for name in ("three", "four"):
                type_and_save(session, name, "They met Zindlewick there.")
        (copy,) = (path for path in store.path.parent.glob("*damaged*") if not path.name.endswith(("-wal", "-shm")))
        (message,) = session.messages
        assert copy.name in message
        wait_until(lambda: "Zindlewick" in idle.get_labels("They met Zind"))
        assert ("Quorblex" in idle.get_labels("We asked Quor")) == is_salvaged
    assert idle.messages == []
    assert store.count_documents("zindlewick") == 2


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to rename an open file")
def test_quarantine_is_retried_after_another_program_closes_store(store, wait_until):
    with Session() as session:
        save_two_documents(session)
        wait_until(lambda: store.count_documents("quorblex") == 2)
        drop_documents_table(store)
        with store.path.open("rb"):
            type_and_save(session, "three", "They met Zindlewick there.")
            wait_until(lambda: session.get_labels("Thank you very ")[0] == "much" and session.messages)
    assert "Cannot write the personal store" in session.messages[0]
    assert "what was readable is in a new store" in session.messages[-1]
    assert store.count_documents("zindlewick") == 1


def test_newer_format_is_not_modified(store):
    with Session() as session:
        save_two_documents(session)
    store.query_rows("pragma user_version = 99")
    before = store.path.read_bytes()
    with Session() as session:
        assert session.get_labels("Thank you very ")[0] == "much"
        type_and_save(session, "three", "More words here.")
        with pytest.raises(Exception, match="newer Foreword"):
            session.execute_command("forgetAll")
    assert len(session.messages) == 1
    assert store.path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_full_disk_stops_learning_but_not_suggestions(store, wait_until):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    with Session() as session:
        save_two_documents(session)
    with Session(preexec_fn=limit_file_size) as session:
        for index in range(3):
            type_and_save(session, index, " ".join(random.Random(index).choices(WORDS, k=2000)))
        wait_until(lambda: session.get_labels("a ") and session.messages)
        assert session.get_labels("We asked Quor")[0] == "Quorblex"
    assert len(session.messages) == 1
    assert "Cannot write the personal store" in session.messages[0]
    assert store.query_rows("pragma integrity_check") == [("ok",)]


def test_directory_creation_error_stops_learning_but_not_suggestions(store, wait_until):
    store.path.parent.write_text("a file where the directory should be")
    with Session() as session:
        save_two_documents(session)
        wait_until(lambda: session.get_labels("Thank you very ")[0] == "much" and session.messages)
    assert len(session.messages) == 1


@pytest.mark.parametrize("journal_mode", ["delete", "wal"])
@pytest.mark.parametrize("tick_seconds", [-1, 60])
def test_reader_detects_every_commit(store, monkeypatch, journal_mode, tick_seconds):
    """A commit within a tick of the file system's clock keeps the modification time, and so does one to a WAL."""
    monkeypatch.setattr("foreword.store.file_changes._TICK_SECONDS", tick_seconds)
    monkeypatch.setattr("foreword.store.file_changes._COARSE_TICK_SECONDS", tick_seconds)
    with open_writer(store.path):
        os.utime(store.path, (1, 1))
    with (
        closing(sqlite3.connect(store.path, isolation_level=None)) as other,
        closing(PersonalReader(store.path, pytest.fail)) as reader,
    ):
        other.executescript(f"pragma journal_mode = {journal_mode}; select * from metadata")
        status, version = store.path.stat(), reader.poll_version()
        assert reader.poll_version() == version
        other.execute("update metadata set revision = revision + 1")
        if tick_seconds > 0:
            os.utime(store.path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert reader.poll_version() != version


def test_reader_does_not_query_unchanged_store(store, monkeypatch):
    monkeypatch.setattr("foreword.store.file_changes._TICK_SECONDS", -1)
    monkeypatch.setattr("foreword.store.file_changes._COARSE_TICK_SECONDS", -1)
    with open_writer(store.path), closing(PersonalReader(store.path, pytest.fail)) as reader:
        version, statements = reader.poll_version(), []
        reader._connection.set_trace_callback(statements.append)
        assert (reader.poll_version(), statements) == (version, [])
