"""The distinct n-grams and passages of some documents, with their stored occurrences."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.store.digests import Digests, find_terms
from foreword.store.ngram_arrays import ID_MASK, NO_TOKEN, SHIFTS, DocumentNgrams, Integers, find_shingles, unpack_codes
from foreword.store.ngram_hasher import Hashes, HashKey, NgramHasher
from foreword.store.occurrences import Occurrences, OccurrenceTable
from foreword.store.personal import MIN_NGRAM_DOCUMENT_COUNT, MIN_PASSAGE_DOCUMENT_COUNT, Ngram, compute_day_weight

_SENTENCE_CACHE_SIZE = 8


class DocumentItems(NamedTuple):
    """One document's part of a batch."""

    items: Integers
    form_ids: Integers
    capital_votes: NDArray[np.int8]

    def select(self, mask: NDArray[np.bool_]) -> DocumentItems:
        return DocumentItems(self.items[mask], self.form_ids[mask], self.capital_votes[mask])


class StoredOccurrences(NamedTuple):
    items: NDArray[np.int32]
    document_ids: NDArray[np.int32]
    weights: NDArray[np.float64]
    occurrences: Occurrences


class NgramBatch:
    """An *item* is an index into the batch's n-grams, followed by its passages. The documents share their token ids."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        digests: Digests,
        keys: Sequence[HashKey],
        documents: Sequence[DocumentNgrams],
    ) -> None:
        self.token_ids = documents[0].token_ids
        self._codes, code_items = np.unique(
            np.concatenate([document.codes for document in documents]), return_inverse=True
        )
        self._passages = list(dict.fromkeys(passage for document in documents for passage in document.passages))
        self.size = len(self._codes) + len(self._passages)
        self.documents = list(self._split_items(documents, code_items))
        self.is_shingle = np.pad(find_shingles(self._codes), (0, len(self._passages)))
        self.min_document_counts = np.repeat(
            np.array([MIN_NGRAM_DOCUMENT_COUNT, MIN_PASSAGE_DOCUMENT_COUNT], np.int8),
            [len(self._codes), len(self._passages)],
        )
        # New occurrences are stored under the first key. The other keys only find earlier ones.
        self.hasher, hashes_by_key = self._compute_hashes(connection, digests, keys)
        self.hashes = hashes_by_key[0]
        self.stored = self._find_stored(connection, np.concatenate(hashes_by_key))

    def decode_items(self, items: Integers) -> list[Ngram]:
        """Return the n-grams among `items`, and then the passages."""
        is_ngram = items < len(self._codes)
        passages = map(self._passages.__getitem__, (items[~is_ngram] - len(self._codes)).tolist())
        return [*self.token_ids.decode_ngrams(self._codes[items[is_ngram]]), *passages]

    def decode_rows(self, items: Integers) -> tuple[list[str], list[str]]:
        """Return the `context` and `word` columns of `ngram_counts` for ascending `items`."""
        tokens, split = self.token_ids.tokens, int(items.searchsorted(len(self._codes)))
        first, second, last = unpack_codes(self._codes[items[:split]]).T.tolist()
        contexts = [f"{tokens[a]} {tokens[b]}" if a else tokens[b] for a, b in zip(first, second, strict=True)]
        passages = self.decode_items(items[split:])
        return (
            contexts + [" ".join(passage[:-1]) for passage in passages],
            [*map(tokens.__getitem__, last), *(passage[-1] for passage in passages)],
        )

    def _split_items(self, documents: Sequence[DocumentNgrams], code_items: Integers) -> Iterator[DocumentItems]:
        passage_items = {passage: item for item, passage in enumerate(self._passages, len(self._codes))}
        start = 0
        for _, codes, form_ids, passages in documents:
            own_passages = np.array([passage_items[passage] for passage in passages], np.int64)
            votes = np.where(form_ids == codes & ID_MASK, -1, np.sign(form_ids)).astype(np.int8)
            padding = np.zeros(len(passages), np.int8)
            items = np.concatenate([code_items[start : start + len(codes)], own_passages])
            yield DocumentItems(items, np.concatenate([form_ids, padding]), np.concatenate([votes, padding]))
            start += len(codes)

    def _compute_hashes(
        self, connection: sqlite3.Connection, digests: Digests, keys: Sequence[HashKey]
    ) -> tuple[NgramHasher, list[Hashes]]:
        is_used = np.zeros(len(self.token_ids.tokens), bool)
        for shift in SHIFTS:
            is_used[self._codes >> shift & ID_MASK] = True
        is_used[NO_TOKEN] = False
        used_ids = np.flatnonzero(is_used)
        words = map(self.token_ids.tokens.__getitem__, used_ids.tolist())
        word_indexes = defaultdict(count(len(used_ids)).__next__, zip(words, count()))
        index_by_id = np.full(len(self.token_ids.tokens), -1)
        index_by_id[used_ids] = np.arange(len(used_ids))

        # A link follows its second sentence, which follows its first, so a small cache has both.
        @lru_cache(_SENTENCE_CACHE_SIZE)
        def index_terms(sentence: str) -> set[int]:
            return set(map(word_indexes.__getitem__, find_terms(sentence)))

        term_indexes, term_counts = array("q"), []
        for _, sentence, *rest in self._passages:
            indexes = index_terms(sentence) | index_terms(rest[0].lstrip()) if rest else index_terms(sentence)
            term_indexes.extend(indexes)
            term_counts.append(len(indexes))
        text_hashes = b"".join(digests.hash_text("\0".join(passage[1:])) for passage in self._passages)
        word_digests = list(map(digests.compute_word_digest, word_indexes))
        hashers = [NgramHasher(connection, key, word_digests) for key in keys]
        return hashers[0], [
            np.concatenate(
                [
                    hasher.hash_ngrams(self._codes, index_by_id),
                    hasher.hash_passages(text_hashes, term_indexes, term_counts),
                ]
            )
            for hasher in hashers
        ]

    def _find_stored(self, connection: sqlite3.Connection, hashes: Hashes) -> StoredOccurrences:
        indexes, found = OccurrenceTable(connection).find_occurrences(hashes)
        saves = connection.execute("select id, document_id, day from saves").fetchall()
        # A save whose row was lost to corruption maps to document id 0.
        length = max(max(saves, default=[0])[0], found.save_ids.max(initial=0)) + 1
        document_ids, weights = np.zeros(length, np.int32), np.ones(length)
        if saves:
            save_ids, documents, days = map(list, zip(*saves, strict=True))
            document_ids[save_ids], weights[save_ids] = documents, list(map(compute_day_weight, days))
        items = indexes % max(self.size, 1)
        if len(hashes) > self.size:
            # A document that was saved again while a key was unavailable has its items under both keys.
            _, distinct = np.unique(items.astype(np.int64) << 32 | document_ids[found.save_ids], return_index=True)
            items, found = items[distinct], found.select(distinct)
        return StoredOccurrences(items, document_ids[found.save_ids], weights[found.save_ids], found)
