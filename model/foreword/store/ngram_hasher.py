"""The keyed 64-bit hash of an n-gram or a passage. docs/personal-store.md gives the construction."""

import secrets
import sqlite3
from collections.abc import Sequence
from enum import IntEnum
from functools import reduce
from operator import xor

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.typing import NDArray

from foreword.store.batched_queries import query_in_batches
from foreword.store.ngram_arrays import Integers, unpack_codes
from foreword.store.personal import MAX_CONTEXT_LENGTH

type Hashes = NDArray[np.uint64]

# The blocks of this many n-grams fit in the CPU cache.
_NGRAMS_PER_STEP = 1 << 15


class _Role(IntEnum):
    """The domain separator of a block. Values 0 to 2 are the positions in an n-gram."""

    PASSAGE_TERM = 3
    PASSAGE_TEXT = 4
    WORD_ROW = 5


class HashKey:
    """AES serves as a pseudorandom function, since it takes millions of blocks in one call."""

    def __init__(self, key_id: int, key: bytes) -> None:
        self.id, self.key = key_id, key
        self._cipher = Cipher(algorithms.AES(key), modes.ECB())

    def encrypt_blocks(self, blocks: Integers) -> Integers:
        """`blocks` has a row of two integers for each block."""
        data = self._cipher.encryptor().update(blocks.astype("<i8", copy=False).tobytes())
        return np.frombuffer(data, "<i8").reshape(-1, 2)

    def encrypt_values(self, values: Integers, role: int) -> Integers:
        return self.encrypt_blocks(np.column_stack([values, np.full(len(values), role)]))

    def hash_words(self, digests: Sequence[int]) -> list[int]:
        """Return the primary key of each word in `word_salts`."""
        return list(self.encrypt_values(np.array(digests, np.int64), _Role.WORD_ROW)[:, 0].tolist())


class NgramHasher:
    """Hashes n-grams of some words, which it refers to by their index in `word_digests`.

    Each word has a random salt, on which every hash with that word depends. Deleting the salt erases them all.
    """

    def __init__(self, connection: sqlite3.Connection, key: HashKey, word_digests: Sequence[int]) -> None:
        self._connection, self._key = connection, key
        word_hashes = key.hash_words(word_digests)
        query = "select word_hash, salt from word_salts where word_hash in ({})"
        stored = dict(query_in_batches(connection, query, word_hashes))
        missing = sorted(set(word_hashes) - stored.keys())
        random_salts = np.frombuffer(secrets.token_bytes(8 * len(missing)), np.int64).tolist()
        self._new_salts = dict(zip(missing, random_salts, strict=True))
        self._salts = np.fromiter(map((stored | self._new_salts).__getitem__, word_hashes), np.int64)

    def store_salts(self) -> None:
        """Call before storing any of the hashes."""
        self._connection.executemany("insert or ignore into word_salts values (?, ?)", self._new_salts.items())

    def hash_ngrams(self, codes: Integers, index_by_id: Integers) -> Hashes:
        """`index_by_id` gives the word's index for each token id in `codes`, and -1 for NO_TOKEN."""
        tables = [
            np.vstack([self._key.encrypt_values(self._salts, position), [0, 0]]).take(index_by_id, axis=0)
            for position in range(MAX_CONTEXT_LENGTH + 1)
        ]
        hashes = np.empty(len(codes), np.uint64)
        for start in range(0, len(codes), _NGRAMS_PER_STEP):
            columns = unpack_codes(codes[start : start + _NGRAMS_PER_STEP]).T
            blocks = [table.take(column, axis=0) for table, column in zip(tables, columns, strict=True)]
            hashes[start : start + _NGRAMS_PER_STEP] = self._compute_final_hashes(reduce(xor, blocks))
        return hashes

    def hash_passages(self, text_hashes: bytes, term_indexes: Sequence[int], term_counts: Sequence[int]) -> Hashes:
        """`text_hashes` has eight bytes for each passage, and `term_indexes` the distinct terms of each in turn."""
        term_blocks = self._key.encrypt_values(self._salts, _Role.PASSAGE_TERM)
        prefix_xors = np.zeros((len(term_indexes) + 1, 2), np.int64)
        term_blocks.take(np.asarray(term_indexes, np.int64), axis=0, out=prefix_xors[1:], mode="clip")
        # The xor of a passage's terms is the difference between the running xor at its two ends.
        np.bitwise_xor.accumulate(prefix_xors, out=prefix_xors)
        bounds = prefix_xors[np.cumsum([0, *term_counts])]
        text_blocks = self._key.encrypt_values(np.frombuffer(text_hashes, "<i8"), _Role.PASSAGE_TEXT)
        return self._compute_final_hashes(text_blocks ^ bounds[:-1] ^ bounds[1:])

    def _compute_final_hashes(self, blocks: Integers) -> Hashes:
        return self._key.encrypt_blocks(blocks)[:, 0].astype(np.uint64)
