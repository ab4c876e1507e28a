import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.neural.messages import Prompt


@pytest.fixture
def transformer(tiny_model):
    from foreword.neural.runtime import Transformer

    return Transformer(tiny_model)


@pytest.fixture
def reference_model(checkpoint):
    """A full-precision numpy implementation of Llama that returns the next token's log probabilities."""
    from safetensors.numpy import load_file

    config = json.loads((checkpoint / "config.json").read_text())
    weights = {name[6:-7]: array for name, array in load_file(checkpoint / "model.safetensors").items()}

    def apply_rms_norm(state, name):
        return state / np.sqrt((state**2).mean(-1, keepdims=True) + config["rms_norm_eps"]) * weights[name]

    def apply_rotary_embedding(heads):
        rotations = np.exp(1j * np.outer(np.arange(heads.shape[1]), config["rope_theta"] ** (-np.arange(8) / 8)))
        pairs = (heads[..., :8] + 1j * heads[..., 8:]) * rotations
        return np.concatenate([pairs.real, pairs.imag], -1)

    def apply_attention(state, name):
        queries, keys, values = (
            (state @ weights[f"{name}.{part}_proj"].T).reshape(len(state), -1, 16).swapaxes(0, 1) for part in "qkv"
        )
        scores = np.tril(
            np.exp(apply_rotary_embedding(queries) @ apply_rotary_embedding(keys).repeat(2, 0).swapaxes(1, 2) / 4)
        )
        attended = scores / scores.sum(-1, keepdims=True) @ values.repeat(2, 0)
        return attended.swapaxes(0, 1).reshape(state.shape) @ weights[f"{name}.o_proj"].T

    def apply_feed_forward(state, name):
        gate, up = (state @ weights[f"{name}.{part}_proj"].T for part in ("gate", "up"))
        return gate / (1 + np.exp(-gate)) * up @ weights[f"{name}.down_proj"].T

    def predict_next(tokens):
        state = weights["embed_tokens"][tokens]
        for layer in ("layers.0", "layers.1"):
            state = state + apply_attention(apply_rms_norm(state, f"{layer}.input_layernorm"), f"{layer}.self_attn")
            state = state + apply_feed_forward(
                apply_rms_norm(state, f"{layer}.post_attention_layernorm"), f"{layer}.mlp"
            )
        logits = apply_rms_norm(state[-1], "norm") @ weights["embed_tokens"].T
        return logits - np.log(np.exp(logits).sum())

    return predict_next


edits = st.tuples(st.integers(0, 120), st.lists(st.integers(0, 255), min_size=1, max_size=70), st.integers(0, 3))


@settings(max_examples=25)
@given(st.lists(edits, min_size=1, max_size=6))
def test_graph_matches_reference_after_edits_and_cancellations(transformer, reference_model, edits):
    tokens, cache = [], transformer.create_cache()
    for kept_count, added, step_count in edits:
        tokens = tokens[:kept_count] + added
        transformer.predict_next(cache, tokens, iter([True] * step_count + [False]).__next__)
    assert np.abs(np.log(transformer.predict_next(cache, tokens)) - reference_model(tokens)).mean() < 0.06


def test_only_new_tokens_are_read(transformer):
    tokens, cache = list(range(200)), transformer.create_cache()
    assert transformer.predict_next(cache, tokens, iter([True, False]).__next__) is None
    transformer.predict_next(cache, tokens)
    assert transformer.predict_next(cache, [*tokens[:190], 7, 7], iter([True, False]).__next__) is not None


@pytest.mark.parametrize("text", ["", " ", "\ud83d half a pair ", "\0", "測定" * 3000, "x" * 753], ids=range(6))
def test_context_reserves_capacity_for_a_maximum_length_word(tiny_model, text):
    from foreword.neural.language_model import LanguageModel
    from foreword.neural.tokenizer import MAX_WORD_TOKENS

    model = LanguageModel(tiny_model)
    tokens = model.encode_context(Prompt(text, preamble=text))
    assert model.predict_next(tokens + (7,) * MAX_WORD_TOKENS).sum() == pytest.approx(1, abs=1e-3)
