"""Online learning: weights that follow the writer during a session, and are not stored."""

from weakref import WeakKeyDictionary

import numpy as np

from foreword.completion.context import Context
from foreword.completion.models import LanguageModels
from foreword.completion.scorer import WordScorer
from foreword.index.array_types import Floats
from foreword.index.document_index import DocumentIndex

# A document's initial store weights count as this many words.
_PRIOR_STRENGTH = 20
# A store that has predicted nothing for a while keeps this many words' weight, so that it can recover.
_PERMANENT_PRIOR_STRENGTH = 1.0
# Decay for each word. The store weights follow about the last 200 words of a document and the last 500 of the writer,
# and the reranker's online weights the last 5,000.
_DOCUMENT_DECAY, _WRITER_DECAY, _RERANKER_DECAY = 0.995, 0.998, 0.9998
# After this many words, the writer's history weighs as much as the bundle's priors in a new document.
_BUNDLE_PRIOR_STRENGTH = 30
_EXISTING_TOKEN_SAMPLE_SIZE = 100
# A store with a smaller vocabulary concentrates its probability on too few words, and is weighted down in proportion.
_FULL_VOCABULARY_SIZE = 5000


class OnlineWeights:
    """Arrays are replaced and never modified, so a pipeline that holds one is unaffected by later words."""

    def __init__(self, models: LanguageModels, reranker_width: int) -> None:
        self._lexicon = lexicon = models.lexicon
        priors = [models.bundle.stores[store.path] for store in models.stores]
        self._priors: Floats = np.array(priors, np.float32) / np.float32(sum(priors))
        word_counts = np.count_nonzero(lexicon.scores[:, lexicon.first_word_id :], axis=1)
        sizes = np.minimum(word_counts + 1, _FULL_VOCABULARY_SIZE)
        self._size_factors: Floats = (sizes / sizes.max()).astype(np.float32)
        self._writer_shares = np.zeros_like(self._priors)
        self._document_shares: WeakKeyDictionary[DocumentIndex, Floats] = WeakKeyDictionary()
        self.reranker_weights: Floats = np.zeros(reranker_width, np.float32)

    def compute_store_weights(self, context: Context) -> Floats:
        return np.asarray(self._size_factors * (self._get_shares(context) + _PERMANENT_PRIOR_STRENGTH * self._priors))

    def update_reranker_weights(self, scorer: WordScorer, word: str) -> None:
        """Take one gradient step towards the folded `word`, if it was on the shortlist before its first letter."""
        if network := scorer.pipeline.reranker_network:
            shortlist, output = scorer.next_word_scores
            if output and word in shortlist.words:
                step = network.online_learning_rates * output.compute_gradient(shortlist.words.index(word))
                self.reranker_weights = _RERANKER_DECAY * self.reranker_weights + step

    def update_store_weights(self, scorer: WordScorer, word: str) -> None:
        """Credit each store with its share of the probability of `word`, in this document and for later ones."""
        probabilities = scorer.mixture.stores.weights * scorer.table.compute_store_probabilities(word)
        if total := probabilities.sum():
            shares, context = probabilities / total, scorer.context
            self._document_shares[context.document] = _DOCUMENT_DECAY * self._get_shares(context) + shares
            self._writer_shares = _WRITER_DECAY * self._writer_shares + shares

    def _get_shares(self, context: Context) -> Floats:
        """Until a word is typed in a document, the words before the cursor count, by their unigram scores."""
        if (shares := self._document_shares.get(context.document)) is not None:
            return shares
        blend = self._writer_shares + _BUNDLE_PRIOR_STRENGTH * self._priors
        shares, lexicon = _PRIOR_STRENGTH * blend / blend.sum(), self._lexicon
        start = max(context.cursor_index - _EXISTING_TOKEN_SAMPLE_SIZE, 0)
        tokens = context.tokens[start : start + _EXISTING_TOKEN_SAMPLE_SIZE]
        ids = [word_id for word_id in map(lexicon.ids.__getitem__, tokens) if word_id >= lexicon.first_word_id]
        weighted = (self._size_factors * shares)[:, None] * lexicon.scores[:, ids]
        return np.asarray(shares + (weighted / (weighted.sum(axis=0) + np.float32(1e-30))).sum(axis=1))
