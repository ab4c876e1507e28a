"""Tokenization of a corpus into shards, and merging of the shard vocabularies."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, count

import numpy as np
from numpy.typing import NDArray

from foreword.errors import ForewordError
from foreword.store.pages import Ids, Scores
from foreword.store.vocabulary import find_word
from foreword.text.tokens import END, START, UNKNOWN, fold_case, is_word, normalize_text
from foreword.train.abbreviations import PeriodCounts, detect_abbreviations
from foreword.train.capitals import CaseCounts, estimate_word_case
from foreword.train.executor import Executor, load_pickle, save_pickle
from foreword.train.options import CorpusOptions
from foreword.train.shards import BOUNDARY, Shard, ShardWords, join_sentences, tokenize_shard, write_shards

REQUIRED_TOKENS = (END, START, UNKNOWN)


@dataclass(frozen=True)
class Corpus:
    """A tokenized corpus, stored in an executor's directory."""

    words: list[str]  # in code point order, special tokens included; a word's id is its index
    counts: NDArray[np.int64]  # by id; END counts once per sentence, START never
    capital_shares: Scores
    forms: dict[str, str]
    removed: Counter[str]  # counts of removed tokens by kind, including "blocked" and "rare"
    shards: dict[Shard, int]  # each shard, with the number of sentences that precede it
    id_by_global_index: Ids  # see `Shard.global_indices_path`
    abbreviations: frozenset[str]  # learned from the corpus

    def get_word_id(self, token: str) -> int:
        index = find_word(self.words, token)
        assert index is not None, f"{token!r} is not in the vocabulary"
        return index

    @property
    def sentence_count(self) -> int:
        return int(self.counts[self.get_word_id(END)])

    @property
    def token_count(self) -> int:
        return int(self.counts.sum()) - self.sentence_count


class _VocabularyBuilder:
    """Accumulates the word counts of shards. Each word gets a global index in order of first occurrence."""

    def __init__(self) -> None:
        self.index_by_word: defaultdict[str, int] = defaultdict(count().__next__)
        self.count_table = np.zeros((3, 0), np.int64)  # rows: total, lowercase and capitalized counts
        self.other_forms: Counter[str] = Counter()
        self.removed: Counter[str] = Counter()
        self.periods = PeriodCounts()
        self._intern_words(list(REQUIRED_TOKENS))

    def _intern_words(self, words: list[str]) -> Ids:
        indices = np.fromiter(map(self.index_by_word.__getitem__, words), np.uint32, len(words))
        if len(self.index_by_word) > self.count_table.shape[1]:
            self.count_table = np.pad(self.count_table, [(0, 0), (0, len(self.index_by_word) // 4 + len(words))])
        return indices

    def add_shard(self, shard: ShardWords) -> Ids:
        """Add the counts of `shard`, and return the global index of each of its words."""
        indices = self._intern_words(shard.words)
        self.count_table[0, indices] += shard.counts
        if shard.capitals:
            self.count_table[1, indices] += shard.capitals.lower
            self.count_table[2, indices] += shard.capitals.capitalized
            self.other_forms.update(shard.capitals.other_forms)
        self.removed.update(shard.removed)
        self.periods.update(shard.periods)
        return indices


def read_corpus(posts: Iterable[str], options: CorpusOptions, executor: Executor) -> Corpus:
    """Tokenize `posts`: chunks of whole lines, as from `read_posts`. An executor can hold only one corpus."""
    builder = _VocabularyBuilder()
    sentence_counts: dict[Shard, int] = {}
    pending_shards = write_shards(posts, executor.directory, executor.limits.shard_bytes)
    for shard in executor.map("Reading", partial(tokenize_shard, tokenized=options.tokenized), pending_shards):
        shard_words: ShardWords = load_pickle(shard.words_path)
        save_pickle(shard.global_indices_path, builder.add_shard(shard_words))
        shard.text_path.unlink()
        shard.words_path.unlink()
        sentence_counts[shard] = int(shard_words.counts[BOUNDARY])
        if len(builder.index_by_word) > executor.limits.vocabulary_words:
            raise ForewordError(
                f"The corpus has over {executor.limits.vocabulary_words:,} distinct words, "
                "which must all be held in memory. Raise --memory, or take a --sample."
            )
    abbreviations = _learn_abbreviations(builder, sentence_counts)
    shards = dict(zip(sentence_counts, accumulate(sentence_counts.values(), initial=0), strict=False))
    corpus = _choose_vocabulary(builder, shards, abbreviations, options)
    is_known = partial(_is_known_word, tokenized=options.tokenized)
    if not any(map(is_known, corpus.words)):
        if corpus.removed["rare"] or corpus.removed["blocked"]:
            raise ForewordError("The corpus has no words left: all are blocked or under the minimum count.")
        raise ForewordError("The corpus has no words.")
    return corpus


def _learn_abbreviations(builder: _VocabularyBuilder, sentence_counts: dict[Shard, int]) -> frozenset[str]:
    """Detect abbreviations, and remove the false sentence boundaries after them."""
    abbreviations = detect_abbreviations(builder.periods, builder.count_table[0], builder.index_by_word)
    is_abbreviation = np.zeros(len(builder.index_by_word), bool)
    is_abbreviation[[builder.index_by_word[word] for word in abbreviations]] = True
    for shard in sentence_counts if abbreviations else ():
        removed_count = join_sentences(shard, is_abbreviation)
        sentence_counts[shard] -= removed_count
        builder.count_table[0, builder.index_by_word[END]] -= removed_count
    return abbreviations


def _is_known_word(token: str, tokenized: bool) -> bool:
    return token not in REQUIRED_TOKENS if tokenized else is_word(token)


def _choose_vocabulary(
    builder: _VocabularyBuilder, shards: dict[Shard, int], abbreviations: frozenset[str], options: CorpusOptions
) -> Corpus:
    all_words = list(builder.index_by_word)
    counts, lowercase_counts, capitalized_counts = builder.count_table[:, : len(all_words)]
    capital_shares, forms = estimate_word_case(
        CaseCounts(lowercase_counts, capitalized_counts, builder.other_forms), builder.index_by_word
    )
    builder.index_by_word.clear()  # frees the largest data structure
    is_blocked = np.zeros(len(all_words), bool)
    if options.blocked_words:
        blocked = {fold_case(normalize_text(word)) for word in options.blocked_words}
        is_blocked[:] = [fold_case(normalize_text(word)) in blocked for word in all_words]
    is_kept = (counts >= max(options.min_count, 1)) & ~is_blocked
    is_kept[: len(REQUIRED_TOKENS)] = True
    kept_indices = sorted(np.flatnonzero(is_kept).tolist(), key=all_words.__getitem__)
    words = [all_words[index] for index in kept_indices]

    id_by_global_index = np.full(len(all_words), words.index(UNKNOWN), np.uint32)
    id_by_global_index[kept_indices] = np.arange(len(kept_indices))
    dropped_counts = Counter(
        blocked=int(counts[~is_kept & is_blocked].sum()), rare=int(counts[~is_kept & ~is_blocked].sum())
    )
    forms = {word: form for word, form in forms.items() if find_word(words, word) is not None}
    counts_by_id = np.bincount(id_by_global_index, counts, len(words)).astype(np.int64)
    abbreviations = frozenset(word for word in abbreviations if find_word(words, word) is not None)
    return Corpus(
        words,
        counts_by_id,
        capital_shares[kept_indices],
        forms,
        builder.removed + dropped_counts,
        shards,
        id_by_global_index,
        abbreviations,
    )
