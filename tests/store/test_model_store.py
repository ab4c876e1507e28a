import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
import zstandard
from hypothesis import example, given, settings
from hypothesis import strategies as st

from foreword import ForewordError, Predictor
from foreword.store.format import StoreMetadata
from foreword.store.pages import DecodedPage, NgramLevel, encode_pages
from foreword.store.reader import Store, StoreError
from foreword.store.vocabulary import StoreVocabulary
from foreword.store.writer import write_store

WORDS = ["</s>", "<s>", "blue", "sky", "whale"]
VOCABULARY = StoreVocabulary(WORDS, np.float32([0.2, 0, 0.4, 0.3, 0.1]), np.zeros(5, np.float32), {})


def create_level(table):
    """Build a level from {context: {follower: score}}."""
    rows = [sorted(table[context].items()) for context in sorted(table)]
    return NgramLevel(
        np.uint32(sorted(table)),
        np.full(len(rows), 0.5, np.float32),
        np.uint32([len(row) for row in rows]),
        np.uint32([word for row in rows for word, _ in row]),
        np.float32([score for row in rows for _, score in row]),
    )


@pytest.fixture
def store_path(tmp_path):
    path = tmp_path / ("odd name#%.db" if sys.platform == "win32" else "odd name?#%.db")
    pages = encode_pages(create_level({(2,): {4: 0.55}}))
    write_store(path, StoreMetadata(2, "test"), VOCABULARY, pages, {"notes": {"ab": "1", "abc": "2", "b": "3"}})
    return path


def execute_script(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


ids = st.sampled_from([0, 1, 2, 255, 256, 257, 65_535, 65_536, 1 << 24])
tables = st.dictionaries(st.tuples(ids, ids), st.dictionaries(ids, st.floats(1e-7, 1)), min_size=1, max_size=60)


@given(tables)
def test_pages_round_trip_within_quantization_error(table):
    pages = [DecodedPage(page.data, 2, 1 << 25) for page in encode_pages(create_level(table))]
    for context, followers in table.items():
        (found,) = filter(None, (page.find_followers(context) for page in pages))
        assert dict(zip(found.ids.tolist(), found.scores.tolist(), strict=True)) == pytest.approx(followers, rel=0.07)
    assert not any(page.find_followers((3, 3)) for page in pages)


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 255)), min_size=1, max_size=4), st.integers(0, 4))
def test_mutated_page_is_rejected_or_has_only_valid_word_ids(changes, truncation):
    (page,) = encode_pages(create_level({(1,): {2: 0.5, 3: 0.1}, (2,): {}, (3,): {4: 0.2}}))
    body = bytearray(zstandard.decompress(page.data))
    for offset, value in changes:
        body[offset % len(body)] = value
    with suppress(ValueError):
        decoded = DecodedPage(zstandard.compress(bytes(body[: len(body) - (truncation == 0)])), 1, len(WORDS))
        for followers in filter(None, (decoded.find_followers((context,)) for context in range(5))):
            assert all(followers.ids < len(WORDS))
        assert all(decoded.decode_level(None).follower_ids < len(WORDS))


def test_store_round_trips_and_serves_predictions(store_path):
    with Store(store_path) as store:
        assert (store.vocabulary.words, store.ngram_counts) == (WORDS, [5, 1])
        assert store.read_side_entries("notes", "ab") == {"ab": "1", "abc": "2"}
        assert store.read_followers((3,)) is None
    with Predictor([store_path], learn=False) as predictor:
        assert [suggestion.text for suggestion in predictor.suggest("a blue ")][:1] == ["whale"]


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (Path.unlink, "does not exist"),
        (lambda path: path.write_text("\\data\\\nngram 1=2\n"), "is not a Foreword store"),
        (lambda path: path.write_bytes(b""), "is not a Foreword store"),
        (lambda path: execute_script(path, "pragma application_id = 7"), "is not a Foreword store"),
        (lambda path: execute_script(path, "pragma user_version = 99"), "Upgrade Foreword"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1000]), "is cut off"),
        (lambda path: path.write_bytes(path.read_bytes()[:40]), "is cut off"),
        (lambda path: execute_script(path, "update vocabulary set data = x'00'"), "is damaged"),
        (lambda path: execute_script(path, "update meta set value = '\"two\"' where key = 'order'"), "is damaged"),
        (
            lambda path: execute_script(path, "drop table pages; create view pages as select 1 key, 2 data"),
            "is damaged",
        ),
        (lambda path: execute_script(path, "alter table pages add column x as (length(data))"), "is damaged"),
    ],
)
def test_invalid_file_error_names_path_and_cause(store_path, corrupt, message):
    corrupt(store_path)
    with pytest.raises(StoreError, match=message) as raised:
        Store(store_path)
    assert store_path.name in str(raised.value)


def test_corrupt_page_is_reported_once_and_prediction_continues(store_path):
    execute_script(store_path, "update pages set data = x'0000'")
    errors = []
    with Predictor([store_path], learn=False, on_problem=errors.append) as predictor:
        assert predictor.suggest("blue s")[0].text == "sky"
        assert predictor.suggest("sky wh")[0].text == "whale"
    assert len(errors) == 1
    assert "is damaged" in errors[0]


@settings(max_examples=60)
@example([(1, -1, 128)])  # SQLite's message about the schema is not UTF-8
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(-300, 120), st.integers(0, 255)), min_size=1, max_size=30))
def test_corrupt_file_does_not_crash_predictor(tmp_path_factory, changes):
    path = tmp_path_factory.mktemp("fuzz") / "model.db"
    write_store(path, StoreMetadata(2, "test"), VOCABULARY, encode_pages(create_level({(2,): {4: 0.55}})))
    data = bytearray(path.read_bytes())
    # SQLite fills each of its pages from both ends.
    for page, offset, value in changes:
        data[(page * 16384 + offset) % len(data)] = value
    path.write_bytes(data)
    with suppress(StoreError), Predictor([path], learn=False) as predictor, np.errstate(all="raise", under="ignore"):
        assert {suggestion.text for suggestion in predictor.suggest("blue ")} <= set(WORDS)


def test_failed_write_keeps_old_store_and_leaves_no_temporary_files(store_path):
    def generate_pages_then_fail():
        yield from encode_pages(create_level({(2,): {3: 0.5}}))
        raise OSError(28, "No space left on device")

    before = store_path.read_bytes()
    with pytest.raises(ForewordError, match="No space left"):
        write_store(store_path, StoreMetadata(2, "test"), VOCABULARY, generate_pages_then_fail())
    assert store_path.read_bytes() == before
    assert list(store_path.parent.iterdir()) == [store_path]
