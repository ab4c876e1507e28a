"""Model estimation from counts: smoothing and pruning, one partition at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress
from pathlib import Path

import numpy as np

from foreword.store.pages import Ids, NgramLevel, Page, encode_pages
from foreword.store.vocabulary import StoreVocabulary
from foreword.text.tokens import START
from foreword.train.corpus import REQUIRED_TOKENS
from foreword.train.counting import CorpusCounts, CountedPartition
from foreword.train.executor import Executor
from foreword.train.held_out import fit_weights
from foreword.train.ngrams import NgramCounts
from foreword.train.options import ModelOptions, Smoothing
from foreword.train.smoothing import (
    Floats,
    Interpolation,
    KneserNey,
    Laplace,
    Mask,
    SmoothingMethod,
    StupidBackoff,
    estimate_discounts,
)

_WORD_DTYPE = np.dtype([("score", np.float64), ("stored_id", np.uint32)], align=True)


@dataclass(frozen=True)
class Estimator:
    """The global parameters of a model, with which each partition can be scored independently."""

    method: SmoothingMethod
    options: ModelOptions
    words_path: Path  # one _WORD_DTYPE record per corpus word id

    def iter_levels(self, partition: CountedPartition) -> Iterator[NgramLevel]:
        """Yield the n-grams of `partition` with unquantized scores."""
        word_table = np.asarray(np.load(self.words_path, mmap_mode="r"))
        bigrams = partition.load_bigrams()
        bigram_scores, backoffs, is_kept = self._score_level(bigrams, word_table["score"][bigrams.followers])
        yield self._build_stored_level(bigrams, bigram_scores, backoffs, is_kept, word_table["stored_id"])
        for levels in partition.iter_higher_orders():
            lower_level, scores = bigrams, bigram_scores
            for level in levels:
                scores, backoffs, is_kept = self._score_level(
                    level, scores.take(level.find_suffix_indices(lower_level))
                )
                yield self._build_stored_level(level, scores, backoffs, is_kept, word_table["stored_id"])
                lower_level = level

    def _score_level(self, level: NgramCounts, lower_scores: Floats) -> tuple[Floats, Floats, Mask]:
        """Return the scores, the back-off weights and the mask of the n-grams that survive pruning.

        A pruned n-gram gets its backed-off score, because a longer n-gram that backs off to it may be kept.
        """
        is_kept = level.counts > self.options.get_threshold(level.order)
        scores, backoffs = self.method.estimate(level, is_kept, lower_scores)
        if self.options.best_followers:
            is_kept &= _rank_followers(level, scores * is_kept) < self.options.best_followers
            scores, backoffs = self.method.estimate(level, is_kept, lower_scores)
        pruned_indices = np.flatnonzero(~is_kept)
        scores[pruned_indices] = backoffs[level.context_indices[pruned_indices]] * lower_scores[pruned_indices]
        return scores, backoffs, is_kept

    def _build_stored_level(
        self, level: NgramCounts, scores: Floats, backoffs: Floats, is_kept: Mask, stored_ids: Ids
    ) -> NgramLevel:
        kept_ngrams = slice(None) if is_kept.all() else np.flatnonzero(is_kept)
        follower_counts = np.bincount(level.context_indices[kept_ngrams], minlength=len(level.contexts))
        kept_contexts = slice(None) if follower_counts.all() else np.flatnonzero(follower_counts)
        contexts, follower_ids = level.contexts[kept_contexts], level.followers[kept_ngrams].astype(np.uint32)
        if self.options.get_threshold(1):
            contexts, follower_ids = stored_ids[contexts], stored_ids[follower_ids]
        return NgramLevel(
            contexts=contexts,
            backoffs=backoffs[kept_contexts].astype(np.float32),
            follower_counts=follower_counts[kept_contexts].astype(np.uint32),
            follower_ids=follower_ids,
            scores=scores[kept_ngrams].astype(np.float32),
            counts=level.counts[kept_ngrams].astype(np.uint64) if self.options.keep_counts else None,
        )


def estimate_model(
    counts: CorpusCounts, options: ModelOptions, executor: Executor
) -> tuple[StoreVocabulary, Estimator]:
    corpus = counts.corpus
    is_stored = corpus.counts > options.get_threshold(1)
    is_stored[[corpus.get_word_id(token) for token in REQUIRED_TOKENS]] = True
    can_follow = is_stored.copy()
    can_follow[corpus.get_word_id(START)] = False
    vocabulary_size = int(can_follow.sum())

    method = _create_method(counts, options, vocabulary_size, executor)
    scores = method.estimate(counts.unigrams, can_follow, can_follow / vocabulary_size)[0] * can_follow
    word_table = np.empty(len(scores), _WORD_DTYPE)
    word_table["score"], word_table["stored_id"] = scores / scores.sum(), is_stored.cumsum() - is_stored
    words_path = executor.directory / "words.npy"
    words_path.unlink(missing_ok=True)
    np.save(words_path, word_table)

    vocabulary = StoreVocabulary(
        words=list(compress(corpus.words, is_stored.tolist())),
        scores=word_table["score"][is_stored].astype(np.float32),
        capital_shares=corpus.capital_shares[is_stored],
        forms={word: form for word, form in corpus.forms.items() if is_stored[corpus.get_word_id(word)]},
        counts=corpus.counts[is_stored].astype(np.uint64) if options.keep_counts else None,
    )
    return vocabulary, Estimator(method, options, words_path)


def estimate_pages(counts: CorpusCounts, estimator: Estimator, executor: Executor) -> Iterator[Page]:
    return chain.from_iterable(
        executor.map("Writing", partial(_encode_partition, estimator=estimator), counts.partitions)
    )


def _encode_partition(partition: CountedPartition, estimator: Estimator) -> list[Page]:
    return [page for level in estimator.iter_levels(partition) if len(level.contexts) for page in encode_pages(level)]


def _create_method(
    counts: CorpusCounts, options: ModelOptions, vocabulary_size: int, executor: Executor
) -> SmoothingMethod:
    match options.smoothing:
        case Smoothing.KNESER_NEY:
            return KneserNey([estimate_discounts(spectrum) for spectrum in counts.spectra])
        case Smoothing.INTERPOLATION:
            return Interpolation(fit_weights(counts, options, executor))
        case Smoothing.STUPID_BACKOFF:
            return StupidBackoff()
        case Smoothing.LAPLACE:
            return Laplace(vocabulary_size)


def _rank_followers(level: NgramCounts, scores: Floats) -> Floats:
    """Return each n-gram's rank within its context, where 0 is the highest score. The lower id wins a tie."""
    ranks = np.empty(len(scores))
    context_starts = level.context_indices.searchsorted(level.context_indices)
    ranks[np.lexsort((-scores, level.context_indices))] = np.arange(len(scores)) - context_starts
    return ranks
