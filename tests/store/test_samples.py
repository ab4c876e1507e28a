"""A small file of each stored format, which every later release must still open. Never regenerate them."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from foreword import Predictor
from foreword.learning.forgetting import forget_texts
from foreword.learning.overview import list_learned_entries, read_stats
from foreword.store.credentials import get_secrets_directory
from foreword.store.ngram_counts import parse_row
from foreword.store.personal import PASSAGE
from foreword.store.personal_file import open_writer
from foreword.store.reader import Store
from personal_store import StoreFile

SAMPLES = Path(__file__).parent / "samples"
OLD_SAMPLES = ["personal-1.db", "personal-2.db"]
# Exits without any clean-up when a statement starts. The small cache makes SQLite write pages before the commit.
KILLED_UPGRADE = """
import os, sqlite3, sys
from pathlib import Path
from foreword.store import personal_file

def connect(*arguments, original=sqlite3.connect, **options):
    connection = original(*arguments, **options)
    connection.set_trace_callback(lambda statement: statement.startswith(sys.argv[2]) and os._exit(9))
    return connection

sqlite3.connect, personal_file._CACHE_KILOBYTES = connect, 1
with personal_file.open_writer(Path(sys.argv[1])):
    pass
"""


def test_model_format_1_is_readable():
    """Trained at order 3 on: The blue whale sings. The blue whale dives near QuorbleBay. A grey seal sleeps."""
    with Store(SAMPLES / "model-1.db") as store:
        assert sum(level.counts.sum() for level in store.iterate_levels(3)) == 14
    with Predictor([SAMPLES / "model-1.db"], learn=False) as predictor:
        assert [predictor.suggest(text)[0].text for text in ("The blue ", "It dives near ")] == ["whale", "QuorbleBay"]


def query_rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def copy_sample(name, directory):
    return Path(shutil.copy(SAMPLES / name, directory))


def test_personal_format_1_is_upgraded_without_loss(tmp_path):
    """Learned from two notes: We asked Quorblex about it. Later we asked Quorblex again."""
    path = copy_sample("personal-1.db", tmp_path)
    old_occurrences, old_counts = (
        query_rows(path, "select * from sightings"),
        query_rows(path, "select context, word from habits"),
    )
    with Predictor(personal_store=path) as predictor:
        predictor.learner.flush()
        assert predictor.suggest("So we asked Quor")[0].text == "Quorblex"
        file_bytes = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert [text for text in ("about", "again", "later", old_occurrences[0][2]) if text.encode() in file_bytes] == []
    assert sorted(query_rows(path, "select context, word from ngram_counts where document_count = 2")) == sorted(
        old_counts
    )
    assert len(StoreFile(path).occurrences) == len(old_occurrences)
    ((epoch,),) = query_rows(path, "select epoch from metadata")
    days = {str(date.fromisoformat(epoch) + timedelta(day)) for (day,) in query_rows(path, "select day from saves")}
    assert days == {day for *_, day, _ in old_occurrences}
    with open_writer(path) as writer:
        for context, word, document, *_ in old_occurrences:
            assert writer.record_ngrams(document, {(*context.split(), word): None}) == []


@pytest.mark.parametrize("name", OLD_SAMPLES)
def test_old_format_is_read_before_it_is_upgraded(tmp_path, name):
    path = copy_sample(name, tmp_path)
    assert "Quorblex" in [entry.text for entry in list_learned_entries(path)]
    assert (read_stats(path).total, path.read_bytes()) == (0, (SAMPLES / name).read_bytes())


@pytest.mark.parametrize("name", [*OLD_SAMPLES, "personal-3.db"])
def test_hashed_ngram_is_stored_as_text_after_second_document(tmp_path, name):
    path = copy_sample(name, tmp_path)
    shutil.copytree(SAMPLES / "personal-3-secrets", get_secrets_directory(), copy_function=shutil.copyfile)
    with open_writer(path) as writer:
        writer.record_ngrams("another", {("quorblex", "again"): "again"})
    assert query_rows(path, "select word, document_count from ngram_counts where context = 'quorblex'") == [
        ("again", 2)
    ]


@pytest.mark.parametrize("name", ["personal-2.db", "personal-3.db"])
def test_personal_formats_2_and_3_support_suggestions_and_forget(tmp_path, name):
    """Learned from the same two notes and a third, each of which ends: Kind regards,⏎14 Mill Lane"""
    path = copy_sample(name, tmp_path)
    with Predictor(personal_store=path) as predictor:
        predictor.learner.flush()
        assert predictor.suggest("So we asked Quor")[0].text == "Quorblex"
    query = f"select word from ngram_counts where context = '{PASSAGE} Kind regards,'"
    assert query_rows(path, query) == [("\n14 Mill Lane",)]
    assert forget_texts(path, ["14"]).startswith("Forgot 1 word")
    assert b"Mill Lane" not in path.read_bytes()


def assert_format_2_upgrade_is_lossless(path, old_path):
    with open_writer(path):
        pass
    store, data = StoreFile(path), b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    old_keys = query_rows(old_path, "select key from sightings")
    old_counts = query_rows(
        old_path, "select context, word, form, count, documents, capitals from habits order by 1, 2"
    )
    assert (
        query_rows(path, "select context, word, form, count, document_count, capital_votes from ngram_counts")
        == old_counts
    )
    expected = {parse_row(context, word): count for context, word, _, _, count, _ in old_counts}
    assert store.count_ngrams(expected) == expected
    assert len(store.occurrences) == len(old_keys)
    assert [key for (key,) in old_keys if key[:5] in data] == []
    assert query_rows(path, "pragma journal_mode") == [("delete",)]


@pytest.mark.parametrize("statement", ["create table saves", "insert into occ", "drop table state", "vacuum", "none"])
def test_kill_during_the_upgrade_loses_nothing(tmp_path, statement):
    path, old_path = copy_sample("personal-2.db", tmp_path), shutil.copy(SAMPLES / "personal-2.db", tmp_path / "old.db")
    result = subprocess.run([sys.executable, "-c", KILLED_UPGRADE, path, statement], check=False)
    assert result.returncode == (0 if statement == "none" else 9)
    assert_format_2_upgrade_is_lossless(path, old_path)


def test_upgrade_does_not_look_like_corruption_to_older_server(tmp_path):
    """An older server would quarantine the store for an error that names a missing table, column or index."""
    path = copy_sample("personal-2.db", tmp_path)
    with closing(sqlite3.connect(path)) as old_server:
        queries = [
            "select revision from state",
            "select word from habits indexed by words_by_revision where context = ''",
        ]
        assert all(old_server.execute(query).fetchall() for query in queries)
        with open_writer(path):
            pass
        for query in queries:
            with pytest.raises(sqlite3.OperationalError, match="no such function"):
                old_server.execute(query)
