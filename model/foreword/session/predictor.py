"""The library's entry point: a predictor holds the models, and opens drafts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from foreword.completion.models import LanguageModels
from foreword.completion.suggestion import Suggestion
from foreword.completion.weights import RankingWeights, load_bundled_weights
from foreword.config import Config
from foreword.errors import ForewordError
from foreword.languages.bundle import DEFAULT_MODELS, ModelName
from foreword.neural.supervisor import NeuralStatus
from foreword.session.draft import Draft
from foreword.session.state import SessionCallbacks, SessionState
from foreword.text.markup import Markup, Syntax, resolve_markup
from foreword.text.positions import PositionEncoding

if TYPE_CHECKING:
    from foreword.learning.file_import import ImportResult

_BLOCKS_PER_READ = 1000


class Predictor:
    """Suggests words from `models`, the text itself and, with `learn`, the personal store. Use it from one thread.

    `options` are the fields of `Config`. A model that cannot be opened, or a neural model that fails, raises
    ForewordError. With `on_problem`, each such error is passed to it once instead, and the predictor continues with the
    models that work, or else with the bundled one.

    Each request waits for the neural model, and for a language's store to be built. With `interactive`, it continues
    without a neural model that fails, takes over 100 ms, or is still running when `is_superseded()` returns True.
    """

    def __init__(
        self,
        models: Sequence[ModelName] = DEFAULT_MODELS,
        *,
        on_problem: Callable[[str], None] | None = None,
        on_neural_status: Callable[[NeuralStatus], None] = lambda _: None,
        on_workspace_status: Callable[[dict[Path, str]], None] = lambda _: None,
        is_superseded: Callable[[], bool] = lambda: False,
        weights: RankingWeights | None = None,
        **options: Any,
    ) -> None:
        callbacks = SessionCallbacks(on_problem, on_neural_status, on_workspace_status, is_superseded)
        self._state = SessionState(Config(models, **options), weights or load_bundled_weights(), callbacks)
        self.learner, self.neural, self.workspace = self._state.learner, self._state.neural, self._state.workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def config(self) -> Config:
        return self._state.config

    @property
    def primary_models(self) -> LanguageModels:
        """The models that are always open: English if `models` includes it, or else the first."""
        return self._state.router.primary.models

    def suggest(self, text: str, count: int = 5, syntax: str | Markup = Syntax.PLAIN) -> list[Suggestion]:
        """Return words for the end of `text`, best first. For text that changes key by key, a draft is much faster."""
        draft = self._open_indexed_draft(text, syntax)
        return draft.suggest(draft.end, count)

    def ghost(self, text: str, syntax: str | Markup = Syntax.PLAIN) -> Suggestion | None:
        """Return the ghost text for the end of `text`, or None if no text is probable enough."""
        draft = self._open_indexed_draft(text, syntax)
        return draft.ghost(draft.end)

    def open(
        self,
        text: str = "",
        syntax: str | Markup = Syntax.PLAIN,
        encoding: PositionEncoding = PositionEncoding.UTF32,
        path: str | Path | None = None,
    ) -> Draft:
        """Return a draft. It uses the workspace directory that contains `path` or, without a `path`, the only one."""
        return Draft(self._state, text, resolve_markup(syntax), encoding, path)

    def learn(self, *paths: str | Path) -> ImportResult:
        """Add prose files, or directories of them, to the personal store. Return what was learned and left out."""
        # Deferred: the file readers would add about a fifth to the server's import time.
        from foreword.learning.discovery import find_importable_files
        from foreword.learning.file_import import import_files

        if not self.config.learn:
            raise ForewordError("Learning is off. Turn on the setting `learn` first.")
        files, skipped = find_importable_files(map(Path, paths), self.config.exclude)
        result = import_files(self.learner.store, files, self.config.exclude)
        result.left_out |= skipped
        return result

    def configure(self, config: Config, *, reopen_models: bool = False) -> None:
        """Change the options, for open drafts too."""
        self._state.apply_config(config, reopen_models=reopen_models)

    def unload_idle_languages(self) -> None:
        """Free the languages that have not been used for some minutes. The first request for each word does it too."""
        self._state.unload_idle_languages()

    def close(self) -> None:
        """Finish learning, and close the files."""
        self._state.close()

    def _open_indexed_draft(self, text: str, syntax: str | Markup) -> Draft:
        draft = self.open(text, syntax)
        while draft.read_on(_BLOCKS_PER_READ):
            pass
        return draft
