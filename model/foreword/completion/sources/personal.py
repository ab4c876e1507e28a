"""One version of the personal store as a source."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from foreword.completion.components import Completer, Component, CountsComponent, Source, SparseComponent
from foreword.completion.context import Context, Prefix
from foreword.completion.passage_completer import PassageCompleter
from foreword.completion.spelling.accents import list_with_initial
from foreword.index.sorted_counts import SortedCounts
from foreword.learning.passages import LearnedPassage
from foreword.store.personal import MAX_CONTEXT_LENGTH
from foreword.text.passages import find_passage_matches, get_anchor
from foreword.text.tokens import fold_case

_MAX_SUCCESSOR_COUNT = 40
_CONTEXT_CACHE_SIZE = 512
# By context length, the largest totals that the ranking was fitted on. It must not be extrapolated.
_MAX_FITTED_TOTALS = (10_000, 400, 100)

type CountRows = list[tuple[str, float]]


class PersonalSource(Source):
    def __init__(
        self,
        counts: SortedCounts,
        forms: Mapping[str, str],
        passages: list[LearnedPassage],
        read_successors: Callable[[str, int], CountRows],
    ) -> None:
        """`read_successors` takes a context and a maximum row count."""
        self._counts, self._forms, self._read_successors = counts, forms, read_successors
        self._passages, self._passage_text = passages, "".join(f"\n{passage.text}" for passage in passages)
        self._get_successors = lru_cache(_CONTEXT_CACHE_SIZE)(self._build_successor_component)

    def build_components(self, context: Context) -> Iterator[Component]:
        if not (counts := self._counts).words:
            return
        yield CountsComponent("personal_0", counts, _compute_features(counts.total, len(counts.words), 0), self._forms)
        for length in range(1, min(MAX_CONTEXT_LENGTH, len(context.history)) + 1):
            if not (component := self._get_successors(context.history[:length])):
                return
            yield component

    def build_completers(self, context: Context) -> list[Completer]:
        if not self._passages or not (anchor := get_anchor(context.before)) or anchor not in self._passage_text:
            return []
        matches = [
            match
            for passage in self._passages
            if anchor.lstrip() in passage.text
            for match in find_passage_matches(passage.text, context.before, passage.document_count)
        ]
        return [PassageCompleter(context, matches)] if matches else []

    def list_words(self, context: Context, prefix: Prefix) -> list[str]:
        return list_with_initial(self._counts.words, prefix.folded[0])

    def _build_successor_component(self, history: tuple[str, ...]) -> Component | None:
        counts, forms = split_count_rows(self._read_successors(" ".join(reversed(history)), _MAX_SUCCESSOR_COUNT))
        if not counts:
            return None
        features = _compute_features(sum(counts.values()), len(counts), len(history))
        return SparseComponent(f"personal_{len(history)}", counts, len(history), forms, features)


def split_count_rows(rows: CountRows) -> tuple[dict[str, float], dict[str, str]]:
    """Return the count of each folded word, and the written form of those that have capitals."""
    counts = {fold_case(form): count for form, count in rows}
    return counts, {fold_case(form): form for form, _ in rows if not form.islower()}


def _compute_features(total: float, word_count: int, context_length: int) -> tuple[float, float]:
    limit = _MAX_FITTED_TOTALS[context_length]
    return math.log1p(min(total, limit)), math.log1p(min(word_count, limit / 5))
