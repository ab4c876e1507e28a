"""Read-only queries on the other files of one document's workspace directory."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.index.prefix_search import select_top_indexes
from foreword.text.capitalization import select_majority_form
from foreword.text.passages import MIN_MATCH_COUNT, PassageMatch, find_passage_matches, get_anchor
from foreword.workspace.counters import CountSnapshot
from foreword.workspace.index import CountKinds, IndexSnapshot
from foreword.workspace.ngrams import (
    MAX_CONTEXT_LENGTH,
    NO_ROWS,
    WORD_ID_LIMIT,
    GroupIds,
    Rows,
    count_successors,
    get_group_ids,
    sample_file_ids,
)
from foreword.workspace.reference_view import EntryLister, ReferenceView
from foreword.workspace.similarity import FileSimilarity

_MAX_SUCCESSOR_COUNT = 300
_MAX_SAMPLE_SIZE = 2000
_QUERY_CACHE_SIZE = 512
_TEXT_CACHE_SIZE = 64
# A file is searched for a passage only if it contains this many of the tokens before the cursor.
_MIN_PASSAGE_CONTEXT_LENGTH = 2
# Limits of one passage search. The size is in compressed bytes.
_MAX_SEARCHED_FILE_COUNT, _MAX_SEARCHED_SIZE = 8, 100_000


class SuccessorCounts(NamedTuple):
    """The most frequent words after a context. `total` and `distinct_count` cover all of its successors."""

    all_counts: dict[str, float]
    multi_file_counts: dict[str, float]  # only the words that follow the context in two or more files
    total: int
    distinct_count: int
    # An evenly spaced sample of the occurrences. A word that is not in `all_counts` has the index `len(all_counts)`.
    sampled_word_indexes: NDArray[np.int16]
    sampled_group_ids: GroupIds

    def compute_weighted_counts(self, group_weights: NDArray[np.float64]) -> dict[str, float]:
        """Return the counts with each occurrence weighted by its file's group, scaled to the same `total`."""
        weights = group_weights[self.sampled_group_ids]
        counts = np.bincount(self.sampled_word_indexes, weights, len(self.all_counts)) * (self.total / weights.sum())
        return dict(zip(self.all_counts, counts.tolist(), strict=False))


class WorkspaceView:
    """A snapshot without the document's own file, which may be stale and must not count as a second file."""

    def __init__(self, snapshot: IndexSnapshot, document: Path, list_entries: EntryLister = lambda *_: []) -> None:
        self.snapshot, self.document = snapshot, document
        self.references = ReferenceView(snapshot, document, list_entries)
        self._counts = snapshot.counts
        self._own_file_id: int | None = None
        if own_file := snapshot.files.get(str(document)):
            self._own_file_id = own_file.id
            counts = map(CountSnapshot.subtract_file, snapshot.counts, own_file.packed_counts, strict=True)
            self._counts = CountKinds(*counts)
        self.words, self.terms = self._counts.words, self._counts.terms
        self.all_counts = self.words.counts.astype(np.float32)
        self.multi_file_counts = self.all_counts * (self.words.file_counts > 1)
        self.total, self.distinct_count = int(self.words.counts.sum()), int(np.count_nonzero(self.words.counts))
        self.similarity = FileSimilarity(snapshot, self._find_rows)
        self.get_successors = lru_cache(_QUERY_CACHE_SIZE)(self._count_successors)
        self.get_preferred_form = lru_cache(_QUERY_CACHE_SIZE)(self._select_form)
        self._decompress_text = lru_cache(_TEXT_CACHE_SIZE)(zlib.decompress)

    def get_word_index(self, word: str) -> int | None:
        """Return the index of the folded `word` in `words`, `all_counts` and `multi_file_counts`, or None."""
        word_id = self.snapshot.vocabulary.get_word_id(word)
        return None if word_id is None or word_id >= len(self.words.ranks) else self.words.ranks.item(word_id)

    def find_passage_matches(self, history: Sequence[str], before: str) -> list[PassageMatch]:
        """Return matches of the text `before` the cursor: the longest in each file, so that no file counts twice."""
        context = history[:MAX_CONTEXT_LENGTH]
        if len(context) < _MIN_PASSAGE_CONTEXT_LENGTH or not (anchor := get_anchor(before).lstrip("\n")):
            return []
        contexts = [tuple(context[:length]) for length in range(len(context), _MIN_PASSAGE_CONTEXT_LENGTH - 1, -1)]
        if before[-1].isalpha():
            # Only words are indexed as successors, so a closing such as "Cheers," is found through its comma.
            contexts.append((",", *context[: MAX_CONTEXT_LENGTH - 1]))
        for tokens in contexts:
            if (successors := self.get_successors(tokens)) and successors.multi_file_counts:
                matches = (
                    max(find_passage_matches(text, before), key=attrgetter("match_length"), default=None)
                    for text in self._find_texts(anchor.encode(errors="replace"), tokens)
                )
                return list(filter(None, matches))
        return []

    def _find_texts(self, anchor: bytes, history: Sequence[str]) -> list[str]:
        """Return a sample of the texts that contain `history` and `anchor`, or none if there are too few."""
        texts, remaining_size = [], _MAX_SEARCHED_SIZE
        for file_id in sample_file_ids(self._find_rows(history), self.snapshot.group_ids, _MAX_SEARCHED_FILE_COUNT):
            compressed_text = self.snapshot.compressed_texts.get(file_id, b"")
            if 0 < len(compressed_text) <= remaining_size:
                remaining_size -= len(compressed_text)
                texts.append(self._decompress_text(compressed_text))
        texts = [text for text in texts if anchor in text]
        return [text.decode() for text in texts] if len(texts) >= MIN_MATCH_COUNT else []

    def _find_rows(self, history: Sequence[str], word: str | None = None) -> Rows:
        """Return the rows of a context or, given `word`, only those of that successor."""
        get_word_id = self.snapshot.vocabulary.get_word_id
        word_id = None if word is None else get_word_id(word)
        if word is not None and (word_id is None or word_id >= WORD_ID_LIMIT):
            return NO_ROWS
        return self.snapshot.ngrams.find_rows(list(map(get_word_id, history)), self._own_file_id, word_id)

    def _count_successors(self, history: tuple[str, ...]) -> SuccessorCounts | None:
        """`history` has the most recent token first. Return None if no other file contains it."""
        if not len(rows := self._find_rows(history)):
            return None
        word_ids, counts, is_multi_file = count_successors(rows, self.snapshot.group_ids)
        selected = select_top_indexes(counts, _MAX_SUCCESSOR_COUNT)
        words = self.snapshot.vocabulary.words.get_keys(word_ids[selected].tolist())
        all_counts = dict(zip(words, counts[selected].tolist(), strict=True))
        word_indexes = np.full(len(counts), len(selected), np.int16)
        word_indexes[selected] = np.arange(len(selected))
        step = len(rows) // _MAX_SAMPLE_SIZE + 1
        return SuccessorCounts(
            all_counts=all_counts,
            multi_file_counts=dict(compress(all_counts.items(), is_multi_file[selected].tolist())),
            total=len(rows),
            distinct_count=len(counts),
            sampled_word_indexes=word_indexes.repeat(counts)[::step].copy(),
            sampled_group_ids=get_group_ids(rows[::step], self.snapshot.group_ids),
        )

    def _select_form(self, word: str) -> str | None:
        """Return the form in which the files write `word`, or None if they have no evidence of its case."""
        if (index := self.get_word_index(word)) is None:
            return None
        form_counts = self._counts.capitalized.get_form_counts(word)
        positional_count = sum(self._counts.capitalized_by_position.get_form_counts(word).values())
        # This is negative for a token that `words` does not count, such as "e.g.", or whose count is saturated.
        lowercase_count = self.words.counts.item(index) - positional_count - sum(form_counts.values())
        return select_majority_form(word, lowercase_count, form_counts)
