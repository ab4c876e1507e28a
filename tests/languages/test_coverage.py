import pytest

from foreword.languages.bundle import ENGLISH_BUNDLE, Bundle
from foreword.languages.coverage import has_token_coverage, has_word_coverage


def is_known(token):
    return token == "known"


@pytest.mark.parametrize(
    ("known_count", "unknown_count", "expected"),
    [(0, 0, True), (0, 1, False), (1, 1, True), (1, 2, False), (2, 2, True), (3, 3, False), (4, 2, True)],
)
def test_word_coverage_needs_a_majority_or_a_small_tie(known_count, unknown_count, expected):
    assert has_word_coverage(["known"] * known_count + ["unknown"] * unknown_count, is_known) == expected


def test_single_short_unknown_word_is_covered():
    assert has_word_coverage(["hmmpff"], is_known)


@pytest.mark.parametrize(
    ("known_count", "unknown_count", "expected"), [(0, 3, True), (0, 4, False), (12, 8, True), (11, 9, False)]
)
def test_token_coverage_limits_the_share_of_unknown_tokens(known_count, unknown_count, expected):
    assert has_token_coverage(["known"] * known_count + ["unknown"] * unknown_count, is_known) == expected


def test_bundle_without_a_language_can_be_english():
    assert [bundle.can_be_english for bundle in (ENGLISH_BUNDLE, Bundle({}), Bundle({}, "de"))] == [True, True, False]


def test_only_english_has_a_known_word_threshold():
    assert ENGLISH_BUNDLE.known_word_threshold > 0
    assert Bundle({}, "de").known_word_threshold == Bundle({}).known_word_threshold == 0
