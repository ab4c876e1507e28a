"""The vectorized mixture and candidate table, against the same arithmetic in plain Python."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword import Predictor
from foreword.completion.candidate import Candidate
from foreword.completion.components import Source, SparseComponent
from foreword.completion.context import Prefix
from foreword.completion.rendering.prediction import Prediction
from foreword.completion.scorer import SHORTLIST_LENGTH, WordScorer
from foreword.text.tokens import START, is_word
from foreword.train.options import TrainingOptions
from foreword.train.training import train_on_posts
from trained_models import WORDS, generate_text, load_model

OVERFLOW_WORDS = ["bazzorq", "dzyx"]
texts = st.lists(st.sampled_from(WORDS[:12] + OVERFLOW_WORDS), max_size=25).map(
    lambda words: "".join(f"{word} " for word in words)
)
store_texts = st.lists(st.sampled_from(WORDS[:12]), max_size=25).map(
    lambda words: "".join(f"{word} " for word in words)
)
prefixes = st.sampled_from(["", "b", "d", "ba"])


@pytest.fixture(scope="module")
def two_stores(tmp_path_factory):
    """A predictor, and its stores as dictionaries. Their vocabularies differ."""
    paths = [tmp_path_factory.mktemp("stores") / "model.db" for _ in range(2)]
    for seed, path in enumerate(paths):
        train_on_posts([generate_text(300, seed, vocabulary=60 + 90 * seed)], path, TrainingOptions())
    with Predictor(paths, learn=False) as predictor:
        yield predictor, [load_model(path) for path in paths]


def get_scorer(predictor, text):
    draft = predictor.open(text)
    return draft.prepare_scorer(draft.end)


def compute_store_probability(model, history, word):
    """Return the probability of `word`, given that a word comes next."""
    scores = {each: model.get_score(*history, each) for each in model.words if is_word(each)}
    return scores.get(word, 0) / sum(scores.values())


def get_component_weight(component, word):
    if isinstance(component, SparseComponent):
        return component.weights.get(word, 0)
    return component.get_weights([word], Prefix())[0]


@given(store_texts)
def test_probabilities_match_plain_python(two_stores, text):
    predictor, models = two_stores
    scorer = get_scorer(predictor, text)
    weights, stores = scorer.pipeline.weights, scorer.mixture.stores
    history = [START, *text.split()][-3:]
    for word in WORDS[:4] + WORDS[140:142]:
        expected = math.sumprod(stores.weights, [compute_store_probability(model, history, word) for model in models])
        for component in scorer.mixture.components:
            gate = weights.gates[weights.names.index(component.names[0])].tolist()
            share = 1 / (1 + math.exp(-math.sumprod(gate, [1, *component.features, *stores.features])))
            expected = (1 - share) * expected + share * get_component_weight(component, word) / component.total
        # Scores are stored to within a few hundredths, so a store's do not add up to exactly one.
        assert scorer.table.compute_probabilities([word]).item() == pytest.approx(expected, rel=0.03)


@given(texts, prefixes)
def test_shortlist_has_the_top_words(two_stores, text, typed):
    scorer = get_scorer(two_stores[0], text)
    shortlist = scorer.table.select_shortlist(Prefix.from_typed(typed, scorer.context), SHORTLIST_LENGTH)
    words = [word for word in WORDS + OVERFLOW_WORDS if word.startswith(typed)]
    by_word = dict(zip(words, scorer.table.compute_probabilities(words).tolist(), strict=True))
    assert set(sorted(filter(by_word.get, words), key=by_word.get)[-3:]) <= set(shortlist.words)
    assert shortlist.prefix_probability == pytest.approx(sum(by_word.values()), rel=0.06)


@given(texts, prefixes)
def test_sliced_rows_equal_rows_computed_by_id(two_stores, text, typed):
    scorer = get_scorer(two_stores[0], text)
    prefix = Prefix.from_typed(typed, scorer.context)
    shortlist = scorer.table.select_shortlist(prefix, SHORTLIST_LENGTH)
    assert len(set(shortlist.words)) == len(shortlist.words)
    assert all(word.startswith(typed) for word in shortlist.words)
    assert shortlist.rows == pytest.approx(scorer.table.compute_rows(shortlist.words, prefix), rel=1e-4)


def test_bundled_mixture_sums_to_one(predictor):
    scorer = get_scorer(predictor, "The cat sat. The cat ran, and the colour of the ")
    lexicon = predictor.primary_models.lexicon
    # The remainder belongs to the words that were left out of the vocabulary.
    assert 0.95 < scorer.table.compute_probabilities(lexicon.words[lexicon.first_word_id :]).sum() < 1.01


def test_new_source_needs_no_other_change_and_may_offer_any_text(predictor):
    class JargonSource(Source):
        def build_components(self, context):
            return [SparseComponent("jargon", {"zorblax": 1.0}, 1)]

        def build_completers(self, context):
            return [lambda prefix, probability: [Candidate("zo_2 (and more)", 0.999)]]

    original = get_scorer(predictor, "It is ")
    pipeline = replace(original.pipeline, sources=[*original.pipeline.sources, JargonSource()])
    suggestions = list(Prediction(WordScorer(pipeline, original.context), "zo", None).iterate_suggestions())
    assert {each.text for each in suggestions[:2]} == {"zo_2 (and more)", "zorblax"}
