"""The word search, with a mock model whose probabilities are all listed in NEXT_TOKEN."""

import json

import numpy as np
import pytest

from foreword.neural.messages import Prompt, VocabularyWord, WordQuery

TEXT = "so "
# The next token's distribution for each word prefix. The tokenizer writes a space as "Ġ".
NEXT_TOKEN = {
    "": {"Ġit": 0.4, "ĠIt": 0.1, "Ġz": 0.2, "Ġv": 0.1, ",": 0.2},
    " it": {"Ġz": 0.3, ",": 0.5, "'s": 0.1, "e": 0.1},
    " it,": {"Ġz": 0.9, "Ċ": 0.1},
    " z": {"a": 0.75, "o": 0.25},
    " za": {"p": 1},
    " v": {"6": 1},
    " v6": {"6": 0.5, ".": 0.5},
    " v66": {"6": 1},
    " v666": {"6": 1},
}
MERGES = [("Ġ", "a"), ("Ġ", "i"), ("Ġi", "t"), ("Ġ", "I"), ("ĠI", "t"), ("Ġ", "z"), ("Ġ", "v"), ("'", "s")]
WORDS = [VocabularyWord("it", 0.01, 0.1), VocabularyWord("it's", 0.01, 0.1), VocabularyWord("zo", 0.001, 0)]


@pytest.fixture
def model(checkpoint):
    from foreword.neural.tokenizer import SubwordTokenizer

    definition = json.loads((checkpoint / "tokenizer.json").read_text())
    ids = definition["model"]["vocab"]
    ids |= {"".join(pair): 256 + number for number, pair in enumerate(MERGES)}
    definition["model"]["merges"] = MERGES
    (checkpoint / "tokenizer.json").write_text(json.dumps(definition))

    class MockLanguageModel:
        tokenizer = SubwordTokenizer(checkpoint)

        def encode_context(self, prompt):
            return self.tokenizer.encode_prompt(prompt).text

        def predict_next(self, tokens):
            word_prefix = self.tokenizer.decode(list(tokens)).partition(TEXT.strip())[2]
            probabilities = np.zeros(len(ids), np.float32)
            for token, probability in NEXT_TOKEN.get(word_prefix, {".": 1}).items():
                probabilities[ids[token]] = probability
            return probabilities

    return MockLanguageModel()


def run_search(model, typed, candidates=(), use_lookahead=True):
    from foreword.neural.search import WordSearch
    from foreword.neural.spellings import SpellingIndex

    search = WordSearch(model, SpellingIndex(model.tokenizer, WORDS), WordQuery(Prompt(TEXT), typed, candidates))
    while use_lookahead and not search.is_finished:
        search.look_ahead()
    return search.get_prediction()


def test_first_pass_divides_each_token_among_its_words(model):
    known, generated, total = run_search(model, "", use_lookahead=False)
    assert total == pytest.approx(1)
    assert known["it"] == pytest.approx(4 * known["it's"])
    assert known["it"] + known["it's"] == pytest.approx(0.4 / 0.8, rel=0.03)
    assert known["it"] == pytest.approx(4 * known["It"], rel=0.03)
    assert generated == {}


def test_lookahead_distinguishes_words_with_the_same_first_token(model):
    known = run_search(model, "i").known
    assert known["it"] == pytest.approx(0.5 * (0.3 + 0.5), abs=0.005)
    assert known["it's"] == pytest.approx(0.5 * 0.1, abs=0.005)
    assert known["It"] < 0.002


def test_out_of_vocabulary_word_is_generated(model):
    known, generated, total = run_search(model, "z")
    assert generated == {"zap": pytest.approx(0.25 * 0.75)}
    assert known == {"zo": pytest.approx(0.25 * 0.25, abs=0.01)}
    assert total == pytest.approx(0.25, abs=0.01)
    assert run_search(model, "zap") == ({}, generated, pytest.approx(0.25 * 0.75))


def test_out_of_vocabulary_candidate_is_scored_as_known(model):
    known, generated, _ = run_search(model, "za", (VocabularyWord("zap", 0.001, 0),))
    assert known == {"zap": pytest.approx(0.25 * 0.75, abs=0.01)}
    assert generated == {}


def test_generated_word_may_contain_a_digit_but_not_a_long_number(model):
    assert run_search(model, "v").generated == {"v6": pytest.approx(0.125 * 0.5)}


def test_separator_probabilities_are_conditional_on_the_word_ending(model):
    from foreword.neural.search import predict_separators

    assert predict_separators(model, Prompt(TEXT + "it")) == pytest.approx({" ": 0.3 / 0.8, ", ": 0.5 / 0.8 * 0.9})
