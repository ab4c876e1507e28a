"""Terms such as OAuth2, flush_pending and at-least-once, from the document and its workspace, completed whole."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from foreword.completion.candidate import Candidate
from foreword.completion.components import Completer, Source
from foreword.completion.context import Context, Prefix
from foreword.text.terms import complete_prefix, get_term_prefix
from foreword.text.tokens import fold_case
from foreword.workspace.limits import MIN_SINGLE_FILE_PREFIX_LENGTH

if TYPE_CHECKING:
    from foreword.workspace.view import WorkspaceView

_MAX_TERM_COUNT = 5
# Each text's share of the next word's probability, and the number of words added to its length for smoothing.
_DOCUMENT_SHARE, _DOCUMENT_SMOOTHING = 0.1, 200
_WORKSPACE_SHARE, _WORKSPACE_SMOOTHING = 0.2, 2000
# An unseen term is as probable as this many occurrences of a known term with the same prefix.
_UNSEEN_TERM_COUNT = 0.3
# The words that start with "is" or "to" are more probable than this, and those that start with "db" are not.
_COMMON_PREFIX_PROBABILITY = 0.001


class TermSource(Source):
    def __init__(self, view: WorkspaceView | None) -> None:
        self._view = view

    def build_completers(self, context: Context) -> list[Completer]:
        return [partial(self._complete_terms, context)]

    def _complete_terms(self, context: Context, prefix: Prefix, prefix_probability: float) -> list[Candidate]:
        # After a hyphen, the word being typed is only the last part of the term.
        typed = get_term_prefix(context.before, prefix.typed)
        if len(typed) < MIN_SINGLE_FILE_PREFIX_LENGTH:
            return []
        # "is" and "to" are nearly always complete words, and not the start of is_closed or to_send.
        may_be_word = len(typed) == MIN_SINGLE_FILE_PREFIX_LENGTH and prefix_probability > _COMMON_PREFIX_PROBABILITY
        rates: dict[str, float] = {}
        max_unit_rate = 0.0
        for counts, unit_rate in self._find_terms(context, fold_case(typed)):
            max_unit_rate = max(max_unit_rate, unit_rate if counts else 0)
            for term, count in counts.items():
                if may_be_word and term[len(typed) :].startswith("_"):
                    continue
                # The capital of Long-term may come from the start of a sentence, or from a title.
                is_plain_compound = typed.islower() and "-" in term and (term.istitle() or term[1:].islower())
                if text := complete_prefix(fold_case(term) if is_plain_compound else term, typed, prefix.typed):
                    rates[text] = rates.get(text, 0) + count * unit_rate
        if not rates:
            return []
        word_rate = prefix_probability * (max_unit_rate if typed != prefix.typed else 1)
        total = sum(rates.values()) + _UNSEEN_TERM_COUNT * max_unit_rate + word_rate
        return [Candidate(text, rate / total) for text, rate in rates.items()]

    def _find_terms(self, context: Context, prefix: str) -> Iterator[tuple[dict[str, float], float]]:
        """For each text, yield the counts of its terms with `prefix`, and the probability that one occurrence adds."""
        document = context.document
        yield (
            document.find_terms(prefix, _MAX_TERM_COUNT),
            _DOCUMENT_SHARE / (document.counts.total + _DOCUMENT_SMOOTHING),
        )
        if view := self._view:
            counts = view.terms.find_most_frequent(prefix, _MAX_TERM_COUNT)
            yield counts, _WORKSPACE_SHARE / (view.total + _WORKSPACE_SMOOTHING)
