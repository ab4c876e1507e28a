"""Everything that a request reads, apart from its document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from foreword.completion.components import Source
from foreword.completion.filters import WordFilter
from foreword.completion.models import LanguageModels
from foreword.completion.ranking.reranker import RerankerNetwork
from foreword.completion.weights import RankingWeights
from foreword.config import Config
from foreword.index.array_types import Floats
from foreword.store.forgotten_words import ForgottenWords

if TYPE_CHECKING:
    from foreword.neural.client import NeuralModel


@dataclass(frozen=True, eq=False)
class Pipeline:
    """A snapshot of the session, which builds a new one for each word and whenever a source changes."""

    config: Config
    models: LanguageModels
    models_fit_text: bool  # False in a language that has no store
    has_workspace: bool  # whether other files give enough text to matter
    sources: Sequence[Source]  # from the most general to the most specific
    weights: RankingWeights
    store_weights: Floats  # for this document
    reranker_network: RerankerNetwork | None
    online_weights: Floats  # of the reranker
    neural_model: NeuralModel | None
    word_filter: WordFilter
    forgotten_words: ForgottenWords

    def get_listed_form(self, text: str) -> str | None:
        """Return the folded `text` as the writer's word lists have it, or None."""
        return next(filter(None, (source.get_listed_form(text) for source in self.sources)), None)
