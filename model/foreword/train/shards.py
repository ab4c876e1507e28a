"""The first pass: each shard of text becomes an array of indices into the shard's own word list."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from operator import contains
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.store.pages import Ids
from foreword.text.markup import PLAIN
from foreword.text.tokens import (
    CODE,
    CURSOR,
    END,
    PLACEHOLDER_BY_REMOVED_KIND,
    START,
    UNKNOWN,
    fold_case,
    pad_end_markers,
    scan_chunk,
    tokenize,
    tokenize_chunk,
)
from foreword.train.abbreviations import PeriodCounts, count_periods
from foreword.train.capitals import CaseCounts, count_case_evidence
from foreword.train.executor import load_pickle, save_pickle
from foreword.train.interning import concatenate_spans, intern_items, intern_runs

# END is the first word of each shard's list.
BOUNDARY = 0
_PERIOD_BOUNDARY = np.iinfo(np.uint32).max  # temporarily marks a BOUNDARY caused by a period
_CHUNK_BYTES = 1 << 16
_STRAY_CHARACTERS = ("\0", "\x1a", "\ufeff")


@dataclass(frozen=True)
class Shard:
    """The files of one contiguous part of the corpus."""

    stem: Path

    @property
    def text_path(self) -> Path:
        return self.stem.with_suffix(".text")

    @property
    def tokens_path(self) -> Path:
        """Indices into the shard's word list, with one BOUNDARY before, between and after the sentences."""
        return self.stem.with_suffix(".tokens")

    @property
    def periods_path(self) -> Path:
        """The token positions of the periods inside a post, and the word before each."""
        return self.stem.with_suffix(".periods")

    @property
    def words_path(self) -> Path:
        return self.stem.with_suffix(".words")

    @property
    def global_indices_path(self) -> Path:
        """For each of the shard's words, its index in the merged word list of all shards."""
        return self.stem.with_suffix(".indices")

    @property
    def rows_path(self) -> Path:
        return self.stem.with_suffix(".rows")


@dataclass(frozen=True)
class ShardWords:
    words: list[str]
    counts: NDArray[np.int64]  # the count of END is the number of sentences
    capitals: CaseCounts | None  # None for tokenized text, which keeps its case
    removed: Counter[str]  # counts of removed tokens by kind
    periods: PeriodCounts = field(default_factory=PeriodCounts)


def write_shards(posts: Iterable[str], directory: Path, shard_bytes: int) -> Iterator[Shard]:
    chunks = iter(posts)
    for index, first_chunk in enumerate(chunks):
        shard = Shard(directory / f"shard-{index}")
        with shard.text_path.open("wb") as file:
            byte_count = 0
            for chunk in chain([first_chunk], chunks):
                byte_count += file.write(chunk.encode(errors="replace"))
                if byte_count >= shard_bytes:
                    break
        yield shard


def tokenize_shard(shard: Shard, tokenized: bool) -> Shard:
    tokens, words = _read_tokenized(shard.text_path) if tokenized else _read_raw(shard)
    save_pickle(shard.tokens_path, tokens)
    save_pickle(shard.words_path, words)
    return shard


def join_sentences(shard: Shard, is_abbreviation: NDArray[np.bool_]) -> int:
    """Remove the boundaries after abbreviations, and return their count. `is_abbreviation` is by global index."""
    period_positions, preceding_words = load_pickle(shard.periods_path)
    false_boundaries = period_positions[is_abbreviation[load_pickle(shard.global_indices_path)[preceding_words]]]
    if len(false_boundaries):
        save_pickle(shard.tokens_path, np.delete(load_pickle(shard.tokens_path), false_boundaries))
    return len(false_boundaries)


def _read_tokenized(path: Path) -> tuple[Ids, ShardWords]:
    lines, run_ids = intern_runs(path.read_bytes().replace(b"\n", f" {END} ".encode()))
    runs = lines.decode()
    for character in _STRAY_CHARACTERS:
        runs = runs.replace(character, "")
    cleaned = unicodedata.normalize("NFC", runs).split("\n")[:-1]
    words, word_index_by_run = intern_items([END if word == START else word for word in cleaned], END)
    tokens = word_index_by_run.take(run_ids)
    if "" in words:
        tokens = tokens[tokens != words.index("")]
    tokens = _collapse_boundaries(tokens)
    return tokens, ShardWords(words, np.bincount(tokens[1:], minlength=len(words)), None, Counter())


def _read_raw(shard: Shard) -> tuple[Ids, ShardWords]:
    spellings, spelling_ids, removed = _tokenize_file(shard.text_path)
    period_positions = np.flatnonzero(spelling_ids == _PERIOD_BOUNDARY)
    spelling_ids[period_positions] = BOUNDARY
    folded = list(map(fold_case, spellings))
    words, word_index_by_spelling = intern_items(folded, END)
    tokens = word_index_by_spelling.take(spelling_ids)
    capitals = count_case_evidence(spelling_ids, spelling_ids == BOUNDARY, spellings, folded, word_index_by_spelling)
    save_pickle(shard.periods_path, (period_positions, tokens[period_positions - 1]))
    counts = np.bincount(tokens[1:], minlength=len(words))
    return tokens, ShardWords(
        words, counts, capitals, removed, count_periods(period_positions, spelling_ids, spellings, folded)
    )


def _tokenize_file(path: Path) -> tuple[list[str], Ids, Counter[str]]:
    """Return the distinct spellings, the text as indices into them, and the counts of removed tokens by kind."""
    lines, run_ids = intern_runs(b"".join(_read_prose(path)))
    runs = lines.decode().split("\n")[:-1]
    # A run may still contain non-ASCII whitespace.
    tokens_by_run = [tokenize_chunk(run) if run.isprintable() else tuple(tokenize(run)) for run in runs]
    spellings, run_spelling_ids = intern_items(list(chain.from_iterable(tokens_by_run)), END)
    lengths = np.fromiter(map(len, tokens_by_run), np.int32, len(runs))
    starts = lengths.cumsum(dtype=np.int32) - lengths
    has_period = np.fromiter(map(contains, runs, repeat(".")), bool, len(runs))
    run_spelling_ids[(run_spelling_ids == BOUNDARY) & has_period.repeat(lengths)] = _PERIOD_BOUNDARY
    tokens = concatenate_spans(run_spelling_ids, starts.take(run_ids), lengths.take(run_ids))
    return spellings, _collapse_boundaries(tokens), _count_removed(runs, tokens_by_run, np.bincount(run_ids))


def _read_prose(path: Path) -> Iterator[bytes]:
    """Yield the prose of each post, masked in the same way as a plain text paragraph in the editor."""
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            posts = (chunk + file.readline()).replace(b"\n", b"\n\n").decode().replace(CURSOR, " ")
            yield pad_end_markers(PLAIN.mask_block(posts)[0]).encode()


def _collapse_boundaries(tokens: Ids) -> Ids:
    """Add a boundary at each end of `tokens`, and merge consecutive boundaries."""
    boundary = np.array([BOUNDARY], np.uint32)
    tokens = np.concatenate([boundary, tokens, boundary])
    period_positions = np.flatnonzero(tokens == _PERIOD_BOUNDARY)
    tokens[
        period_positions[
            np.isin(tokens.take([period_positions - 1, period_positions + 1]), [BOUNDARY, _PERIOD_BOUNDARY]).any(axis=0)
        ]
    ] = BOUNDARY
    is_word = tokens != BOUNDARY
    return tokens.compress(np.concatenate([[True], is_word[1:] | is_word[:-1]]))


def _count_removed(runs: list[str], tokens_by_run: list[tuple[str, ...]], run_counts: NDArray[np.intp]) -> Counter[str]:
    removed: Counter[str] = Counter()
    for run_id, tokens in enumerate(tokens_by_run):
        if UNKNOWN in tokens or CODE in tokens:
            for kind, _ in chain.from_iterable(map(scan_chunk, runs[run_id].split())):
                if kind in PLACEHOLDER_BY_REMOVED_KIND:
                    removed[kind] += int(run_counts[run_id])
    return removed
