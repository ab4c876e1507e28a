import codecs
from datetime import date, timedelta
from pathlib import Path

import pytest

from editor_session import Session
from foreword import Predictor
from foreword.store import personal_writer
from foreword.store.personal import HALF_LIFE_DAYS
from foreword.store.personal_file import open_writer
from foreword.store.personal_reader import PersonalReader
from trained_models import WORDS, run_cli

NOTE = "My safe opens with zebrafrog lantern. It stands behind the map in the hall, under the stairs.\n"
CLOSING = "\n\nKind regards,\nThe Platform Team\nFernhill Systems, 14 Mill Lane, Leeds LS1 4AB\n"


@pytest.fixture
def notes(tmp_path):
    directory = tmp_path / "notes"
    (directory / ".git").mkdir(parents=True)
    (directory / "a.md").write_text("# Monday\n\nWe asked Quorblex about the café. It went well.\n", "utf-8")
    (directory / "b.txt").write_bytes("On Friday we asked Quorblex again, at the café.\r\n".encode("utf-16"))
    (directory / "passwords.txt").write_text("Mirabellow")
    (directory / ".git" / "c.txt").write_text("Mirabellow")
    (directory / "d.py").write_text("Mirabellow")
    return directory


def import_texts(directory, *texts):
    for index, text in enumerate(texts):
        (directory / f"{index}.txt").write_text(text)
    return run_cli("learn", directory)


def open_reader(store):
    reader = PersonalReader(store.path, pytest.fail)
    reader.poll_version()
    return reader


def save_typed(predictor, name, words):
    draft = predictor.open()
    for word in words:
        draft.edit(draft.end, draft.end, f"{word} ")
    draft.saved(Path("/notes", name))
    predictor.learner.flush()


def test_importing_directory_twice_is_idempotent(store, notes):
    assert run_cli("learn", notes).output.splitlines() == [
        "Read 2 files.",
        f"Skipped as a kind of file that is not learned from a directory: {notes / 'd.py'}",
        f"Left out {notes / 'passwords.txt'}: its name suggests a secret.",
        "Learned from 2 files; 1 left out as private or excluded.",
    ]
    occurrences = store.occurrences
    (notes / "copy of a.md").write_bytes(codecs.BOM_UTF8 + (notes / "a.md").read_bytes())
    (notes / "b.txt").rename(notes / "renamed.txt")
    assert run_cli("learn", notes).stdout.startswith("Learned from 0 files; 3 held nothing new")
    assert store.occurrences == occurrences
    assert store.find_stored_words("café monday well mirabellow") == {"café", "monday", "well"}
    assert run_cli("predict", "Yesterday we asked ", "-n", 1).output == "Quorblex\n"


def test_empty_file_counts_as_known(tmp_path):
    assert import_texts(tmp_path, "", " \n").output == "Learned from 0 files; 2 held nothing new.\n"


def test_import_fails_if_every_file_is_skipped(notes):
    result = run_cli("learn", notes, "--exclude", "{a,b}.*")
    assert result.exit_code == 1
    assert f"{notes / 'a.md'}: it matches a pattern to exclude" in result.output


def test_unreadable_file_is_reported_and_others_are_imported(store, notes):
    (notes / "binary.txt").write_bytes(bytes(range(256)) * 20)
    result = run_cli("learn", notes, "--exclude", "b.txt")
    assert (result.exit_code, "binary.txt is not text" in result.output) == (1, True)
    assert store.find_stored_words("monday friday") == {"monday"}
    assert "not named like prose" in run_cli("learn", notes / "d.py").output


@pytest.mark.parametrize(
    "versions",
    [
        [NOTE, NOTE + " ".join(WORDS[:200])],
        [" ".join(WORDS[:200]) + ".\n\n" + NOTE, NOTE],
        [NOTE, NOTE.replace("in the hall", "in our attic") + "I moved it in May."],
        ["It is cold. " * 3, "It is cold. " + NOTE, "It is cold. " + NOTE + "So it is."],
    ],
)
def test_near_duplicates_count_as_one_document(store, tmp_path, versions):
    import_texts(tmp_path, *versions)
    assert store.count_documents("with zebrafrog") == 1
    assert not store.contains_text("zebrafrog")


def test_short_mails_with_same_closing_count_separately(store, tmp_path):
    import_texts(
        tmp_path, *(body + CLOSING for body in ["The invoice is attached.", "We ship on Monday.", "Thanks for that."])
    )
    assert store.count_documents("the platform team") == 3
    assert not store.count_documents(", the") + store.count_documents("team fernhill")


def test_capitalization_is_stored_per_context(store, tmp_path):
    import_texts(tmp_path, "Ask the Safety Board. It is on the board.", "We took the board to a Safety Board.")
    reader = open_reader(store)
    assert [reader.read_followers(context, 1) for context in ("safety", "the")] == [[("Board", 2)], [("board", 2)]]


def test_followers_in_two_documents_fill_up_the_limit(store):
    with open_writer(store.path) as writer:
        for word, documents in {"otter": "abcd", "heron": "abc", "stoat": "ab", "badger": "a"}.items():
            for document in documents:
                writer.record_ngrams(document, {("the", word): None})
    reader, expected = open_reader(store), [("otter", 4), ("heron", 3), ("stoat", 2)]
    assert [reader.read_followers("the", limit) for limit in (1, 2, 9)] == [expected[:1], expected[:2], expected]


def test_forget_erases_bytes_and_updates_running_server(store, notes):
    run_cli("learn", notes)
    with Session() as session:
        buffer = session.open_buffer(text="We asked Quor")
        assert buffer.get_labels()[0] == "Quorblex"
        (notes / "e.txt").write_text("While the server reads, Quorblex's name goes into the log.")
        run_cli("learn", notes)
        assert run_cli("forget", "QUORBLEX").output == f"Forgot 1 word in {store.path}.\n"
        assert not store.has_trace_of("quorblex")
        assert not store.has_trace_of("quorblex's")
        assert "Quorblex" not in buffer.get_labels()
    assert store.count_documents("monday") == 1


def test_forget_all_erases_every_word(store, notes):
    assert run_cli("forget").exit_code == 2
    assert f"no personal store at {store.path}" in run_cli("forget", "--all").output
    run_cli("learn", notes)
    assert run_cli("forget", "--all").output == f"Forgot everything in {store.path}.\n"
    assert not any(map(store.has_trace_of, ["quorblex", "monday", "asked"]))


def test_editor_commands_import_and_forget(store, notes):
    with Session({"workspace": False}, root=notes.parent) as session:
        assert session.execute_command("learn", "notes").startswith("Learned from 2 files")
        assert session.get_labels("We asked Quor")[0] == "Quorblex"
        assert session.execute_command("forget", "Quorblex") == f"Forgot 1 word in {store.path}."
        assert "Quorblex" not in session.get_labels("We asked Quor")
        session.execute_command("forgetAll")
        assert store.occurrences == []
        with pytest.raises(Exception, match="nowhere is not a file or a directory"):
            session.execute_command("learn", "nowhere")
        with pytest.raises(Exception, match="its name suggests a secret"):
            session.execute_command("learn", "notes/passwords.txt")


def test_unexpected_save_error_is_reported_once_without_document_text(monkeypatch):
    monkeypatch.setattr("foreword.learning.private_segments.is_encrypted", int)
    messages = []
    with Predictor(on_problem=messages.append) as predictor:
        for name in ("a.txt", "b.txt"):
            save_typed(predictor, name, ["Quorblex"])
    assert messages == ["A saved document could not be learned (ValueError)."]


def test_counts_halve_after_one_half_life(store):
    for word, days_ago in (("old", HALF_LIFE_DAYS), ("new", 0)):
        with open_writer(store.path, date.today() - timedelta(days_ago)) as writer:
            for document in "ab":
                writer.record_ngrams(document, {(word,): None})
    assert dict(open_reader(store).read_changed_words().words) == pytest.approx({"old": 1, "new": 2}, rel=0.01)


def test_eviction_removes_imported_documents_first_and_is_reported(store, tmp_path, monkeypatch):
    monkeypatch.setattr(personal_writer, "MAX_OCCURRENCE_COUNT", 100)
    texts, messages = [WORDS[start : start + 10] for start in range(0, 80, 10)], []
    with Predictor(on_problem=messages.append) as predictor:
        save_typed(predictor, "first.txt", texts[0])
        result = import_texts(tmp_path, *map(" ".join, texts[1:5]))
        assert result.stdout == "Learned from 2 files; 2 left out because the personal store is full.\n"
        assert result.exit_code == 1
        assert run_cli("learn", tmp_path).stdout.startswith("Learned from 0 files; 2 held nothing new")
        save_typed(predictor, "second.txt", texts[5])
        assert [store.count_documents(text[0]) for text in texts] == [1, 0, 1, 0, 0, 1, 0, 0]
        for name, text in zip("ab", texts[6:], strict=True):
            save_typed(predictor, name, text)
    assert [store.count_documents(text[0]) for text in texts] == [0, 0, 0, 0, 0, 1, 1, 1]
    assert [message.partition(": ")[2] for message in messages] == ["1 imported.", "1 typed."]
