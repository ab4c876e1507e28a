"""What the key protects, and what happens without it. Every command runs in a subprocess."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import wordfreq

from editor_session import Session

DIARY = "Yesterday my doctor confirmed the diagnosis, and I cried while walking home alone.\n"
DIARY_WORDS = {word.strip(",.").lower() for word in DIARY.split()}


def run_command(*arguments):
    command = [sys.executable, "-m", "foreword.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def learn(tmp_path):
    def learn_text(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return run_command("learn", tmp_path / name)

    return learn_text


@pytest.fixture
def keyring_directory(tmp_path_factory, monkeypatch):
    directory = tmp_path_factory.mktemp("keyring")
    monkeypatch.setenv("FILE_KEYRING_DIRECTORY", str(directory))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "file_keyring.FileKeyring")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    return directory


def test_once_typed_words_cannot_be_recovered_without_the_key(store):
    with Session() as session:
        session.open_buffer("/notes/diary.txt").type_text(DIARY).save()
    dictionary = [(word,) for word in {*wordfreq.top_n_list("en", 20_000), *DIARY_WORDS}]
    key, pepper = ((store.secrets_directory / name).read_bytes() for name in ("key", "pepper"))

    def recover_words(key, pepper):
        return {word for (word,), count in store.count_ngrams(dictionary, key, pepper).items() if count}

    assert recover_words(key, pepper) == DIARY_WORDS
    data, ((salt,),) = store.path.read_bytes(), store.query_rows("select salt from metadata")
    values = [salt, *(value for (value,) in store.query_rows("select fingerprint from hash_keys")), b"\0"]
    for guess in [*(value.ljust(32, b"\0") for value in values), hashlib.sha256(salt).digest()]:
        assert recover_words(guess, guess) == recover_words(guess, pepper) == set()
    salted_hashes = (hashlib.blake2b(word.encode(), digest_size=8, key=salt).digest()[:5] for word in DIARY_WORDS)
    assert [secret for secret in (key, pepper, *salted_hashes) if secret in data] == []
    assert [word for word in DIARY_WORDS if len(word) > 4 and store.contains_text(word)] == []


def test_hashes_of_overlapping_ngrams_share_no_part(store, learn):
    learn("a.txt", DIARY)
    hashes = [bucket.to_bytes(2) + entry[5::-1] for bucket, entry in store.occurrences]
    parts = [value[start : start + 4] for value in hashes for start in range(5)]
    assert len(set(parts)) == len(parts) > 100


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_key_file_is_private_and_outside_the_store_directory(store, learn):
    learn("a.txt", DIARY)
    directory = store.secrets_directory
    assert not directory.is_relative_to(store.path.parent)
    assert {path.stat().st_mode & 0o077 for path in [directory, *directory.iterdir()]} == {0}


def test_key_is_in_the_keyring_if_there_is_one(store, learn, keyring_directory):
    learn("a.txt", "We asked Quorblex.")
    key = bytes.fromhex((keyring_directory / "password").read_text())
    assert not (store.secrets_directory / "key").exists()
    assert store.count_ngrams([("quorblex",)], key) == {("quorblex",): 1}


def test_nothing_is_lost_while_the_keyring_is_locked(store, learn, keyring_directory):
    learn("a.txt", "We asked Quorblex.")
    earlier = set(store.occurrences)
    (keyring_directory / "locked").touch()
    learn("b.txt", "They met Zindlewick.")
    assert earlier < set(store.occurrences)
    (keyring_directory / "locked").unlink()
    learn("c.txt", "Is Zindlewick here with Quorblex?")
    assert run_command("learned").split() == ["Quorblex", "Zindlewick"]


def test_word_forgotten_while_the_keyring_is_locked_stays_forgotten(store, learn, keyring_directory):
    learn("a.txt", "We asked Quorblex.")
    (keyring_directory / "locked").touch()
    run_command("forget", "Quorblex")
    (keyring_directory / "locked").unlink()
    learn("b.txt", "Is Quorblex here?")
    assert not store.contains_text("quorblex")


def test_suggestions_come_while_the_keyring_hangs(store, learn, keyring_directory, wait_until):
    learn("a.txt", "We asked Quorblex.")
    learn("b.txt", "Is Quorblex here?")
    (keyring_directory / "hanging").touch()
    with Session() as session:
        session.open_buffer().type_text("They met Zindlewick.").save()
        wait_until((keyring_directory / "asked").exists)
        assert session.get_labels("We asked Quor")[0] == "Quorblex"
        (keyring_directory / "hanging").unlink()
    learn("c.txt", "Where is Zindlewick?")
    assert "Zindlewick" in run_command("learned").split()


def test_losing_the_key_loses_only_the_hashes(store, learn):
    learn("a.txt", "We asked Quorblex about Mirabellow.")
    learn("b.txt", "Is Quorblex here?")
    shutil.rmtree(store.secrets_directory)
    learn("a.txt", "We asked Quorblex about it.")
    assert store.query_rows("select word, document_count from ngram_counts") == [("quorblex", 2)]
    learn("c.txt", "Thank Mirabellow, then Quorblex.")
    assert store.query_rows("select word, document_count from ngram_counts") == [("quorblex", 3)]
