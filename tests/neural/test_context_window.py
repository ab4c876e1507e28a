"""The short context that is used after a cursor jump, until the full one has been processed."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.neural.messages import Prompt

# The tiny model has a token for each byte.
LONG_TEXT = "".join(random.Random(0).choices("abcdef ", k=900)) + " "
MAX_SHORT_LENGTH = 256


@pytest.fixture
def model(tiny_model):
    from foreword.neural.language_model import LanguageModel

    model = LanguageModel(tiny_model)
    model.is_urgent = True
    return model


def predict_after(model, text):
    tokens = model.encode_context(Prompt(text))
    model.predict_next(tokens)
    return tokens


def test_short_context_is_used_until_the_backlog_is_read(model):
    full_tokens = model.tokenizer.encode_prompt(Prompt(LONG_TEXT + "ab ")).text
    short_tokens = predict_after(model, LONG_TEXT)
    assert len(short_tokens) <= MAX_SHORT_LENGTH
    assert predict_after(model, LONG_TEXT + "ab ") == full_tokens[-len(short_tokens) - 3 :]
    while model.window.has_backlog:
        model.window.read_backlog()
    assert model.encode_context(Prompt(LONG_TEXT + "ab ")) == full_tokens
    assert model.window.cache.count_unread(full_tokens) == 0


def test_request_without_a_deadline_gets_the_full_context(model):
    model.is_urgent = False
    assert predict_after(model, LONG_TEXT) == model.tokenizer.encode_prompt(Prompt(LONG_TEXT)).text
    assert not model.window.has_backlog


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, len(LONG_TEXT)), st.integers(0, 60)), min_size=1, max_size=6))
def test_unread_tokens_never_exceed_the_short_context(model, jumps):
    for offset, idle_step_count in jumps:
        prompt = Prompt(LONG_TEXT[:offset])
        tokens = model.encode_context(prompt)
        assert model.window.cache.count_unread(tokens) <= MAX_SHORT_LENGTH
        assert model.tokenizer.encode_prompt(prompt).text[-len(tokens) :] == tokens
        model.predict_next(tokens)
        for _ in range(idle_step_count):
            if model.window.has_backlog:
                model.window.read_backlog()
