"""The capitalization rules, as the document, the workspace and training apply them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.index.document_index import DocumentIndex
from foreword.text.capitalization import extract_case_evidence, mark_all_caps_runs, mark_title_tokens
from foreword.text.document import BlockProse
from foreword.text.markup import PLAIN
from foreword.text.tokens import END, fold_case, tokenize
from foreword.train.capitals import count_case_evidence
from foreword.workspace.file_content import parse_content
from foreword.workspace.index import WorkspaceIndex
from foreword.workspace.view import WorkspaceView
from foreword.workspace.vocabulary import TokenEncoder


def get_document_form(text, word):
    index = DocumentIndex()
    index.recount(None, BlockProse([END, *tokenize(text)], []))
    return index.get_capitalized_form(word)


def get_workspace_form(text, word):
    index = WorkspaceIndex(lambda: None)
    index.add_file("other.txt", parse_content(text, PLAIN, lambda: None))
    index.publish_snapshot()
    return WorkspaceView(index.snapshot, Path("today.txt")).get_preferred_form(word)


@pytest.mark.parametrize("get_form", [get_document_form, get_workspace_form])
@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("We asked Quorblex about it.", "quorblex", "Quorblex"),
        ("Quorblex is slow.", "quorblex", None),
        ("İstanbul is large.", "istanbul", None),
        ("QuorBlex is slow.", "quorblex", "QuorBlex"),
        ("Working with the Quorblex Daemon", "quorblex", None),
        ("Working without Any Quorblex Daemon", "quorblex", "Quorblex"),
        ("We asked Quorblex, then QuorBlex, and then QuorBlex again.", "quorblex", "QuorBlex"),
    ],
)
def test_positional_capitals_do_not_select_a_form(get_form, text, word, expected):
    assert get_form(text, word) == expected


@given(st.lists(st.sampled_from(["of", "with", "about", "A", "Cat", "Harbour", "NASA", ","]), max_size=8))
def test_list_and_array_rules_agree_on_titles(sentence):
    tokens = [END, *sentence, "Last", END]
    encoded = TokenEncoder().encode_tokens(tokens)
    in_title = mark_title_tokens(encoded.ends_sentence, encoded.is_word, encoded.is_major_word, encoded.has_capitals)
    is_evidence, _ = extract_case_evidence(tokens)[-1]
    assert in_title[-2] == (not is_evidence)


def test_all_caps_run_needs_a_neighbor_of_two_letters():
    tokens = "SO I SAID that I A think NASA does".split()
    is_uppercase = np.array([token.isupper() for token in tokens])
    has_inner_capitals = np.array([token[1:].isupper() for token in tokens])
    assert np.flatnonzero(mark_all_caps_runs(is_uppercase, has_inner_capitals)).tolist() == [1]


def test_training_excludes_sentence_starts_and_all_caps_runs():
    tokens = [END, *tokenize("Apple pie. An apple, an Apple and APPLE PIE. GitHub or NASA.")]
    spellings = sorted(set(tokens))
    folded = list(map(fold_case, spellings))
    token_ids = np.array([spellings.index(token) for token in tokens])
    word_ids = np.array([folded.index(word) for word in folded])
    counts = count_case_evidence(token_ids, token_ids == spellings.index(END), spellings, folded, word_ids)
    apple_id = folded.index("apple")
    assert (counts.lower[apple_id], counts.capitalized[apple_id]) == (1, 1)
    assert counts.other_forms == {"GitHub": 1, "NASA": 1}
