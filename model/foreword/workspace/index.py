"""The index of a workspace directory's files. One thread updates it, and publishes snapshots for the others."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.index.near_duplicates import Sketch, group_near_duplicates
from foreword.text.capitalization import mark_positional_capitals, mark_title_tokens
from foreword.text.markup.references import ReferenceKind
from foreword.workspace.counters import CountSnapshot, KeyCounter, PackedCounts
from foreword.workspace.file_content import FileContent
from foreword.workspace.ngrams import FILE_ID_LIMIT, NO_GROUP, WORD_ID_LIMIT, GroupIds, NgramTable, TokenBatch
from foreword.workspace.reference_index import ReferenceIndex, ReferenceSnapshot
from foreword.workspace.vocabulary import TermEncoder, TokenEncoder

# Tokens are merged into the n-gram table in batches of this size, since each merge copies the whole table.
_BATCH_TOKEN_COUNT = 60_000
_REVISIONS = itertools.count(1)
_NO_TOKENS = TokenBatch(np.zeros(0, np.uint32), np.zeros(0, np.uint16), np.zeros(0, np.bool_), np.zeros(0, np.bool_))


class CountKinds[T](NamedTuple):
    """One value for each kind of key that is counted."""

    words: T  # folded
    capitalized: T  # words as written, where the capitals are evidence of their case
    capitalized_by_position: T  # words as written, where any word would have a capital
    terms: T  # as written


@dataclass(slots=True)
class IndexedFile:
    """One distinct text. The paths of its exact copies share this entry."""

    id: int
    token_count: int
    digest: bytes
    compressed_text: bytes
    packed_counts: CountKinds[PackedCounts]
    sketch: Sketch
    path_count: int = 0


class IndexSnapshot(NamedTuple):
    revision: int
    counts: CountKinds[CountSnapshot]
    files: dict[str, IndexedFile]  # by path
    compressed_texts: dict[int, bytes]  # by file id
    group_ids: GroupIds
    token_counts: NDArray[np.int32]  # by file id
    references: ReferenceSnapshot
    # These two are shared with the index, so they may contain ids that are newer than the other fields.
    vocabulary: TokenEncoder
    ngrams: NgramTable


class WorkspaceIndex:
    def __init__(self, pause: Callable[[], None]) -> None:
        """`pause` is called between short steps of work, so that the thread can yield."""
        self._pause = pause
        self._vocabulary, self._term_ids = TokenEncoder(), TermEncoder()
        words, forms, terms = self._vocabulary.words, self._vocabulary.forms, self._term_ids.terms
        self._counters = CountKinds(KeyCounter(words), KeyCounter(forms), KeyCounter(forms), KeyCounter(terms))
        self._ngrams = NgramTable()
        self._references = ReferenceIndex()
        self._files_by_path: dict[str, IndexedFile] = {}
        self._files_by_digest: dict[bytes, IndexedFile] = {}
        self._free_ids = list(reversed(range(FILE_ID_LIMIT)))
        # Changes that are not in the n-gram table yet, by file id.
        self._pending_tokens: dict[int, TokenBatch] = {}
        self._pending_token_count = 0
        self._pending_removals: set[int] = set()
        self._is_changed = True
        self.publish_snapshot()

    def add_file(self, path: str, content: FileContent) -> None:
        """Add the file at `path`, or replace its content."""
        previous = self._files_by_path.get(path)
        is_same_text = previous and previous.compressed_text == content.compressed_text
        if (
            previous
            and is_same_text
            and previous.digest == content.digest
            and self._references.has_file(path, content.references)
        ):
            return
        self.remove_file(path)
        # Files that differ only in their code share an IndexedFile, so references are stored by path.
        self._references.add_file(path, content.references)
        if not (file := self._files_by_digest.get(content.digest)):
            file = self._files_by_digest[content.digest] = self._index_content(content)
        file.path_count += 1
        self._files_by_path[path] = file
        self._is_changed = True
        if self._pending_token_count >= _BATCH_TOKEN_COUNT:
            self._flush_ngrams()
            # Publish whenever the file count doubles, so that a large directory is usable before it is fully indexed.
            if len(self._files_by_path) > 2 * len(self.snapshot.files):
                self.publish_snapshot()

    def add_bibliography(self, path: str, keys: Iterable[str]) -> None:
        """Add the citation `keys` of the file at `path`, or replace them."""
        self._references.add_file(path, {ReferenceKind.CITATION: tuple(dict.fromkeys(keys))})
        self._is_changed = True

    def remove_file(self, path: str) -> None:
        self._is_changed |= self._references.remove_file(path)
        if not (file := self._files_by_path.pop(path, None)):
            return
        self._is_changed = True
        file.path_count -= 1
        if not file.path_count:
            del self._files_by_digest[file.digest]
            for counter, packed_counts in zip(self._counters, file.packed_counts, strict=True):
                counter.remove_file(packed_counts)
            self._pending_tokens.pop(file.id, None)
            self._pending_removals.add(file.id)
            self._free_ids.append(file.id)

    def publish_snapshot(self) -> None:
        """Replace `snapshot` if the index has changed."""
        if not self._is_changed:
            return
        self._is_changed = False
        self._flush_ngrams()
        counts = CountKinds(*(counter.create_snapshot(self._pause) for counter in self._counters))
        files = {file.id: file for file in self._files_by_digest.values()}
        group_ids = self._group_files(files, counts.words)
        token_counts = np.zeros(max(files, default=0) + 1, np.int32)
        token_counts[list(files)] = [file.token_count for file in files.values()]
        self.snapshot = IndexSnapshot(
            revision=next(_REVISIONS),
            counts=counts,
            files=self._files_by_path.copy(),
            compressed_texts={file.id: file.compressed_text for file in files.values()},
            group_ids=group_ids,
            token_counts=token_counts,
            references=self._references.create_snapshot(self._pause),
            vocabulary=self._vocabulary,
            ngrams=self._ngrams,
        )

    def _group_files(self, files: Mapping[int, IndexedFile], word_counts: CountSnapshot) -> GroupIds:
        """Return the near-duplicate group of each file, and make each group count as one file in `word_counts`."""
        group_ids = np.full(FILE_ID_LIMIT, NO_GROUP, np.int16)
        group_ids[list(files)] = list(files)
        sketches = {file.id: file.sketch for file in files.values()}
        duplicate_ids = defaultdict(list)
        for file_id, group_id in group_near_duplicates(sketches, self._pause).items():
            group_ids[file_id] = group_id
            duplicate_ids[group_id].append(file_id)
        for group_id, file_ids in duplicate_ids.items():
            self._pause()
            word_counts.count_as_one_file([files[file_id].packed_counts.words for file_id in (group_id, *file_ids)])
        return group_ids

    def _flush_ngrams(self) -> None:
        if self._pending_tokens or self._pending_removals:
            added = TokenBatch(*map(np.concatenate, zip(_NO_TOKENS, *self._pending_tokens.values(), strict=True)))
            self._ngrams.update_files(self._pending_removals, added, self._pause)
        self._pending_tokens, self._pending_token_count, self._pending_removals = {}, 0, set()

    def _index_content(self, content: FileContent) -> IndexedFile:
        file_id, token_count = self._free_ids.pop(), len(content.tokens)
        tokens = self._vocabulary.encode_tokens(content.tokens)
        in_title = mark_title_tokens(tokens.ends_sentence, tokens.is_word, tokens.is_major_word, tokens.has_capitals)
        is_positional = mark_positional_capitals(tokens.has_only_initial_capital, tokens.ends_sentence, in_title)
        key_ids = CountKinds(
            words=tokens.word_ids[tokens.is_word],
            capitalized=tokens.form_ids[tokens.has_capitals & ~is_positional],
            capitalized_by_position=tokens.form_ids[is_positional],
            terms=np.array([self._term_ids[term] for term in content.terms], np.int64),
        )
        self._pause()
        packed_counts = CountKinds(*map(KeyCounter.add_file, self._counters, key_ids, strict=True))
        self._pending_tokens[file_id] = TokenBatch(
            ids=tokens.word_ids.astype(np.uint32),
            file_ids=np.full(token_count, file_id, np.uint16),
            is_word=tokens.is_word & (tokens.word_ids < WORD_ID_LIMIT),
            starts_file=np.arange(token_count) == 0,
        )
        self._pending_token_count += token_count
        return IndexedFile(file_id, token_count, content.digest, content.compressed_text, packed_counts, content.sketch)
