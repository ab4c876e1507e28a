"""An open language: its models, and the state that belongs to them."""

import time

from foreword.completion.filters import WordFilter
from foreword.completion.models import LanguageModels
from foreword.completion.sources.skip_grams import SkipGramSource
from foreword.config import Config
from foreword.session.adaptation import OnlineWeights


class OpenLanguage:
    def __init__(self, models: LanguageModels) -> None:
        self.models = models
        self.skip_gram_source = SkipGramSource(models.skip_grams) if models.skip_grams else None
        self.last_use_time = time.monotonic()
        self._online_weights: dict[bool, OnlineWeights] = {}
        self._word_filter: tuple[Config, WordFilter] | None = None

    def get_online_weights(self, models_fit_text: bool, reranker_width: int) -> OnlineWeights:
        """Text in another language has weights of its own, so that it does not distort those of this one."""
        if models_fit_text not in self._online_weights:
            self._online_weights[models_fit_text] = OnlineWeights(self.models, reranker_width)
        return self._online_weights[models_fit_text]

    def get_word_filter(self, config: Config) -> WordFilter:
        if not self._word_filter or self._word_filter[0] is not config:
            self._word_filter = config, WordFilter(self.models, config)
        return self._word_filter[1]
