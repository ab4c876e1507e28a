"""The mutable state that all drafts of a predictor share, and the snapshots of it that requests read."""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from foreword import blas
from foreword.completion.context import Context
from foreword.completion.pipeline import Pipeline
from foreword.completion.ranking.reranker import RerankerNetwork
from foreword.completion.ranking.transformer import iterate_vocabulary
from foreword.completion.scorer import WordScorer
from foreword.completion.sources.document import DocumentSource
from foreword.completion.sources.passages import PassageSource
from foreword.completion.sources.terms import TermSource
from foreword.completion.sources.workspace import WorkspaceSource
from foreword.completion.weights import RankingWeights
from foreword.config import Config
from foreword.deadline import Deadline
from foreword.errors import ForewordError
from foreword.languages.memory import release_freed_memory
from foreword.languages.recent import RecentLanguages, get_languages_path
from foreword.learning.learner import Learner
from foreword.neural.supervisor import NeuralStatus, NeuralSupervisor
from foreword.session.adaptation import OnlineWeights
from foreword.session.errors import ErrorReporter
from foreword.session.language import OpenLanguage
from foreword.session.loaders import PersonalStoreLoader, WordListLoader
from foreword.session.router import LanguageRouter, LanguageSelection
from foreword.store.forgotten_words import ForgottenWords
from foreword.workspace.workspace import Workspace

if TYPE_CHECKING:
    from foreword.workspace.view import WorkspaceView

# A smaller workspace hardly changes how often there is ghost text.
_MIN_WORKSPACE_WORD_COUNT = 5000


class SessionCallbacks(NamedTuple):
    on_problem: Callable[[str], None] | None
    on_neural_status: Callable[[NeuralStatus], None]
    on_workspace_status: Callable[[dict[Path, str]], None]
    is_superseded: Callable[[], bool]


class _ScorerInputs(NamedTuple):
    context: Context
    selection: LanguageSelection
    view: WorkspaceView | None


class _CurrentWord(NamedTuple):
    inputs: _ScorerInputs
    scorer: WordScorer


class SessionState:
    def __init__(self, config: Config, weights: RankingWeights, callbacks: SessionCallbacks) -> None:
        self.config, self._weights, self._callbacks = config, weights, callbacks
        self._reranker_network = RerankerNetwork(weights.reranker) if weights.reranker else None
        self.errors = ErrorReporter(callbacks.on_problem)
        self.learner = Learner(config.personal_store, self.errors.report_once)
        self.neural = NeuralSupervisor(self._on_neural_status)
        self.workspace = Workspace(self.errors.report_once, callbacks.on_workspace_status)
        self._recent_languages = RecentLanguages()
        self._personal: PersonalStoreLoader | None = None
        self._current: _CurrentWord | None = None
        self._last_word_start: Context | None = None  # of the last request that had no typed letters
        self.router = self._create_router()
        self.apply_config(config)

    def apply_config(self, config: Config, *, reopen_models: bool = False) -> None:
        previous, self.config, self._current = self.config, config, None
        if reopen_models or config.models != previous.models:
            self.errors.clear_history()
            self.router.close()
            self.router = self._create_router()
        self.learner.enabled, self.learner.exclude = config.learn, config.exclude
        self._configure_personal_store()
        self._word_lists = WordListLoader(config.words, config.word_lists, self.errors.report_once)
        self.workspace.configure(config.workspace_folders, config.exclude)
        self._recent_languages.set_path(get_languages_path(config.personal_store) if config.learn else None)
        models = self.router.primary.models
        self.neural.apply_setting(
            models.bundle.can_be_english and config.neural, partial(iterate_vocabulary, models.lexicon)
        )
        if self._raises_neural_errors and self.neural.status.state == "failed":
            raise ForewordError(self.neural.status.reason)

    def prepare_scorer(self, context: Context, typed: str) -> WordScorer:
        """Load changed files and select the language. Return the same scorer until that or `context` changes."""
        if not typed:
            self._last_word_start = context
        view = self.workspace.activate_document(context.path)
        if (self._personal is not None and self._personal.reload_if_changed()) | self._word_lists.reload_if_changed():
            self._current = None
        inputs = _ScorerInputs(context, self.router.select_language(context), view)
        if not self._current or self._current.inputs != inputs:
            self.unload_idle_languages(in_use=inputs.selection.language)
            self._current = _CurrentWord(inputs, WordScorer(self._build_pipeline(*inputs), context))
        return self._current.scorer

    def unload_idle_languages(self, in_use: OpenLanguage | None = None) -> None:
        if self.router.close_idle_languages(in_use):
            self._current = None
            release_freed_memory()

    @blas.limit_to_one_thread()
    def learn_word(self, context: Context, word: str) -> None:
        """Adapt to the folded `word`, which the writer has typed at `context`."""
        if not self._current or self._current.scorer.context is not context:
            self.prepare_scorer(context, word)
        assert self._current
        selection, scorer = self._current.inputs.selection, self._current.scorer
        online_weights = self._get_online_weights(selection)
        online_weights.update_store_weights(scorer, word)
        # For any other word, the gradient would cost an extra forward pass.
        if context is self._last_word_start:
            online_weights.update_reranker_weights(scorer, word)
        if selection.detected_code:
            self._recent_languages.record_word(selection.detected_code)

    def create_deadline(self) -> Deadline | None:
        """Return the deadline of a request that starts now. Without one, a failure of the neural model is raised."""
        if self.config.interactive:
            return Deadline(time.monotonic(), self._callbacks.is_superseded)
        return None if self._raises_neural_errors else Deadline(math.inf, lambda: False)

    def close(self) -> None:
        self.neural.close()
        self.learner.close()
        self.workspace.close()
        if self._personal:
            self._personal.close()
        self.router.close()

    def _build_pipeline(self, context: Context, selection: LanguageSelection, view: WorkspaceView | None) -> Pipeline:
        language, personal, online_weights = selection.language, self._personal, self._get_online_weights(selection)
        # The skip-grams and the neural model know only the primary language.
        is_primary = selection.models_fit_text and language is self.router.primary
        sources = [
            language.skip_gram_source if is_primary else None,
            personal.source if personal else None,
            WorkspaceSource(view) if view else None,
            DocumentSource(),
            TermSource(view),
            PassageSource(view),
            self._word_lists.source,
        ]
        return Pipeline(
            config=self.config,
            models=language.models,
            models_fit_text=selection.models_fit_text,
            has_workspace=view is not None and view.total >= _MIN_WORKSPACE_WORD_COUNT,
            sources=list(filter(None, sources)),
            weights=self._weights,
            store_weights=online_weights.compute_store_weights(context),
            # The reranker is fitted on n-grams, and misjudges a mixture whose main store has only unigrams.
            reranker_network=None if language.models.bundle.cached_store else self._reranker_network,
            online_weights=online_weights.reranker_weights,
            neural_model=self.neural.model if is_primary else None,
            word_filter=language.get_word_filter(self.config),
            forgotten_words=personal.forgotten_words if personal else ForgottenWords(),
        )

    def _get_online_weights(self, selection: LanguageSelection) -> OnlineWeights:
        width = len(self._reranker_network.first_bias) if self._reranker_network else 0
        return selection.language.get_online_weights(selection.models_fit_text, width)

    def _create_router(self) -> LanguageRouter:
        return LanguageRouter(self.config.models, self._recent_languages, not self.config.interactive, self.errors)

    def _configure_personal_store(self) -> None:
        config = self.config
        # A forgotten word must not come from the workspace, even while learning is off.
        is_needed = config.learn or config.workspace_folders
        if self._personal and not (is_needed and self._personal.offers_words == config.learn):
            self._personal.close()
            self._personal = None
        if is_needed and not self._personal:
            self._personal = PersonalStoreLoader(self.learner.store, self.errors.report_once, offers_words=config.learn)

    @property
    def _raises_neural_errors(self) -> bool:
        return not (self.config.interactive or self.errors.callback)

    def _on_neural_status(self, status: NeuralStatus) -> None:
        self._callbacks.on_neural_status(status)
        if status.state == "failed" and not self._raises_neural_errors:
            self.errors.report_once(ForewordError(f"{status.reason} Suggestions go on without it."))
