"""The near-duplicate rule, and grouping by sketches."""

from random import Random

import pytest

from foreword.index.near_duplicates import ShingleOverlap, compute_sketch, group_near_duplicates, is_near_duplicate


@pytest.mark.parametrize(
    ("overlap", "expected"),
    [
        pytest.param(ShingleOverlap(500, 1000, 4, True), False, id="exactly half"),
        pytest.param(ShingleOverlap(501, 1000, 0), True, id="over half"),
        pytest.param(ShingleOverlap(59, 100, 1), False, id="signature"),
        pytest.param(ShingleOverlap(60, 100, 0), True, id="longer than a signature"),
        pytest.param(ShingleOverlap(7, 10, 2), False, id="stock phrase"),
        pytest.param(ShingleOverlap(8, 10, 2), True, id="similar start"),
        pytest.param(ShingleOverlap(9, 10, 0), False, id="exactly nine tenths"),
        pytest.param(ShingleOverlap(5, 5, 0), True, id="contained"),
        pytest.param(ShingleOverlap(2, 3, 1, True), True, id="same first shingle"),
    ],
)
def test_rule_thresholds(overlap, expected):
    assert is_near_duplicate(overlap) == expected


def generate_text(seed, word_count):
    generator = Random(seed)
    return "".join("".join(generator.choices("abcdefgh", k=6)) + " " for _ in range(word_count))


def group_texts(*texts):
    sketches = {index: compute_sketch(text, text) for index, text in enumerate(texts)}
    return group_near_duplicates(sketches, lambda: None)


def test_drafts_map_to_the_largest_draft():
    short, long, medium = (generate_text(1, word_count) for word_count in (200, 500, 300))
    assert group_texts(short, long, generate_text(2, 300), medium) == {0: 1, 3: 1}


def test_signature_file_does_not_merge_the_mails_that_contain_it():
    signature = generate_text(0, 20)
    groups = group_texts(signature, generate_text(1, 10) + signature, generate_text(2, 10) + signature)
    assert list(groups) == [0]


def test_shared_headings_are_ignored():
    heading = f"# {generate_text(0, 30)}\n\n"
    assert group_texts(heading + generate_text(1, 5), heading + generate_text(2, 5)) == {}


@pytest.mark.parametrize("texts", [(), ("", ""), ("two words", "two words")])
def test_texts_without_shingles_are_not_grouped(texts):
    assert group_texts(*texts) == {}
