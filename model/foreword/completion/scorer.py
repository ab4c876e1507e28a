"""The entry point of the completion core: from a context and a prefix to ranked candidates."""

from collections.abc import Mapping
from functools import cached_property

from foreword.completion.candidate import Candidate, create_word_candidates
from foreword.completion.casing import Casing
from foreword.completion.components import Completer
from foreword.completion.context import Context, Prefix
from foreword.completion.corrections import Corrector
from foreword.completion.forgotten import ForgottenWordFilter
from foreword.completion.misspelling_filter import MisspellingFilter
from foreword.completion.mixture import Mixture
from foreword.completion.pipeline import Pipeline
from foreword.completion.ranking.features import FeatureExtractor
from foreword.completion.ranking.own_words import filter_own_words
from foreword.completion.ranking.reranker import Reranker, RerankerOutput
from foreword.completion.ranking.right_context import NextWordRescorer
from foreword.completion.ranking.transformer import TransformerRanker
from foreword.completion.store_mixture import StoreMixture
from foreword.completion.table import CandidateTable, Shortlist
from foreword.deadline import Deadline
from foreword.index.prefix_search import find_prefix_range

# The number of words that are reranked. A word with a lower rank in the mixture rarely reaches the list.
SHORTLIST_LENGTH = 24
# The next part of a name lifts its first part from a much lower rank: Puerto before Rico.
_NAME_SHORTLIST_LENGTH = 72
_MAX_SPARE_WORD_COUNT = 100


class WordScorer:
    """Scores the candidates for one word, at each of its letters.

    Every result depends only on `pipeline`, `context` and the arguments. What all letters share is computed on first
    use, and kept in cached properties.
    """

    def __init__(self, pipeline: Pipeline, context: Context) -> None:
        self.pipeline, self.context = pipeline, context
        stores = StoreMixture(pipeline.models, context, pipeline.store_weights, pipeline.weights.store_gate)
        components = (component for source in pipeline.sources for component in source.build_components(context))
        self.mixture = Mixture(stores, components, pipeline.weights)
        self._next_scorers: dict[str, WordScorer] = {}

    def rank_words(
        self, typed: str, count: int, deadline: Deadline | None, *, only_own_words: bool = False
    ) -> tuple[Shortlist, list[Candidate]]:
        """Return a shortlist with room for `count` suggestions, and each word's probability of being the typed one."""
        shortlist, ranked = self.rank_ngram_words(typed, count)
        if self.transformer:
            shortlist, ranked = self.transformer.mix_candidates(ranked, shortlist, deadline)
        if only_own_words:
            ranked = filter_own_words(ranked, shortlist)
        if ranked and self.context.next_word:
            ranked = self._next_word_rescorer.rescore_candidates(ranked)
        return shortlist, ranked

    def rank_ngram_words(self, typed: str, count: int) -> tuple[Shortlist, list[Candidate]]:
        """Return `rank_words` without the neural model and the word after the cursor."""
        prefix = Prefix.from_typed(typed, self.context, self.pipeline.models.letter_case)
        length = self._get_shortlist_length(prefix, count)
        is_cached = not typed and length == SHORTLIST_LENGTH
        shortlist, output = self.next_word_scores if is_cached else self._score_prefix(prefix, length)
        probabilities = output.probabilities if output else shortlist.shares
        ranked = create_word_candidates(shortlist.words, probabilities.tolist(), shortlist.capital_probabilities)
        return shortlist, ranked

    def complete_texts(self, shortlist: Shortlist) -> list[Candidate]:
        """Return the terms and passages that continue the shortlist's prefix."""
        prefix, probability = shortlist.prefix, shortlist.prefix_probability
        return [candidate for complete in self.completers for candidate in complete(prefix, probability)]

    def predict_separators(self, deadline: Deadline | None) -> Mapping[str, float]:
        """Return the probability of each separator before this word. The n-grams know little of punctuation."""
        from_model = self.transformer and self.transformer.predict_separators(deadline)
        return from_model or self._mixture_separators

    def get_next_scorer(self, text: str) -> WordScorer:
        """Return the scorer for the word after `text`, which is a word at this position and its separator."""
        if text not in self._next_scorers:
            self._next_scorers[text] = WordScorer(self.pipeline, self.context.insert_text(text))
        return self._next_scorers[text]

    @cached_property
    def table(self) -> CandidateTable:
        return CandidateTable(self.context, self.mixture, self.pipeline.models)

    @cached_property
    def next_word_scores(self) -> tuple[Shortlist, RerankerOutput | None]:
        """The scores before the first letter, from which the session learns."""
        return self._score_prefix(Prefix(), SHORTLIST_LENGTH)

    @cached_property
    def features(self) -> FeatureExtractor:
        weights, model = self.pipeline.weights, self.pipeline.models.feed_forward
        return FeatureExtractor(self.context, self.mixture, self.table.row_names, weights, model)

    @cached_property
    def casing(self) -> Casing:
        models = self.pipeline.models
        return Casing(self.context, models.lexicon, self.mixture.components, models.letter_case)

    @cached_property
    def forgotten_word_filter(self) -> ForgottenWordFilter:
        pipeline = self.pipeline
        return ForgottenWordFilter(pipeline.forgotten_words, pipeline.word_filter.requested_words, self.context)

    @cached_property
    def misspelling_filter(self) -> MisspellingFilter:
        return MisspellingFilter(self.pipeline, self.mixture.components, self.casing)

    @cached_property
    def corrector(self) -> Corrector:
        return Corrector(self.pipeline, self.context, self.table)

    @cached_property
    def _reranker(self) -> Reranker | None:
        network = self.pipeline.reranker_network
        return Reranker(network, self.features, self.pipeline.online_weights) if network else None

    @cached_property
    def transformer(self) -> TransformerRanker | None:
        if not (model := (pipeline := self.pipeline).neural_model):
            return None
        return TransformerRanker(
            model, self.context, self.mixture.components, pipeline.models.lexicon, pipeline.has_workspace
        )

    @cached_property
    def _next_word_rescorer(self) -> NextWordRescorer:
        return NextWordRescorer(self.context, self.mixture.stores, self.pipeline.models.lexicon)

    @cached_property
    def completers(self) -> list[Completer]:
        return [completer for source in self.pipeline.sources for completer in source.build_completers(self.context)]

    @cached_property
    def _mixture_separators(self) -> Mapping[str, float]:
        return self.mixture.compute_separator_probabilities()

    def _score_prefix(self, prefix: Prefix, length: int) -> tuple[Shortlist, RerankerOutput | None]:
        shortlist = self.table.select_shortlist(prefix, length)
        return shortlist, self._reranker.score_shortlist(shortlist) if shortlist.words and self._reranker else None

    def _get_shortlist_length(self, prefix: Prefix, count: int) -> int:
        """Return a length that leaves `count` suggestions once the blocked words are removed."""
        context, blocked_words = self.context, self.pipeline.word_filter.blocked_words
        spare_count = min(len(find_prefix_range(blocked_words, prefix.folded)), _MAX_SPARE_WORD_COUNT)
        is_before_name = (
            prefix.typed[:1].isupper()
            and context.next_word
            and context.cased_tokens[context.cursor_index + 1].istitle()
        )
        return max(_NAME_SHORTLIST_LENGTH if is_before_name else SHORTLIST_LENGTH, 2 * count + spare_count)
