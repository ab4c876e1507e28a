"""The other files of the document's workspace directory as a source."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import compress
from typing import TYPE_CHECKING

from foreword.completion.components import Component, Source, SparseComponent, UnigramComponent
from foreword.completion.context import Context, Prefix
from foreword.index.array_types import Floats
from foreword.index.prefix_search import find_prefix_range, select_top_indexes
from foreword.text.tokens import END
from foreword.workspace.limits import MIN_SINGLE_FILE_PREFIX_LENGTH

if TYPE_CHECKING:
    from foreword.workspace.view import SuccessorCounts, WorkspaceView

# By context length, the largest totals that the ranking was fitted on. It must not be extrapolated.
_MAX_FITTED_TOTALS = (100_000, 5_000, 500, 100)


class WorkspaceSource(Source):
    def __init__(self, view: WorkspaceView) -> None:
        self._view = view

    def build_components(self, context: Context) -> Iterator[Component]:
        if not (view := self._view).total:
            return
        yield _WordCounts(view)
        # Unlike a store's context, this one extends into the previous sentence: headings often have the same successor.
        history = tuple(context.get_preceding_tokens(len(_MAX_FITTED_TOTALS) - 1)) or (END,)
        file_weights = view.similarity.compute_weights(context.tokens, context.cursor_index)
        for length in range(1, len(history) + 1):
            if not (counts := view.get_successors(history[:length])):
                return
            yield _Successors(counts, counts.compute_weighted_counts(file_weights), length)

    def list_words(self, context: Context, prefix: Prefix) -> Iterator[str]:
        """A word that only one file has is listed only if its first letters are typed exactly."""
        view, words = self._view, self._view.words.keys
        for length, counts in ((1, view.multi_file_counts), (MIN_SINGLE_FILE_PREFIX_LENGTH, view.all_counts)):
            span = find_prefix_range(words, prefix.folded[:length])
            yield from compress(words[span.start : span.stop], counts[span.start : span.stop].tolist())


class _WordCounts(UnigramComponent):
    names = ("workspace_0",)

    def __init__(self, view: WorkspaceView) -> None:
        self._view = view
        self.total, self.features = view.total, _compute_features(view.total, view.distinct_count, 0)

    def find_top_words(self, prefix: Prefix, count: int) -> tuple[Mapping[str, float], float]:
        words = self._view.words.keys
        span = find_prefix_range(words, prefix.folded)
        counts = self._get_counts(prefix)[span.start : span.stop]
        top_indexes = select_top_indexes(counts, count).tolist()
        return {words[span[index]]: weight for index in top_indexes if (weight := counts.item(index))}, float(
            counts.sum()
        )

    def get_weights(self, words: list[str], prefix: Prefix) -> list[float]:
        get_count = self._get_counts(prefix).item
        return [0 if index is None else get_count(index) for index in map(self._view.get_word_index, words)]

    def get_form(self, word: str) -> str | None:
        return self._view.get_preferred_form(word)

    def _get_counts(self, prefix: Prefix) -> Floats:
        return self._view.all_counts if prefix.reveals_withheld_words else self._view.multi_file_counts


class _Successors(SparseComponent):
    """Successors that only one file has are withheld. They stay in the total, so that the others are not promoted."""

    def __init__(self, counts: SuccessorCounts, similar_file_counts: dict[str, float], context_length: int) -> None:
        features = _compute_features(counts.total, counts.distinct_count, context_length)
        super().__init__(f"workspace_{context_length}", counts.all_counts, context_length, features=features)
        self.names, self.total = (*self.names, f"similar_files_{context_length}"), counts.total
        self._multi_file_counts, self._similar_file_counts = counts.multi_file_counts, similar_file_counts

    @property
    def withheld_words(self) -> Collection[str]:
        return self.weights.keys() - self._multi_file_counts.keys()

    def get_rows(self) -> Iterable[Iterable[float]]:
        return self.weights.values(), self._similar_file_counts.values()


def _compute_features(total: int, distinct_count: int, context_length: int) -> tuple[float, float]:
    # Both are scaled alike, so that their ratio still measures the variety of the successors.
    scale = min(_MAX_FITTED_TOTALS[context_length] / total, 1)
    return math.log(total * scale), math.log(max(distinct_count * scale, 1))
