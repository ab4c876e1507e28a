import struct

import numpy as np
import pytest

from foreword.store.format import StoreMetadata
from foreword.store.reader import Store
from foreword.store.vocabulary import StoreVocabulary
from foreword.store.writer import write_store
from foreword.train.options import ModelOptions, TrainingOptions
from foreword.train.training import train_on_posts
from recipes.ngrams import NgramModel, sample_trigrams
from recipes.skip_grams import build_skip_gram_model
from recipes.sphinx import read_sphinx


def get_scores_by_text(model, order):
    table = model.orders[order - 2]
    rows = zip(table.ngrams.tolist(), table.scores.tolist(), strict=True)
    return {" ".join(model.words[word_id] for word_id in [*row[-2::-1], row[-1]]): score for row, score in rows}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "small.db"
    text = "a red car\na blue car\na blue car\na blue sky\n" * 20
    train_on_posts([text], path, TrainingOptions(model=ModelOptions(order=3)))
    with Store(path) as store:
        return NgramModel.from_store(store)


def test_remapped_model_keeps_ngrams_of_retained_words(model, tmp_path):
    words = sorted({*model.words, "added"} - {"red"})
    remapped = model.with_words(words)
    write_store(
        tmp_path / "m.db",
        StoreMetadata(3, "test"),
        StoreVocabulary(words, remapped.scores, remapped.scores, {}),
        remapped.iter_pages(),
    )
    with Store(tmp_path / "m.db") as store:
        stored = NgramModel.from_store(store)
    for order in (2, 3):
        assert get_scores_by_text(stored, order) == {
            text: score for text, score in get_scores_by_text(model, order).items() if "red" not in text
        }


def test_skip_gram_counts_distinct_middle_words(model):
    assert get_scores_by_text(build_skip_gram_model([model]), 2) == {"a car": pytest.approx(2 / 3)}


def test_sampled_trigrams_follow_the_model(model):
    sample = sample_trigrams(model, 100_000, np.random.default_rng(0))
    context = [model.words.index("blue"), model.words.index("a")]
    followers = sample[(sample[:, :2] == context).all(axis=1), 2]
    assert np.mean(followers == model.words.index("car")) == pytest.approx(
        get_scores_by_text(model, 3)["a blue car"], abs=0.03
    )


def test_sphinx_reader_ignores_overstated_bigram_count(tmp_path):
    def pack_bit_fields(rows, widths, row_capacity):
        bits = bit_offset = 0
        for value, width in (field for row in rows for field in zip(row, widths, strict=True)):
            bits, bit_offset = bits | value << bit_offset, bit_offset + width
        return bits.to_bytes((row_capacity * sum(widths) + 7) // 8 + 8, "little")

    def to_sphinx_log(probability):
        return np.log(probability) / np.log(1.0001)

    tables = np.zeros((3, 65536), "<f4")
    tables[0, :2], tables[1, 0], tables[2, 0] = to_sphinx_log([0.5, 0.25]), to_sphinx_log(0.1), to_sphinx_log(0.75)
    unigrams = b"".join(struct.pack("<ffI", to_sphinx_log(1 / 3), 0, first) for first in (0, 0, 1, 2))
    bigrams = pack_bit_fields([(0, 0, 0, 0), (1, 0, 1, 0), (0, 0, 0, 1)], (2, 16, 16, 1), row_capacity=5)
    header = b"Trie Language Model\x03" + struct.pack("<4I", 3, 4, 1, 0)
    body = (
        tables.tobytes()
        + unigrams
        + bigrams
        + pack_bit_fields([(0, 0)], (2, 16), row_capacity=2)
        + b"\6\0\0\0x\0y\0z\0"
    )
    (tmp_path / "lm.bin").write_bytes(header + body)
    model = read_sphinx(tmp_path / "lm.bin")
    assert get_scores_by_text(model, 2) == pytest.approx({"x y": 0.5, "y z": 0.25})
    assert get_scores_by_text(model, 3) == pytest.approx({"x y z": 0.75})
    assert model.orders[1].backoffs.tolist() == pytest.approx([0.1])
