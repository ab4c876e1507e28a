"""What a source provides: components of the mixture, and completers for text that is not one word."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import repeat

from foreword.completion.candidate import Candidate
from foreword.completion.context import Context, Prefix
from foreword.index.sorted_counts import SortedCounts

# The text between two words of one phrase.
SEPARATORS = (" ", ", ")

# Takes a prefix and the total probability of the words that have it. Returns terms or passages, in their own case.
type Completer = Callable[[Prefix, float], Iterable[Candidate]]


class Component:
    """An unnormalized distribution over folded words at one position."""

    # The names of its rows in the candidate table, by which its weights are fitted. The first row is the distribution;
    # only the reranker reads the others.
    names: tuple[str, ...]
    # The sum of the distribution.
    total: float
    # The inputs of its gate, which measure how much evidence it has.
    features: tuple[float, float]
    # The number of preceding tokens that it depends on.
    context_length = 0

    def get_form(self, word: str) -> str | None:
        """Return the case in which `word` is written at this position, or None if that is unknown."""
        return None

    def update_separator_probabilities(self, probabilities: Mapping[str, float]) -> Mapping[str, float]:
        """Return the probability of each of SEPARATORS, given the estimate of the more general components."""
        return probabilities


class SparseComponent(Component):
    """A distribution over at most a few hundred words, all of which go into the candidate table."""

    def __init__(
        self,
        name: str,
        weights: Mapping[str, float],
        context_length: int,
        forms: Mapping[str, str] | None = None,
        features: tuple[float, float] | None = None,
    ) -> None:
        """The default `features` are the logarithms of the total and of the number of words."""
        self.names, self.context_length = (name,), context_length
        self.weights, self._forms = weights, forms or {}
        self.total = sum(weights.values())
        self.features = features or (math.log(self.total), math.log(len(weights)))

    @property
    def withheld_words(self) -> Collection[str]:
        """The words whose weights count as zero until `Prefix.reveals_withheld_words`."""
        return ()

    def get_rows(self) -> Iterable[Iterable[float]]:
        """Return a row for each of `names`, in the order of the keys of `weights`."""
        return [self.weights.values()]

    def get_form(self, word: str) -> str | None:
        return self._forms.get(word)


class UnigramComponent(Component, ABC):
    """A distribution over any number of words, which is searched for each prefix."""

    @abstractmethod
    def find_top_words(self, prefix: Prefix, count: int) -> tuple[Mapping[str, float], float]:
        """Return about `count` of the heaviest words with `prefix`, and the total weight of all words with it."""

    @abstractmethod
    def get_weights(self, words: list[str], prefix: Prefix) -> list[float]:
        """Return the weight of each of `words`."""


class CountsComponent(UnigramComponent):
    def __init__(
        self, name: str, counts: SortedCounts, features: tuple[float, float], forms: Mapping[str, str] | None = None
    ) -> None:
        self.names, self.total, self.features = (name,), counts.total, features
        self._counts, self._forms = counts, forms or {}

    def find_top_words(self, prefix: Prefix, count: int) -> tuple[Mapping[str, float], float]:
        return self._counts.find_most_frequent(prefix.folded, count)

    def get_weights(self, words: list[str], prefix: Prefix) -> list[float]:
        return list(map(self._counts.by_word.get, words, repeat(0.0)))

    def get_form(self, word: str) -> str | None:
        return self._forms.get(word)


class Source:
    """A read-only view of some text. The `build_` methods are called once a word."""

    def build_components(self, context: Context) -> Iterable[Component]:
        """Return components from the most general to the most specific."""
        return ()

    def build_completers(self, context: Context) -> Iterable[Completer]:
        return ()

    def list_words(self, context: Context, prefix: Prefix) -> Iterable[str]:
        """Return the folded words that a misspelled `prefix` may be corrected to: those with its first letter."""
        return ()

    def get_listed_form(self, text: str) -> str | None:
        """Return the folded `text` as it is written, if the writer has declared it to be spelled correctly."""
        return None
