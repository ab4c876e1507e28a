"""Skip-grams as a source: the words that follow the second-to-last token, whatever the last one is."""

from collections.abc import Iterable
from functools import lru_cache

from foreword.completion.components import Component, Source, SparseComponent
from foreword.completion.context import Context
from foreword.store.reader import Store
from foreword.text.tokens import END, START

_CONTEXT_CACHE_SIZE = 512


class SkipGramSource(Source):
    def __init__(self, store: Store) -> None:
        """`store` is a bigram store whose context is the second-to-last token."""
        self._store = store
        self._get_components = lru_cache(_CONTEXT_CACHE_SIZE)(self._read_components)

    def build_components(self, context: Context) -> Iterable[Component]:
        return self._get_components(context.history[1]) if len(context.history) > 1 else ()

    def _read_components(self, token: str) -> list[Component]:
        vocabulary = self._store.vocabulary
        token_id = vocabulary.find_id(START if token == END else token)
        if token_id is None or not (followers := self._store.read_followers((token_id,))):
            return []
        words = map(vocabulary.words.__getitem__, followers.ids.tolist())
        return [SparseComponent("skip_grams", dict(zip(words, followers.scores.tolist(), strict=True)), 2)]
