from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.completion.spelling.accents import find_accented_prefixes
from foreword.completion.spelling.letters import ALPHABET, BOUNDARY_INDEX
from foreword.completion.spelling.model import load_spelling_model
from foreword.completion.spelling.segments import find_replacements
from foreword.completion.spelling.signatures import SignatureIndex

COSTS = load_spelling_model().edit_costs
TEXTS = st.text("aehps", min_size=1, max_size=6)


def get_pair_cost(table, doubling_cost, text):
    previous = ALPHABET.index(text[-2]) if len(text) > 1 else BOUNDARY_INDEX
    cost = table[previous, ALPHABET.index(text[-1])]
    return min(cost, doubling_cost) if text[-2:-1] == text[-1] else cost


@cache
def compute_distance(typed, word):
    options = [] if typed or word else [0]
    if typed:
        options.append(compute_distance(typed[:-1], word) + get_pair_cost(COSTS.insertion, COSTS.doubling[1], typed))
    if word:
        options.append(compute_distance(typed, word[:-1]) + get_pair_cost(COSTS.omission, COSTS.doubling[0], word))
    if typed and word:
        cost = COSTS.substitution[ALPHABET.index(typed[-1]), ALPHABET.index(word[-1])]
        options.append(compute_distance(typed[:-1], word[:-1]) + cost * (typed[-1] != word[-1]))
    if len(word) > 1 and typed[-2:] == word[-1] + word[-2]:
        cost = COSTS.transposition[ALPHABET.index(word[-2]), ALPHABET.index(word[-1])]
        options.append(compute_distance(typed[:-2], word[:-2]) + cost)
    return min(options)


@settings(derandomize=True, deadline=None)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=4))
def test_alignment_costs_equal_the_recursive_definition(typed, words):
    alignments = COSTS.align_words(typed, words)
    assert alignments.word_costs == pytest.approx([compute_distance(typed, word) for word in words], abs=1e-3)
    expected = [min(compute_distance(typed, word[:length]) for length in range(len(word))) for word in words]
    assert alignments.prefix_costs == pytest.approx(expected, abs=1e-3)


def test_adjacent_keys_and_doubled_letters_cost_less_than_other_edits():
    adjacent, distant = COSTS.align_words("tesk", ["resk", "mesk"]).word_costs
    doubled, other = COSTS.align_words("коло", ["колло", "колто"]).word_costs
    assert adjacent < distant
    assert doubled < other


def test_nearby_edits_form_one_replacement():
    assert find_replacements("fonetik", "phonetic") == [("ph", "f"), ("c", "k")]
    assert find_replacements("spoak", "spoke") == [("oke", "oak")]


def test_signatures_find_a_word_by_letters_by_sound_and_by_prefix():
    words = ["accommodation", "phone", "receive", "table", "window", "yellow"]
    index = SignatureIndex(words, np.full(len(words), 1e-4, np.float32), len(words))
    assert index.find_similar_words("recieve", 1, 0) == {2}
    assert index.find_similar_words("fone", 1, 0) == {1}
    assert 0 in index.find_similar_words("acomod", 1, 1)


def test_accents_are_added_to_any_letters():
    words = sorted(["resume", "résumé", "über", "ёлка", "łódź"])
    assert find_accented_prefixes(words, "resume") == ["résumé"]
    assert [find_accented_prefixes(words, typed) for typed in ("ub", "ел", "lod", "ré")] == [
        ["üb"],
        ["ёл"],
        ["łód"],
        [],
    ]
