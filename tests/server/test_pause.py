"""The `foreword/pause` notification."""

import pytest

from editor_session import Session
from foreword.store.personal import get_default_store_path
from personal_store import StoreFile


@pytest.fixture
def store():
    return StoreFile(get_default_store_path())


def set_paused(buffer, is_paused):
    buffer.session.send_notification("foreword/pause", {"textDocument": {"uri": buffer.uri}, "isPaused": is_paused})


def test_pause_excludes_only_text_typed_while_paused(store):
    with Session() as session:
        buffer = session.open_buffer().type_text("Mirabellow came before. ")
        set_paused(buffer, True)
        buffer.type_text("Zebrafrog came during it. ").save()
        session.execute_command("stats")  # Waits for pending saves.
        assert store.find_stored_words("mirabellow zebrafrog") == set()
        set_paused(buffer, False)
        buffer.type_text("Quorblex came after. ").save()
    assert store.find_stored_words("mirabellow zebrafrog quorblex") == {"mirabellow", "quorblex"}


def test_pause_applies_to_one_document(store):
    with Session() as session:
        paused, other = session.open_buffer("/notes/paused.txt"), session.open_buffer("/notes/other.txt")
        set_paused(paused, True)
        paused.type_text("Zebrafrog came during it. ").save()
        other.type_text("Quorblex came elsewhere. ").save()
    assert store.find_stored_words("zebrafrog quorblex") == {"quorblex"}


def test_pause_of_a_closed_document_is_ignored(store):
    with Session() as session:
        buffer = session.open_buffer()
        buffer.close()
        set_paused(buffer, True)
        session.open_buffer().type_text("Quorblex came after. ").save()
    assert store.find_stored_words("quorblex") == {"quorblex"}
