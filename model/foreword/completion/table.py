"""The candidate table: built once a word, and sliced once a key."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from foreword.completion.components import SparseComponent, UnigramComponent
from foreword.completion.context import Context, Prefix
from foreword.completion.mixture import Mixture
from foreword.completion.models import LanguageModels
from foreword.completion.sparse_rows import SparseRows
from foreword.completion.store_mixture import STORE_ROW_NAMES
from foreword.index.array_types import Floats, WordIds
from foreword.index.backoff import TOP_WORD_COUNT
from foreword.index.prefix_search import select_top_indexes
from foreword.index.word_ids import WordIdCodec

# A unigram component is a small part of the mixture, so it proposes only this fraction of the shortlist's length.
_UNIGRAM_PROPOSAL_RATIO = 0.4


class Shortlist(NamedTuple):
    """The most probable words with a prefix. Each array has a column for each of `words`."""

    prefix: Prefix
    words: list[str]
    rows: Floats  # a row for each of the table's `row_names`
    probabilities: Floats  # under the mixture, before any letter was typed
    capital_probabilities: list[float]
    shares: Floats  # the probabilities given the prefix and its case; the remainder belongs to unlisted words
    prefix_probability: float
    neural_prefix_probability: float = 0  # set by the neural model, which also knows words that no source has


class _Slice(NamedTuple):
    """The words from which a shortlist is selected."""

    ids: WordIds
    store_probabilities: Floats  # a row for each store
    scores: Floats  # approximate probabilities under the mixture
    omitted_mass: float  # of words that have the prefix, beyond what `scores` holds


class CandidateTable:
    """The probability of every word id at one position, under the stores and under each component."""

    def __init__(self, context: Context, mixture: Mixture, models: LanguageModels) -> None:
        self._document, self._stores, self._lexicon = context.document, mixture.stores, models.lexicon
        self._spellings = models.spelling_variants
        self._codec = WordIdCodec(models.lexicon)
        self._store_weights = mixture.store_share * mixture.stores.weights
        sparse = [component for component in mixture.components if isinstance(component, SparseComponent)]
        self._all_sparse_rows = SparseRows(sparse, [mixture.shares[component] for component in sparse], self._codec)
        self._masked_sparse_rows = self._all_sparse_rows.mask_withheld_words()
        self._unigram_shares = {
            component: mixture.shares[component]
            for component in mixture.components
            if isinstance(component, UnigramComponent)
        }
        unigram_names = [component.names[0] for component in self._unigram_shares]
        self.row_names = [*STORE_ROW_NAMES, *self._all_sparse_rows.names, *unigram_names]
        store_shares = [mixture.store_share] + [0] * (len(STORE_ROW_NAMES) - 1)
        sparse_shares = self._all_sparse_rows.row_shares.tolist()
        self._row_shares = np.array([*store_shares, *sparse_shares, *self._unigram_shares.values()], np.float32)

    def select_shortlist(self, prefix: Prefix, length: int) -> Shortlist:
        is_range_needed = prefix.folded or length > 2 * TOP_WORD_COUNT
        pool = self._slice_by_prefix(prefix, length) if is_range_needed else self._slice_top_words(length)
        columns = select_top_indexes(pool.scores, length)
        ids, scores = pool.ids.take(columns), pool.scores.take(columns).tolist()
        words = self._codec.decode_ids(ids.tolist())
        if self._needs_british_spelling(words):
            words = self._spellings.add_variants(words, scores, prefix.folded, length)
            rows = self.compute_rows(words, prefix)
        else:
            rows = self._gather_rows(words, ids, ids, pool.store_probabilities.take(columns, axis=1), prefix)
        weights = probabilities = self._row_shares.dot(rows)
        capital_probabilities = self.estimate_capital_probabilities(words)
        if prefix.is_capitalized is not None:
            weights = weights * prefix.compute_case_likelihoods(np.array(capital_probabilities, np.float32))
        total = sum(weights.tolist()) + 1e-30
        if prefix.folded:
            total += max(float(pool.scores.sum()) - sum(scores) + pool.omitted_mass, 0)
        else:
            total = max(total, 1)
        return Shortlist(prefix, words, rows, probabilities, capital_probabilities, weights / total, total)

    def compute_rows(self, words: list[str], prefix: Prefix) -> Floats:
        """Return a row for each of `row_names`, with a column for each of `words`, which need not match `prefix`."""
        ids, store_ids = np.array(self._codec.encode_words(words), np.intp), self._get_store_ids(words)
        return self._gather_rows(words, ids, store_ids, self._stores.score_ids(store_ids), prefix)

    def compute_probabilities(self, words: list[str]) -> Floats:
        """Return the probability of each of `words` before any letter is typed."""
        return np.asarray(self._row_shares @ self.compute_rows(words, Prefix()))

    def compute_store_probabilities(self, word: str) -> Floats:
        """Return the probability of `word` under each store."""
        return self._stores.score_id(self._get_store_ids([word]).item())

    def estimate_capital_probabilities(self, words: list[str]) -> list[float]:
        return self._document.estimate_capital_probabilities(words, self._lexicon.get_capital_priors(words))

    def _slice_top_words(self, length: int) -> _Slice:
        """Before the first letter, consider only the best words of each store and of the sparse components."""
        sparse = self._masked_sparse_rows
        columns = select_top_indexes(sparse.probabilities, length)
        sparse_ids = sparse.ids.take(columns[sparse.probabilities.take(columns) > 0])
        ids = np.array(sorted(self._stores.get_top_ids().union(sparse_ids.tolist())), np.intp)
        store_probabilities = self._stores.score_ids(ids)
        scores = self._store_weights.dot(store_probabilities) + sparse.probabilities.take(sparse.find_columns(ids))
        return _Slice(ids, store_probabilities, scores, 0.0)

    def _slice_by_prefix(self, prefix: Prefix, length: int) -> _Slice:
        span, sparse = self._lexicon.find_id_range(prefix.folded), self._get_sparse_rows(prefix)
        proposals = sparse.find_overflow_words(prefix.folded)
        omitted_mass = self._add_unigram_proposals(proposals, prefix, length) if prefix.folded else 0.0
        overflow_ids = sorted([word_id for word_id in proposals if word_id not in span])
        store_probabilities = self._stores.score_range(span, padding=len(overflow_ids))
        scores = self._store_weights.dot(store_probabilities)
        if prefix.is_capitalized is not None:
            scores[: len(span)] *= prefix.compute_case_likelihoods(self._lexicon.capital_shares[span.start : span.stop])
        start, stop = sparse.ids.searchsorted((span.start, span.stop)).tolist()
        if start < stop:
            scores[sparse.ids[start:stop] - span.start] += sparse.probabilities[start:stop]
        ids = np.arange(span.start, span.stop + len(overflow_ids))
        if overflow_ids:
            ids[len(span) :] = overflow_ids
        if proposals:
            scores[ids.searchsorted(list(proposals))] += list(proposals.values())
        return _Slice(ids, store_probabilities, scores, omitted_mass)

    def _add_unigram_proposals(self, proposals: dict[int, float], prefix: Prefix, length: int) -> float:
        """Add the top words of each unigram component to `proposals`, and return the probability of its other words."""
        omitted_mass = 0.0
        for component, share in self._unigram_shares.items():
            weights, total_weight = component.find_top_words(prefix, int(length * _UNIGRAM_PROPOSAL_RATIO))
            factor = share / component.total
            omitted_mass += factor * (total_weight - sum(weights.values()))
            for word_id, weight in zip(self._codec.encode_words(weights), weights.values(), strict=True):
                proposals[word_id] = proposals.get(word_id, 0.0) + factor * weight
        return omitted_mass

    def _gather_rows(
        self, words: list[str], ids: WordIds, store_ids: WordIds, store_probabilities: Floats, prefix: Prefix
    ) -> Floats:
        sparse = self._get_sparse_rows(prefix)
        rows = np.empty((len(self.row_names), len(words)), np.float32)
        self._stores.write_rows(store_ids, store_probabilities, rows)
        unigram_start = len(STORE_ROW_NAMES) + len(sparse.names)
        rows[len(STORE_ROW_NAMES) : unigram_start] = sparse.rows.take(sparse.find_columns(ids), axis=1)
        for index, component in enumerate(self._unigram_shares, unigram_start):
            rows[index] = [weight / component.total for weight in component.get_weights(words, prefix)]
        return rows

    def _get_sparse_rows(self, prefix: Prefix) -> SparseRows:
        return self._all_sparse_rows if prefix.reveals_withheld_words else self._masked_sparse_rows

    def _get_store_ids(self, words: list[str]) -> WordIds:
        """In a document with British spelling, "colour" has the stores' scores for "color", and the reverse."""
        if self._needs_british_spelling(words):
            words = self._spellings.swap_words(words)
        return np.array(self._codec.encode_words(words), np.intp)

    def _needs_british_spelling(self, words: list[str]) -> bool:
        return not self._spellings.variable_words.isdisjoint(words) and self._is_document_british

    @cached_property
    def _is_document_british(self) -> bool:
        return self._spellings.is_mostly_british(self._document.counts.by_word)
