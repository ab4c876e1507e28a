"""The reranker is fitted in torch and run in numpy. The two must agree."""

import os
from dataclasses import replace

import pytest

from foreword import Predictor

if os.environ.get("CI") != "true":
    pytest.importorskip("torch", reason="needs the `recipe` extra")

import torch

from recipes.gates import UNFITTED_WEIGHTS, fit_gates
from recipes.replay import Example, Writer, replay_writers
from recipes.reranker import build_keystroke, compute_logits, fit_reranker, sample_keystrokes, stack_columns
from trained_models import generate_text


@pytest.mark.parametrize(
    ("text", "word"), [("", "The"), ("The cat sat on the mat. We saw the ", "cat"), ("in ", "Paris")]
)
@pytest.mark.parametrize("prefix_length", [0, 1, 3])
def test_numpy_probabilities_match_torch(text, word, prefix_length):
    with Predictor(learn=False) as predictor:
        draft = predictor.open(text)
        scorer = draft.prepare_scorer(draft.end)
        _, ranked = scorer.rank_words(word[:prefix_length], 1, None)
        layers = {name: torch.tensor(layer) for name, layer in scorer.pipeline.weights.reranker.items()}
        inputs = stack_columns([build_keystroke(Example(scorer, word), prefix_length)])
    expected = compute_logits(layers, inputs).softmax(1)[0, : len(ranked)].tolist()
    assert len(ranked) > 1
    assert [candidate.probability for candidate in ranked] == pytest.approx(expected, abs=1e-4)


def test_recipe_fits_weights_that_a_predictor_loads():
    writers = [Writer([generate_text(60, seed=1)], 300)]
    gates = fit_gates(replay_writers(writers, UNFITTED_WEIGHTS))
    weights = replace(gates, reranker=fit_reranker(sample_keystrokes(replay_writers(writers, gates))))
    with Predictor(learn=False, weights=weights) as predictor:
        assert predictor.suggest("Thank you very mu")[0].text == "much"
