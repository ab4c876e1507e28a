"""Random edits, saves and forgets, against a reference model of the rules in docs/learning.md."""

import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from foreword.learning.forgetting import forget_texts
from foreword.learning.learner import Learner
from foreword.learning.state import LearningState
from foreword.learning.typed_spans import Span, TypedSpans
from foreword.learning.typing_history import Edit, TypingHistory
from foreword.store.personal import PASSAGE
from foreword.text.document import Document
from foreword.text.markup import PLAIN
from foreword.text.positions import Position, PositionEncoding

TYPED = ["otter", "heron", "badger", "stoat"]
# Never typed, so that a paste cannot be mistaken for restored typed text.
PASTED = ["one", "two", "three", "four"]
WORD_INDEXES, FILE_INDEXES = st.integers(0, 20), st.integers(0, 1)
STEPS = st.one_of(
    st.tuples(
        st.just("type_words"), FILE_INDEXES, WORD_INDEXES, st.lists(st.sampled_from(TYPED), min_size=1, max_size=3)
    ),
    st.tuples(st.just("delete_words"), FILE_INDEXES, WORD_INDEXES, st.integers(1, 4)),
    st.tuples(st.just("paste_words"), FILE_INDEXES, WORD_INDEXES),
    st.tuples(st.sampled_from(["save", "save", "reopen", "reload_text"]), FILE_INDEXES),
    st.tuples(st.just("forget_word"), FILE_INDEXES, st.sampled_from(TYPED)),
)


def compute_ngrams(words):
    """A word that was not typed is None in `words`."""
    tokens = ["</s>", *words]
    runs = (tuple(tokens[max(end - size, 0) : end]) for end in range(2, len(tokens) + 1) for size in (1, 2, 3))
    return {run for run in runs if None not in run}


class FileModel:
    """A document as a list of words, each with a flag, which is edited in step with a real one."""

    def __init__(self, name, learner):
        self.path, self.learner = Path("/notes", name), learner
        self.on_disk, self.stored = [], set()
        self.reopen()

    def reopen(self):
        self.words, self.typed, self.added = list(self.on_disk), [False] * len(self.on_disk), set()
        self.document = Document(self.join_words(self.words), PLAIN, PositionEncoding.UTF32, lambda *_: None)
        self.state = LearningState(self.learner, self.document)

    def join_words(self, words):
        return "".join(f"{word} " for word in words)

    def replace_words(self, index, removed, words, is_user_edit=True):
        start, end = (
            Position(0, len(self.join_words(self.words[:word_index]))) for word_index in (index, index + removed)
        )
        self.state.record_edit(
            self.document.edit(start, end, self.join_words(words)), self.join_words(words), is_user_edit
        )
        self.words[index : index + removed] = words

    def type_words(self, index, words):
        self.replace_words(index, 0, words)
        self.typed[index:index] = [True] * len(words)

    def paste_words(self, index):
        self.replace_words(index, 0, PASTED)
        self.typed[index:index] = [False] * len(PASTED)

    def delete_words(self, index, count):
        self.replace_words(index, count, [])
        del self.typed[index : index + count]

    def reload_text(self):
        self.replace_words(0, len(self.words), list(self.words), is_user_edit=False)

    def save(self):
        self.state.record_save(self.path)
        self.on_disk = list(self.words)
        deleted = self.added - compute_ngrams(self.words)
        new_ngrams = (
            compute_ngrams(word if typed else None for word, typed in zip(self.words, self.typed, strict=True))
            - self.stored
        )
        self.stored, self.added = (self.stored - deleted) | new_ngrams, (self.added - deleted) | new_ngrams

    def forget_word(self, word):
        self.stored = {ngram for ngram in self.stored if word not in ngram}
        self.typed = [typed and other != word for other, typed in zip(self.words, self.typed, strict=True)]


@given(steps=st.lists(STEPS, min_size=12, max_size=40))
def test_store_matches_reference_model(store, monkeypatch, steps):
    # With four words, any two texts look like versions of each other.
    monkeypatch.setattr("foreword.index.near_duplicates.find_stored_duplicates", lambda *_: [])
    with tempfile.TemporaryDirectory() as home:
        store.path, errors = Path(home, "personal.db"), []
        learner = Learner(store.path, errors.append)
        learner.enabled = True
        files = [FileModel(name, learner) for name in ("a.txt", "b.txt")]
        files[0].type_words(0, TYPED[:1])
        files[0].save()
        for action, file_index, *arguments in steps:
            if action == "forget_word":
                learner.submit_job(lambda arguments=arguments: forget_texts(store.path, arguments)).result()
            for file in files if action == "forget_word" else [files[file_index]]:
                getattr(file, action)(*arguments)
            learner.flush()
        learner.close()
        expected = Counter(ngram for file in files for ngram in file.stored)
        words = [*TYPED, *PASTED]
        possible = {ngram for phrase in product(words, repeat=3) for ngram in compute_ngrams(phrase)}
        text_rows = store.query_rows(
            "select context, word, count from ngram_counts where context not like ?", f"{PASSAGE}%"
        )
        assert errors == []
        assert +Counter(store.count_ngrams(possible)) == expected
        assert {(*context.split(), word): count for context, word, count in text_rows} == {
            ngram: count for ngram, count in expected.items() if count > 1
        }
        assert store.query_rows("select total(occurrence_count) from documents") == [(len(store.occurrences),)]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 5), st.integers(0, 5), st.sampled_from([None, 0, 1]))))
def test_typed_spans_match_per_character_flags(edits):
    spans, flags = TypedSpans(), [None] * 10
    for index, removed, inserted, forget_time in edits:
        start = min(index, len(flags))
        end = min(start + removed, len(flags))
        spans.apply_edit(start, end, inserted, [] if forget_time is None else [Span(0, inserted, forget_time)])
        flags[start:end] = [forget_time] * inserted
    assert [spans.get_last_forget_time(offset, offset + 1) for offset in range(len(flags))] == flags


def test_forget_between_adjacent_keystrokes_splits_typed_span():
    history = TypingHistory()
    history.replay_edits([Edit(offset, "", "a", typed_at=offset + 1) for offset in range(4)], forget_times=[2.5])
    assert history.typed.spans == [Span(0, 2, 0), Span(2, 4, 2.5)]
