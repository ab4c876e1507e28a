"""A repeated request gives the same answer, and changes no state."""

from pathlib import PurePath
from weakref import WeakKeyDictionary

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword import Position, Predictor
from foreword.completion.rendering.ghost import GhostTextBuilder
from foreword.completion.rendering.suggestion_list import build_suggestion_list
from foreword.completion.scorer import WordScorer

NOTE = "Thank you very much for the report. We asked the Northern Rail Users Forum about flush_pending {}.\n"
PIECES = [
    "Thank you very m",
    "We asked the Nor",
    "thern ",
    "flush_p",
    "the ",
    "colour ",
    "Zorbl",
    "ax ",
    ". ",
    "\n",
    "a",
]
edits = st.lists(st.tuples(st.sampled_from([1.0, 1.0, 0.5]), st.sampled_from(PIECES)), min_size=1, max_size=6)
methods = st.sampled_from(["suggest", "ghost", "suggest_inline"])

# The state is walked through the objects of these packages. The others are read-only models, or belong to threads.
STATEFUL_MODULES = (
    "foreword.session",
    "foreword.text.document",
    "foreword.index.document_index",
    "foreword.index.sorted_counts",
    "foreword.learning.state",
    "foreword.languages.recent",
)


def capture_state(value, seen):
    """Return a comparable deep copy of `value`, in which an object outside STATEFUL_MODULES is its identity."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, str | int | float | PurePath | None | frozenset):
        return value
    if isinstance(value, dict | WeakKeyDictionary):
        return [(capture_state(key, seen), capture_state(item, seen)) for key, item in value.items()]
    if isinstance(value, list | tuple | set):
        return [capture_state(item, seen) for item in value]
    if id(value) in seen or not type(value).__module__.startswith(STATEFUL_MODULES):
        return id(value)
    seen.add(id(value))
    fields = vars(value) if hasattr(value, "__dict__") else {name: getattr(value, name) for name in value.__slots__}
    return capture_state(fields, seen)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    directory = tmp_path_factory.mktemp("notes")
    for name in ("today", "again", "twice"):
        (directory / f"{name}.md").write_text(NOTE.format(name))
    return directory


@pytest.fixture(scope="module")
def workspace_predictor(workspace, tmp_path_factory):
    store = tmp_path_factory.mktemp("store") / "personal.db"
    with Predictor(workspace_folders=[workspace], personal_store=store, words=["Zorblax"]) as predictor:
        yield predictor


def apply_edit(draft, relative_offset, text):
    """Insert `text`, and return the position after it."""

    def to_position(before):
        return Position(before.count("\n"), len(before.rpartition("\n")[2]))

    before = draft.text[: round(relative_offset * len(draft.text))]
    draft.edit(to_position(before), to_position(before), text)
    return to_position(before + text)


@settings(max_examples=40)
@given(edits, methods)
def test_repeated_request_gives_the_same_answer_and_changes_no_state(workspace_predictor, workspace, edits, method):
    draft = workspace_predictor.open("", "markdown", path=workspace / "new.md")
    workspace_predictor.workspace.wait()
    for edit in edits:
        position = apply_edit(draft, *edit)
        first = getattr(draft, method)(position)
        state = capture_state(draft, set())
        assert getattr(draft, method)(position) == first
        assert capture_state(draft, set()) == state


@settings(max_examples=40)
@given(edits)
def test_core_changes_no_state_and_needs_no_earlier_request(workspace_predictor, workspace, edits):
    def run_core(scorer, insertion):
        ghost = GhostTextBuilder(scorer, insertion, False, None).build_automatic_completion()
        return build_suggestion_list(scorer, insertion, 5, None), ghost

    draft = workspace_predictor.open("", "markdown", path=workspace / "new.md")
    workspace_predictor.workspace.wait()
    for edit in edits:
        position = apply_edit(draft, *edit)
        if scorer := draft.prepare_scorer(position):
            insertion = draft._locator.move_to(draft._document.get_cursor(position)).insertion
            state = capture_state(draft, set())
            assert run_core(scorer, insertion) == run_core(WordScorer(scorer.pipeline, scorer.context), insertion)
            assert capture_state(draft, set()) == state


def test_captured_state_includes_the_online_weights():
    with Predictor(learn=False) as predictor:
        observer, draft = predictor.open(), predictor.open("Thank you ")
        draft.suggest(draft.end)
        state = capture_state(observer, set())
        draft.edit(draft.end, draft.end, "so ")
        assert capture_state(observer, set()) != state
