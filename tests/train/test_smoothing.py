import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import lm
from pytest import approx  # noqa: PT013

from foreword.train.held_out import HELD_OUT_STEP
from foreword.train.ngrams import _sort_rows
from foreword.train.options import Smoothing
from foreword.train.smoothing import estimate_discounts
from trained_models import LARGE_LIMITS, SMALL_LIMITS, generate_text, train_exact_model

DATA = Path(__file__).parent / "data"
# Nine tokens, including </s>: a 3, b 2, c 1, </s> 3. With <unk>, five words can follow a context.
TINY = "a b\na b\na c\n"
PROBABILITIES = [Smoothing.KNESER_NEY, Smoothing.INTERPOLATION, Smoothing.LAPLACE]

texts = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=8), min_size=1, max_size=25).map(
    lambda sentences: "".join(" ".join(sentence) + "\n" for sentence in sentences)
)
prunes = st.lists(st.integers(0, 2), min_size=1, max_size=5).map(lambda counts: tuple(sorted(counts)))


def count_reference_ngrams(lines, order):
    sentences = [("<s>", *line.split(), "</s>") for line in lines]
    return Counter(
        sentence[end - length : end]
        for sentence in sentences
        for end in range(2, len(sentence) + 1)
        for length in range(1, min(order, end) + 1)
    )


@pytest.mark.parametrize("limits", [LARGE_LIMITS, SMALL_LIMITS])
def test_kneser_ney_matches_kenlm(limits):
    model = train_exact_model((DATA / "sentences.txt").read_text(), limits, order=4, prune=(0, 0, 1))
    rows = [line.split("\t") for line in (DATA / "kenlm.arpa").read_text().splitlines() if "\t" in line]
    assert {tuple(row[1].split()) for row in rows} == model.scores.keys()
    for log_score, words, *log_backoff in rows:
        ngram = tuple(words.split())
        assert math.log10(model.backoffs.get(ngram, 1)) == approx(sum(map(float, log_backoff)), abs=1e-5)
        if words != "<s>":
            assert math.log10(model.scores[ngram]) == approx(float(log_score), abs=1e-5)


def test_kneser_ney_matches_worked_example():
    model = train_exact_model(TINY, order=2)
    # Continuation counts: a 1, b 1, c 1, </s> 2. The fallback discounts of 0.5 and 1 subtract 2.5 of those 5.
    assert model.get_score("b") == approx(0.5 / 5 + 0.5 / 5)
    assert model.get_score("</s>") == approx(1 / 5 + 0.5 / 5)
    # Bigram counts of 1, 1, 2, 2 and 3 give Y = 1/3, and discounts of 1/3, 3/2 and 3.
    backoff = (1.5 + 1 / 3) / 3
    assert model.get_score("a", "b") == approx(0.5 / 3 + backoff * 0.2)
    assert model.get_score("a", "</s>") == approx(backoff * 0.3)


@pytest.mark.parametrize("spectrum", [[0, 5, 0, 0, 0, 0], [0, 0, 0, 0, 0, 9], [0, 10, 1, 50, 1, 0]])
def test_degenerate_spectrum_gets_fallback_discounts(spectrum):
    assert estimate_discounts(np.array(spectrum)) == (0.5, 1, 1.5)


def test_kneser_ney_matches_nltk_with_single_discount():
    """No n-gram here is repeated, so only the discount of 0.5 is used. nltk does not discount unigrams."""
    text = "a b c\nb a d\nc b d a\n"
    model, oracle = train_exact_model(text, order=2), lm.KneserNeyInterpolated(2, discount=0.5)
    oracle.fit([count_reference_ngrams(text.splitlines(), 2).elements()], text.split() + ["<s>", "</s>"])  # noqa: RUF005
    for context, word in [("a", "b"), ("b", "d"), ("c", "a")]:
        share, backoff = oracle.estimator.alpha_gamma(word, (context,))
        assert model.get_score(context, word) == approx(share + backoff * model.get_score(word))


def test_stupid_backoff_matches_worked_example():
    model = train_exact_model(TINY, order=3, smoothing=Smoothing.STUPID_BACKOFF)
    assert model.get_score("<s>", "a", "b") == approx(2 / 3)
    assert model.get_score("a", "c", "b") == approx(0.4 * 0.4 * 2 / 9)


def test_laplace_matches_worked_example():
    model = train_exact_model(TINY, order=2, smoothing=Smoothing.LAPLACE)
    assert model.get_score("a") == approx((3 + 1) / (9 + 5))
    assert model.get_score("a", "b") == approx((2 + 1) / (3 + 5))
    # 3/8 remains for a, </s> and <unk>, whose unigram scores have the ratio 4:4:1.
    assert model.get_score("a", "<unk>") == approx(3 / 8 / 9)


def test_interpolation_matches_worked_example():
    """Three sentences are too few to hold one out, so the weights stay at a half."""
    model = train_exact_model(TINY, order=2, smoothing=Smoothing.INTERPOLATION)
    assert model.get_score("b") == approx(2 / 9 / 2 + 1 / 5 / 2)
    assert model.get_score("a", "b") == approx(2 / 3 / 2 + model.get_score("b") / 2)


def fit_oracle(oracle, text, order):
    oracle.fit([count_reference_ngrams(text.splitlines(), order).elements()], [*text.split(), "</s>"])
    return oracle


def list_inner_ngrams(model):
    """Exclude n-grams with <s> or <unk>: nltk would count <s> as a possible follower."""
    return [ngram for ngram in model.scores if "<s>" not in ngram and "<unk>" not in ngram]


def test_stupid_backoff_matches_nltk():
    text = generate_text(60)
    model, oracle = train_exact_model(text, order=3, smoothing=Smoothing.STUPID_BACKOFF), lm.StupidBackoff(0.4, 3)
    fit_oracle(oracle, text, 3)
    for context in (context for context in model.backoffs if "<s>" not in context):
        for word in text.split()[:12]:
            assert model.get_score(*context, word) == approx(oracle.score(word, context))


def test_laplace_matches_nltk_for_seen_ngrams():
    text = generate_text(60)
    model, oracle = train_exact_model(text, order=3, smoothing=Smoothing.LAPLACE), fit_oracle(lm.Laplace(3), text, 3)
    for *context, word in list_inner_ngrams(model):
        assert model.get_score(*context, word) == approx(oracle.score(word, context))


def test_interpolation_mixes_nltk_frequencies():
    text = generate_text(200)
    model, oracle = train_exact_model(text, order=3, smoothing=Smoothing.INTERPOLATION), fit_oracle(lm.MLE(3), text, 3)
    for *context, word in list_inner_ngrams(model):
        weight = model.method.weights[len(context)]
        lower = model.get_score(*context[1:], word) if context else 1 / (len(model.words) - 1)
        assert model.get_score(*context, word) == approx(weight * oracle.score(word, context) + (1 - weight) * lower)


@pytest.mark.parametrize("prune", [(0, 0, 0), (0, 1, 1)])
def test_interpolation_weights_maximize_held_out_likelihood(prune):
    text = generate_text(1500)
    model = train_exact_model(text, SMALL_LIMITS, order=3, smoothing=Smoothing.INTERPOLATION, prune=prune)
    lines = text.splitlines()
    held_out = lines[HELD_OUT_STEP - 1 :: HELD_OUT_STEP]
    counts = count_reference_ngrams(lines, 3) - count_reference_ngrams(held_out, 3)
    totals, kept, kept_totals = Counter(), Counter(), Counter()
    for ngram, count in counts.items():
        totals[ngram[:-1]] += count
        kept[ngram] = count if count > prune[len(ngram) - 1] else 0
        kept_totals[ngram[:-1]] += kept[ngram]

    def compute_probability(ngram, weights):
        if not ngram:
            return 1 / (len(model.words) - 1)
        weight = weights[len(ngram) - 1] / max(totals[ngram[:-1]], 1)
        return weight * kept[ngram] + (1 - weight * kept_totals[ngram[:-1]]) * compute_probability(ngram[1:], weights)

    def compute_log_likelihood(weights):
        events = count_reference_ngrams(held_out, 3).elements()
        log_prior = np.log(weights * (1 - weights)).sum()
        return log_prior + sum(
            math.log(compute_probability(ngram, weights)) for ngram in events if len(ngram) == 3 or ngram[0] == "<s>"
        )

    best = np.array(model.method.weights)
    for step in [*np.eye(3) * 0.05, *np.eye(3) * -0.05]:
        if 0 < min(best + step) <= max(best + step) < 1:
            assert compute_log_likelihood(best + step) < compute_log_likelihood(best)


@given(texts, st.integers(1, 5), prunes, st.integers(1, 30))
def test_counts_match_reference_implementation(text, order, prune, slice_rows):
    limits = type(SMALL_LIMITS)(30, slice_rows, 100)
    model = train_exact_model(text, limits, order=order, prune=prune, keep_counts=True)
    expected = {
        ngram: count
        for ngram, count in count_reference_ngrams(text.splitlines(), order).items()
        if count > prune[min(len(ngram), len(prune)) - 1] or ngram == ("</s>",)
    }
    assert model.counts == expected | {("<s>",): 0, ("<unk>",): 0}


@given(texts, st.integers(1, 5), st.sampled_from(PROBABILITIES), prunes, st.none() | st.integers(1, 3))
def test_probabilities_sum_to_one_in_every_context(text, order, smoothing, prune, best):
    model = train_exact_model(text, SMALL_LIMITS, order=order, smoothing=smoothing, prune=prune, best_followers=best)
    for context in [(), *model.backoffs]:
        assert sum(model.get_score(*context, word) for word in model.words) == approx(1, abs=1e-5)
        assert len(context) < 2 or context[1:] in model.backoffs


@pytest.mark.parametrize("smoothing", Smoothing)
@pytest.mark.parametrize("prune", [(0,), (0, 0, 1), (1, 2)])
def test_shards_and_slices_do_not_change_the_model(smoothing, prune):
    unsplit, split = (
        train_exact_model(generate_text(150), limits, order=5, smoothing=smoothing, prune=prune)
        for limits in (LARGE_LIMITS, SMALL_LIMITS)
    )
    assert split.scores == approx(unsplit.scores)
    assert split.backoffs == approx(unsplit.backoffs)


def test_best_followers_keeps_highest_scores():
    unpruned, pruned = (train_exact_model(generate_text(200), order=2, best_followers=best) for best in (None, 3))
    for context in unpruned.backoffs:
        followers = [ngram for ngram in unpruned.scores if ngram[:-1] == context]
        assert {ngram for ngram in followers if ngram in pruned.scores} == set(
            sorted(followers, key=unpruned.scores.get, reverse=True)[:3]
        )


def test_rows_wider_than_63_bits_are_sorted():
    contexts, words = np.array([1 << 30, 5, 5]), np.array([1, 1 << 31, 7], np.uint32)
    columns = _sort_rows(contexts, words, np.array([10, 11, 12]))
    assert [column.tolist() for column in columns] == [[5, 5, 1 << 30], [7, 1 << 31, 1], [12, 11, 10]]
