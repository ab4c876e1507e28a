"""The report's statistics, compared with manually derived values and plain-Python reference implementations."""

import statistics
from collections import Counter
from dataclasses import asdict, replace
from itertools import accumulate
from math import log2
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.snowball import SnowballStemmer

from foreword.analysis.report.building import ReportOptions, build_report
from foreword.analysis.report.languages import ReportLanguage
from foreword.analysis.report.similarity import compute_morisita_overlap
from foreword.analysis.report.spectrum import FrequencySpectrum
from foreword.analysis.report.words import find_top_indices
from foreword.io.read_log import ReadLog
from foreword.train.executor import Executor
from report.reports import CATS, DOGS, get_counts, run_report, write_sources
from trained_models import LARGE_LIMITS, SMALL_LIMITS, generate_text


def build_report_dict(*texts, language="en", sizes=LARGE_LIMITS):
    with TemporaryDirectory() as directory:
        paths = write_sources(Path(directory), {f"{index}.txt": text for index, text in enumerate(texts)})
        return asdict(
            build_report(
                paths, ReportOptions(language=ReportLanguage(language)), Executor(Path(directory), sizes), ReadLog()
            )
        )


def get_coverage_sizes(profile, order, method="written"):
    return tuple(profile["ngrams"][order - 1]["coverage"]["needed"][method].values())


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pets")
    return run_report(directory, *write_sources(directory, {"cats.txt": CATS, "dogs.txt": DOGS}))[0]


def test_size_statistics_match_expected_values(pets):
    assert pets["sources"][0]["size"] == {
        "file_bytes": 56,
        "text_bytes": 55,
        "lines": 3,
        "characters": 23 + 21 + 8,
        "longest_line": 23,
        "sentences": 4,
        "words": 13,
        "words_per_line": 13 / 3,
    }
    total = pets["total"]["size"]
    assert (total["lines"], total["words"], total["characters"], total["longest_line"]) == (5, 20, 52 + 49 + 21, 49)


def test_removed_tokens_are_counted_by_kind(pets):
    removed = {"address": 1, "handle": 1, "hashtag": 1, "stretched": 1, "number": 1, "offensive": 1}
    assert [+Counter(profile["removed"]) for profile in [*pets["sources"], pets["total"]]] == [{}, removed, removed]


def test_top_ngrams_do_not_span_special_tokens(pets):
    words, bigrams, trigrams, four_grams, five_grams = pets["total"]["ngrams"]
    assert get_counts(words["commonest"])[:4] == [("the", 6), ("cat", 3), ("sat", 3), ("cats", 1)]
    assert get_counts(bigrams["commonest"])[:3] == [("the cat", 3), ("cat sat", 2), ("cats ran", 1)]
    assert get_counts(trigrams["commonest"])[0] == ("the cat sat", 2)
    assert get_counts(five_grams["commonest"]) == [("cat sat on the mat", 1), ("the cat sat on the", 1)]
    assert [ngrams["uses"] for ngrams in (words, bigrams, trigrams, four_grams, five_grams)] == [20, 14, 8, 4, 2]
    assert [ngrams["distinct"] for ngrams in (words, bigrams, trigrams, four_grams, five_grams)] == [11, 11, 7, 4, 2]


def test_top_content_ngrams_exclude_stop_words(pets):
    words, bigrams, trigrams, *_ = (
        get_counts(ngrams["commonest_without_stop_words"]) for ngrams in pets["sources"][0]["ngrams"]
    )
    assert words == [("cat", 3), ("sat", 2), ("cats", 1), ("mat", 1), ("ran", 1)]
    assert bigrams == [("cat sat", 2), ("cats ran", 1)]
    assert trigrams == []


def test_coverage_matches_expected_values(pets):
    cats = pets["sources"][0]
    assert get_coverage_sizes(cats, 1) == (7, 2, 6)  # 4 + 3 >= 6.5, and 4 + 3 + 2 + 1 + 1 + 1 >= 11.7
    assert get_coverage_sizes(cats, 1, "stems") == (6, 2, 5)  # "cats" merges with "cat"
    assert get_coverage_sizes(cats, 2) == (6, 2, 6)  # of 9 pairs, 3 + 2 >= 4.5
    assert get_coverage_sizes(cats, 3) == (4, 2, 4)
    shares = [[rank, covered / 13] for rank, covered in enumerate([4, 7, 9, 10, 11, 12, 13], 1)]
    assert cats["ngrams"][0]["coverage"]["curve"] == shares


def test_each_merge_method_reduces_distinct_ngrams():
    total = build_report_dict("my child sleeps\nmy children sleep\nmy lawyer sleeps\nmy attorney sleep\n")["total"]
    entries = {
        method: [get_coverage_sizes(total, n, method)[0] for n in (1, 2, 3)]
        for method in ("written", "stems", "lemmas", "synonyms")
    }
    assert entries == {"written": [7, 8, 4], "stems": [6, 8, 4], "lemmas": [5, 6, 3], "synonyms": [4, 4, 2]}


def test_zipf_fit_recovers_exponent(pets):
    assert (pets["total"]["zipf"]["seen_once"], pets["total"]["zipf"]["seen_once_share"]) == (8, 8 / 11)
    zipf = build_report_dict("ant " * 36 + "bee " * 9 + "cow " * 4)["total"]["zipf"]
    assert (zipf["exponent"], zipf["fitted_top_count"]) == pytest.approx((2, 36))
    assert zipf["curve"] == [(1, 36), (2, 9), (3, 4)]


def test_function_words_and_inflections_are_english(pets):
    foreign = pets["total"]["not_english"]
    assert (get_counts(foreign["examples"]), foreign["share"], foreign["distinct_share"]) == (
        [("zorblat", 1)],
        1 / 20,
        1 / 11,
    )
    text = "She didn't realise that the geese's colour imposts were plan B, said Vrinkl and Vrinkl, nicht wahr\n"
    foreign = build_report_dict(text)["total"]["not_english"]
    assert get_counts(foreign["examples"]) == [("nicht", 1), ("wahr", 1)]
    assert (get_counts(foreign["names"]), foreign["names_share"]) == ([("Vrinkl", 2)], 2 / 17)


SPANISH = "No me gusta la idea, pero a mi padre le parece que el plan es real y que no hay otra manera de hacerlo.\n"
ENGLISH = (
    "Yeah, we're gonna die laughing at the cafe, and that was no idea of mine or of the people who came with me.\n"
)


def test_foreign_words_are_attributed_to_their_language():
    english, spanish = (source["not_english"] for source in build_report_dict(ENGLISH * 2, SPANISH * 2)["sources"])
    assert (english["share"], spanish["share"]) == (0, 1)
    assert [(item["code"], item["share"]) for item in spanish["languages"]] == [("es", 1)]
    (language_share,) = build_report_dict(ENGLISH * 20 + "merci beaucoup pour votre réponse\n")["total"]["not_english"][
        "languages"
    ]
    assert (language_share["code"], language_share["examples"][0]["text"]) == ("fr", "beaucoup")


def test_source_similarity_matches_expected_values():
    report = build_report_dict(CATS * 200, DOGS * 200, "Buy milk.")
    (pair,) = report["comparisons"]
    # the, sat, cat, four words that only cats have, and four that only dogs have
    cats, dogs = [4, 2, 3, *[1] * 4, *[0] * 4], [2, 1, 0, *[0] * 4, *[1] * 4]
    within = [sum(n * (200 * n - 1) for n in item) / (sum(item) * (200 * sum(item) - 1)) for item in (cats, dogs)]
    assert pair["overlap"] == pytest.approx((4 * 2 + 2 * 1) / (13 * 7) / statistics.mean(within))
    assert pair["correlation"] == pytest.approx(statistics.correlation(cats, dogs))
    assert pair["points"][0] == {"word": "the", "first": 800, "second": 400}
    cat_words, dog_words, note_words = (source["typical"] for source in report["sources"])
    assert cat_words[0] == {"word": "cat", "per_million": pytest.approx(3e6 / 13), "per_million_elsewhere": 0}
    assert [entry["word"] for entry in dog_words] == ["dog", "guys", "s***", "zorblat"]
    assert note_words == []


@pytest.mark.parametrize("words", [1000, 30_000, 1_000_000])
def test_overlap_is_independent_of_sample_size(words):
    rng = np.random.default_rng(0)
    shares = 1 / np.arange(1, 20_001) / sum(1 / np.arange(1, 20_001))
    swapped = shares[[1, 0, *range(2, len(shares))]]

    def measure_mean_overlap(other):
        draws = ((rng.multinomial(words, shares), rng.multinomial(50_000, other)) for _ in range(20))
        return statistics.mean(compute_morisita_overlap(*pair) for pair in draws)

    assert measure_mean_overlap(shares) == pytest.approx(1, abs=0.02)
    assert measure_mean_overlap(swapped) == pytest.approx(shares @ swapped / (shares @ shares), abs=0.03)


def test_halves_are_split_at_middle_sentence(pets):
    text = "The cat sat on the mat.\n" * 300 + "The dogs ran off\n" * 300
    halves = build_report_dict(text, sizes=replace(LARGE_LIMITS, shard_bytes=200))["total"]["halves"]
    assert (halves["first_words"], halves["second_words"]) == (1800, 1200)
    assert halves["points"][0] == {"word": "the", "first": 600, "second": 300}
    assert pets["sources"][0]["halves"] is None


def test_words_are_shown_in_their_usual_case():
    words, bigrams, *_ = build_report_dict("Er sah das Haus der SPD\n" * 2, language="de")["total"]["ngrams"]
    assert [entry["text"] for entry in words["commonest"]] == ["das", "der", "er", "Haus", "sah", "SPD"]
    assert ("das Haus", 2) in get_counts(bigrams["commonest"])


def test_predictability_matches_expected_values(pets):
    unigram_row, bigram_row, *_ = pets["sources"][0]["predictability"]
    # With the 4 sentence ends there are 17 tokens.
    assert unigram_row["entropy"] == pytest.approx(-sum(n / 17 * log2(n / 17) for n in [4, 4, 3, 2, 1, 1, 1, 1]))
    # The start and "the" are followed 3:1, "cat" 2:1 and "sat" 1:1; the other four have one follower, once.
    bits = 2 * (3 * log2(4 / 3) + log2(4)) + (2 * log2(3 / 2) + log2(3)) + 2
    assert bigram_row == {
        "order": 2,
        "contexts": 8,
        "mean_followers": 12 / 8,
        "most_followers": 2,
        "one_follower_share": 4 / 8,
        "entropy": pytest.approx(bits / 17),
        "lone_context_share": 4 / 17,
    }


def count_ngrams(sentences, order):
    return Counter(
        tuple(words[start : start + order]) for words in sentences for start in range(len(words) - order + 1)
    )


def compute_expected_coverage_sizes(frequencies):
    covered = list(accumulate(sorted(frequencies, reverse=True), initial=0))
    return len(frequencies), *(
        next(n for n, occurrences in enumerate(covered) if 100 * occurrences >= percent * covered[-1])
        for percent in (50, 90)
    )


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_statistics_match_reference_for_any_partitioning(seed):
    text = generate_text(120, seed, vocabulary=40)
    total, unpartitioned = (
        build_report_dict(text, language="de", sizes=sizes)["total"] for sizes in (SMALL_LIMITS, LARGE_LIMITS)
    )
    assert total["ngrams"] == unpartitioned["ngrams"]
    sentences = [line.split() for line in text.splitlines()]
    stems = [list(map(SnowballStemmer("german").stem, words)) for words in sentences]
    for order in range(1, 6):
        expected = count_ngrams(sentences, order)
        top_ngrams = get_counts(total["ngrams"][order - 1]["commonest"])
        assert [count for _, count in top_ngrams] == [count for _, count in expected.most_common(50)]
        assert all(expected[tuple(ngram.split())] == count for ngram, count in top_ngrams)
        if order <= 3:
            assert get_coverage_sizes(total, order) == compute_expected_coverage_sizes(expected.values())
            assert get_coverage_sizes(total, order, "stems") == compute_expected_coverage_sizes(
                count_ngrams(stems, order).values()
            )
        tokens = count_ngrams([["<s>"] * (order > 1) + words + ["</s>"] for words in sentences], order)
        contexts = Counter(ngram[:-1] for ngram in tokens.elements())
        bits = sum(count * log2(contexts[ngram[:-1]] / count) for ngram, count in tokens.items())
        row = total["predictability"][order - 1]
        assert (row["contexts"], row["mean_followers"]) == (len(contexts), len(tokens) / len(contexts))
        assert row["entropy"] == pytest.approx(bits / tokens.total())


@given(st.lists(st.integers(1, 30)))
def test_spectrum_coverage_matches_reference(frequencies):
    assert tuple(
        asdict(FrequencySpectrum(Counter(frequencies)).compute_coverage_sizes()).values()
    ) == compute_expected_coverage_sizes(frequencies)


@given(st.lists(st.integers(-2, 6)), st.integers(1, 8))
def test_top_indices_match_stable_sort_of_positive_values(values, limit):
    expected = sorted((index for index, value in enumerate(values) if value > 0), key=lambda index: -values[index])
    assert find_top_indices(np.array(values, np.int64), limit) == expected[:limit]
