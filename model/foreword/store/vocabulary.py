"""The vocabulary of a model store, and its encoding."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from operator import lt

import numpy as np
import zstandard

from foreword.store.pages import Counts, Scores, decompress_blob


@dataclass(frozen=True)
class StoreVocabulary:
    """A word's id is its index, so the words with a given prefix are a range of ids."""

    words: list[str]  # in code point order, special tokens included
    scores: Scores  # unigram scores
    capital_shares: Scores  # the fraction of each word's mid-sentence occurrences that have a capital letter
    forms: Mapping[str, str]  # capitalized spellings that differ from `str.capitalize`, such as GitHub
    counts: Counts | None = None

    def find_id(self, word: str) -> int | None:
        return find_word(self.words, word)


def find_word(words: list[str], word: str) -> int | None:
    index = bisect_left(words, word)
    return index if index < len(words) and words[index] == word else None


def encode_vocabulary(vocabulary: StoreVocabulary) -> dict[str, bytes]:
    columns = {
        "words": "\n".join(vocabulary.words).encode(),
        "scores": vocabulary.scores.astype("<f4").tobytes(),
        "capital_shares": np.rint(255 * vocabulary.capital_shares).astype(np.uint8).tobytes(),
        "forms": "\n".join(f"{word}\t{form}" for word, form in sorted(vocabulary.forms.items())).encode(),
    }
    if vocabulary.counts is not None:
        columns["counts"] = vocabulary.counts.astype("<u8").tobytes()
    compressor = zstandard.ZstdCompressor(level=3, write_checksum=True)
    return {name: compressor.compress(column) for name, column in columns.items()}


def decode_vocabulary(columns: Mapping[str, bytes], word_list_cache: dict[bytes, list[str]]) -> StoreVocabulary:
    """Raise ValueError or KeyError if `columns` are corrupt. Equal word lists are shared through `word_list_cache`."""
    if columns["words"] not in word_list_cache:
        words = decompress_blob(columns["words"]).decode().split("\n")
        if not all(map(lt, words, islice(words, 1, None), strict=False)):
            raise ValueError("its words are out of order")
        word_list_cache[columns["words"]] = words
    words = word_list_cache[columns["words"]]
    scores = np.frombuffer(decompress_blob(columns["scores"]), "<f4")
    capital_shares = np.frombuffer(decompress_blob(columns["capital_shares"]), np.uint8) / np.float32(255)
    forms = dict(line.split("\t") for line in decompress_blob(columns["forms"]).decode().split("\n") if line)
    counts = np.frombuffer(decompress_blob(columns["counts"]), "<u8") if "counts" in columns else None
    if any(column is not None and len(column) != len(words) for column in (scores, capital_shares, counts)):
        raise ValueError("its vocabulary's columns differ in length")
    if not np.all((scores >= 0) & (scores <= 1)):
        raise ValueError("a word's score is out of range")
    return StoreVocabulary(words, scores, capital_shares.astype(np.float32), forms, counts)
