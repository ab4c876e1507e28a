"""Forgetting a word erases it, and nothing else."""

import json
import subprocess
import sys
import time
from datetime import date

import pytest

from editor_session import Session
from foreword.store.personal_file import open_writer
from trained_models import WORDS, run_cli

PAGE_SIZE = 4096


def write_notes(directory, *texts):
    directory.mkdir(exist_ok=True)
    for index, text in enumerate(texts):
        (directory / f"{index}.txt").write_text(text, "utf-8")
    return directory


def test_contractions_and_their_passages_are_erased(store, tmp_path):
    shared = "\n\nVoici la lettre d'Orblex.\n\nOrblex'll phone the ex-Orblex team.\n\nI don't know Don.\n"
    texts = (" ".join(WORDS[start : start + 60]) + "." + shared for start in (0, 60, 120))
    run_cli("learn", write_notes(tmp_path, *texts, "Surely Orblex'd agree."))
    salts = [store.get_salt(word).to_bytes(8, signed=True) for word in ("orblex", "orblex'll", "d'orblex", "orblex'd")]
    assert store.contains_text("Voici la lettre d'Orblex.")
    assert run_cli("forget", "Orblex", "Don").output.startswith("Forgot 2 words")
    assert not store.contains_text("orblex")
    assert [salt for salt in salts if salt in store.path.read_bytes()] == []
    assert {"don't", "lettre", "phone"} <= set(run_cli("learned").output.split())


def test_word_with_combining_marks_is_erased_from_passages(store, tmp_path):
    run_cli("learn", write_notes(tmp_path, *(f"{word} one.\n\nयह किताब मेरी है\n" for word in WORDS[:3])))
    assert store.contains_text("किताब")
    run_cli("forget", "किताब")
    assert not store.contains_text("किताब")


@pytest.mark.parametrize("is_learning_enabled", [True, False])
def test_forgotten_word_does_not_come_from_the_workspace(store, tmp_path, wait_until, is_learning_enabled):
    write_notes(tmp_path, "We asked Orblex about Orbnet today.", "Then Orblex's team called Orbnet.")
    (tmp_path / "Orblex plans.md").write_text("None yet.")
    with Session({"learn": is_learning_enabled}, root=tmp_path) as session:
        buffer, link = (
            session.open_buffer(tmp_path / "new.md", "We asked Orb"),
            session.open_buffer(tmp_path / "link.md", "See [[Or"),
        )
        wait_until(lambda: {"Orblex", "Orbnet"} <= set(buffer.get_labels()) and link.get_labels())
        session.execute_command("forget", "Orblex")
        assert link.get_labels() == []
        assert [label for label in buffer.get_labels() if label.startswith(("Orbl", "Orbn"))] == ["Orbnet"]
        assert "Orblex" not in (buffer.type_text("l").get_ghost_text() or "")
        assert "Orblex" in session.open_buffer(tmp_path / "own.md", "Orblex is here. Ask Orb").get_labels()


def test_forgotten_word_returns_after_it_is_typed_in_two_documents(store, tmp_path, wait_until):
    write_notes(tmp_path, "We asked Orblex today.", "Then Orblex called.")
    run_cli("learn", tmp_path)
    run_cli("forget", "Orblex")
    with Session(root=tmp_path) as session:
        buffer = session.open_buffer(tmp_path / "new.md", "We asked Orb")
        for name, text in (("a", "We asked Orblex today."), ("b", "Is Orblex in?")):
            assert "Orblex" not in buffer.get_labels()
            assert not store.contains_text("orblex")
            session.open_buffer(f"/notes/{name}.txt").type_text(text).save().close()
            session.execute_command("stats")
        assert "Orblex" in buffer.get_labels()


def test_forgetting_with_a_fast_clock_does_not_stop_learning(store, tmp_path):
    run_cli("learn", write_notes(tmp_path, "An old note."))
    script = f"import time; time.time = lambda: {time.time() + 7200}; from foreword.cli import main; main()"
    with Session() as session:
        session.execute_command("stats")
        subprocess.run([sys.executable, "-c", script, "forget", "--all"], check=True, capture_output=True)
        session.open_buffer("/notes/a.txt").type_text("We asked Quorblex.").save()
    with Session() as session:
        session.open_buffer("/notes/b.txt").type_text("Is Quorblex in?").save()
    assert store.count_documents("quorblex") == 2


@pytest.mark.parametrize("year", [1, 1990, date.today().year + 10, 9999])
def test_wrong_year_counts_a_document_once(store, tmp_path, year):
    run_cli("learn", write_notes(tmp_path, "We asked Quorblex."))
    with open_writer(store.path, date(year, 1, 1)) as writer:
        writer.record_ngrams("another", {("quorblex",): "Quorblex"})
    assert json.loads(run_cli("learned", "--json").output) == [{"text": "Quorblex", "kind": "word", "count": 2}]


def corrupt_pages(store, needles):
    data = bytearray(store.path.read_bytes())
    for needle in needles:
        for start in range(PAGE_SIZE, len(data), PAGE_SIZE):
            # A leaf page, whose first byte is 10 or 13.
            if data[start] in (10, 13) and needle.encode() in data[start : start + PAGE_SIZE]:
                data[start : start + PAGE_SIZE] = b"\xff" * PAGE_SIZE
    store.path.write_bytes(data)
    return bytes(data)


@pytest.mark.parametrize("damaged_count", [1, 3])
def test_forget_salvages_a_damaged_store_and_keeps_the_copy(store, damaged_count):
    words = [f"{word}{suffix}" for word in WORDS[:1000] for suffix in ("ax", "ex", "ix", "ox")]
    with open_writer(store.path) as writer:
        for document in "ab":
            writer.record_ngrams(document, {(word,): word for word in words})
        writer.record_ngrams("a", {("once",): None})
    damaged = corrupt_pages(store, sorted(words)[500::1000][:damaged_count])
    result = run_cli("forget", "zzyzxq")
    (copy,) = store.path.parent.glob("*damaged*")
    assert (result.exit_code, copy.name in result.output, copy.read_bytes()) == (1, True, damaged)
    assert store.query_rows("pragma integrity_check") == [("ok",)]
    assert len(words) - 400 * damaged_count < len(run_cli("learned").output.split()) < len(words)
    assert store.count_documents("once") == 1

    assert f"Deleted the damaged copy {copy.name}" in run_cli("forget", "--all").output
    assert list(store.path.parent.glob("*damaged*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_learned_works_on_a_full_disk(store, tmp_path):
    import resource

    run_cli("learn", write_notes(tmp_path, "We asked Quorblex.", "Is Quorblex in?"))
    output = subprocess.check_output(
        [sys.executable, "-B", "-m", "foreword.cli", "learned"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert output.split() == [b"Quorblex"]
