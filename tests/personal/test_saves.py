"""Ordinary editing loses nothing that was learned, through a real server."""

import pytest

from editor_session import Session
from trained_models import run_cli

SENTENCE = "We asked Quorblex about the harbour today.\n"


@pytest.fixture
def session():
    with Session() as session:
        yield session


def flush_saves(session):
    """Commands on the store wait for the saves before them."""
    session.execute_command("forget", "nothing")


def replace_all(buffer, text):
    buffer.send_changes({"range": {"start": {"line": 0, "character": 0}, "end": buffer.cursor}, "text": ""})
    buffer.line = buffer.column = 0
    return buffer.insert_text(text)


def test_removed_and_restored_text_stays_learned(store, session):
    buffer = session.open_buffer().type_text(SENTENCE).save()
    flush_saves(session)
    learned = store.occurrences
    for edit in [
        lambda: replace_all(buffer, SENTENCE),
        lambda: buffer.send_changes({"text": SENTENCE}),
        lambda: replace_all(replace_all(buffer, "").save(), SENTENCE),
        lambda: replace_all(buffer, f"Some pasted words come first.\n\n{SENTENCE}"),
    ]:
        edit()
        buffer.save()
        flush_saves(session)
        assert store.occurrences == learned


def test_text_reformatted_before_first_save_is_learned(store, session):
    buffer = session.open_buffer("/notes/a.md", "An old line.\n\n").type_text(
        "* We asked *Quorblex* about   the harbour.\n"
    )
    replace_all(buffer, "An old line.\n\n- We asked _Quorblex_ about\n  the harbour.\n").save()
    flush_saves(session)
    assert [store.count_documents(phrase) for phrase in ("asked quorblex about", "about the harbour", "old")] == [
        1,
        1,
        0,
    ]


def test_save_removes_only_ngrams_added_by_same_session(store, session):
    session.open_buffer().type_text(SENTENCE).save().close()
    flush_saves(session)
    learned = store.occurrences
    buffer = session.open_buffer(text=SENTENCE)
    for keys in ("Quor", "blex", " waved"):
        buffer.type_text(keys).save()
        flush_saves(session)
    assert store.find_stored_words("quor quorblex waved") == {"quorblex", "waved"}
    replace_all(buffer, "").save()
    flush_saves(session)
    assert store.occurrences == learned


@pytest.mark.parametrize("old_name", ["untitled:Untitled-1", "/notes/old.txt"])
@pytest.mark.parametrize("closes_first", [True, False])
def test_typed_spans_survive_rename(store, session, old_name, closes_first):
    old = session.open_buffer(old_name).type_text(SENTENCE)
    if closes_first:
        old.close()
        session.open_buffer("/notes/new.md", SENTENCE).save()
    else:
        session.open_buffer("/notes/new.md").insert_text(SENTENCE).save()
        old.save()
    flush_saves(session)
    assert store.count_documents("asked quorblex about") == 1


def test_typed_spans_are_dropped_on_rename_from_private_file(store, session):
    session.open_buffer("/notes/passwords.txt").type_text(SENTENCE).close()
    session.open_buffer("/notes/new.txt", SENTENCE).save()
    flush_saves(session)
    assert not store.count_documents("quorblex")


def test_renamed_and_extended_file_counts_as_one_document(store, session):
    session.open_buffer("/notes/old.txt").type_text(SENTENCE).save().close()
    session.open_buffer("/notes/renamed.txt", SENTENCE).type_text("Then we asked Quorblex about it again.").save()
    flush_saves(session)
    assert (store.count_documents("quorblex"), store.count_documents("again")) == (1, 1)


def test_notes_from_one_template_count_separately(store, session):
    template = "# Daily note\n\nWhat did I get done today, and what comes next?\n\n"
    session.open_buffer("/notes/template.md").type_text(template).save().close()
    for day in ("monday", "tuesday"):
        session.open_buffer(f"/notes/{day}.md", template).type_text(SENTENCE).save().close()
    flush_saves(session)
    assert store.count_documents("quorblex") == 2


@pytest.mark.parametrize("words", [["Quorblex"], ["--all"]])
def test_forgotten_word_is_learned_again_only_if_retyped(store, session, words):
    saved, unsaved = (session.open_buffer(f"/notes/{name}.txt").type_text("We asked Quorblex") for name in "ab")
    saved.save()
    flush_saves(session)
    run_cli("forget", *words)
    for buffer in (saved, unsaved):
        buffer.type_text(" about it.").save()
    flush_saves(session)
    assert not store.has_trace_of("quorblex")
    assert store.count_documents("about it") == 2
    saved.type_text(" Thank Quorblex.").save()
    flush_saves(session)
    assert (store.count_documents("thank quorblex"), store.count_documents("asked quorblex")) == (1, 0)
