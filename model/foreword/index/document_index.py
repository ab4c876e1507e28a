"""Incremental counts of a document's words, their capitalized forms, and its terms."""

from collections.abc import Collection, Iterable
from sys import intern
from typing import NamedTuple

from foreword.index.sorted_counts import SortedCounts
from foreword.text.capitalization import Occurrence, extract_case_evidence, select_capitalized_form
from foreword.text.document import NO_IDENTIFIERS, BlockProse
from foreword.text.sequences import get_common_prefix_length
from foreword.text.tokens import END, fold_case

# The stores' probability of capitals has the weight of this many occurrences in the document.
_CASE_PRIOR_STRENGTH = 0.7
# The prior for a word that is in no store, and that the document capitalizes.
_PROPER_NOUN_PRIOR = 0.7
# Each identifier in a diff counts as one occurrence of a term, scaled down if their total would exceed this.
_MAX_TOTAL_DIFF_WEIGHT = 100
# An identifier that is an ordinary word has less weight, since it may be a keyword.
_PLAIN_DIFF_WEIGHT = 0.1
# The count of an identifier in a source file, however often it occurs. Powers of two are subtracted without rounding.
_IDENTIFIER_WEIGHT, _PLAIN_IDENTIFIER_WEIGHT = 1 / 2, 1 / 32


class BlockTokens(NamedTuple):
    written: list[str]
    folded: list[str]
    terms: list[str]
    names: frozenset[str] = NO_IDENTIFIERS  # the identifiers in the code around comments


_NO_TOKENS = BlockTokens([], [], [])


class DocumentIndex:
    def __init__(self) -> None:
        self.counts = SortedCounts()
        self._terms = SortedCounts()
        self._identifier_block_counts: dict[str, int] = {}
        # By folded word, the occurrences that are evidence of its case, and those of them that have capitals.
        self.case_evidence_counts: dict[str, int] = {}
        self._capitalized_counts: dict[str, int] = {}
        # By folded word, all occurrences that have capitals.
        self._form_counts: dict[str, dict[Occurrence, int]] = {}

    def recount(self, old: BlockTokens | None, prose: BlockProse) -> BlockTokens:
        """Replace a block's `old` tokens with those of `prose`. Only the sentences that differ are counted again."""
        old, (written, terms, identifiers) = old or _NO_TOKENS, prose
        start, suffix_length = _measure_unchanged_sentences(old.written, written)
        old_stop, stop = len(old.written) - suffix_length, len(written) - suffix_length
        removed, added = extract_case_evidence(old.written[start:old_stop]), extract_case_evidence(written[start:stop])
        unchanged_count = get_common_prefix_length(removed, added)
        self._count_words(added[unchanged_count:], 1)
        self._count_words(removed[unchanged_count:], -1)
        if terms != old.terms:
            unchanged_count = get_common_prefix_length(old.terms, terms)
            self._count_terms(terms[unchanged_count:], 1)
            self._count_terms(old.terms[unchanged_count:], -1)
        if identifiers is not old.names:
            self._count_identifiers(identifiers - old.names, 1)
            self._count_identifiers(old.names - identifiers, -1)
        # `fold_case` always returns a new string. Without interning, those would be half of a large document's memory.
        folded = [*old.folded[:start], *map(intern, map(fold_case, written[start:stop])), *old.folded[old_stop:]]
        return BlockTokens(written, folded, terms, identifiers)

    def add_identifiers(self, identifiers: Collection[str]) -> None:
        """Add terms that are not in the prose, such as those of a commit's diff. Call it before the first `recount`."""
        weight = min(1, _MAX_TOTAL_DIFF_WEIGHT / max(len(identifiers), 1))
        self._terms = SortedCounts(
            {_make_term_key(name): weight * (_PLAIN_DIFF_WEIGHT if _is_plain_word(name) else 1) for name in identifiers}
        )

    def find_terms(self, prefix: str, max_count: int) -> dict[str, float]:
        """Return about `max_count` of the most frequent terms with the folded `prefix`, as written, with counts."""
        return {
            key.partition(" ")[2]: count for key, count in self._terms.find_most_frequent(prefix, max_count)[0].items()
        }

    def estimate_capital_probabilities(self, words: Iterable[str], priors: Iterable[float | None]) -> list[float]:
        """Return the probability that each of `words` has capitals. The prior of a word in no store is None."""
        get_capitalized_count, get_evidence_count = self._capitalized_counts.get, self.case_evidence_counts.get
        return [
            (
                get_capitalized_count(word, 0)
                + _CASE_PRIOR_STRENGTH * (self._get_prior(word) if prior is None else prior)
            )
            / (get_evidence_count(word, 0) + _CASE_PRIOR_STRENGTH)
            for word, prior in zip(words, priors, strict=True)
        ]

    def get_capitalized_form(self, word: str) -> str | None:
        """Return the document's most frequent form of `word` with capitals that are not positional, or None."""
        form_counts = self._form_counts.get(word)
        return select_capitalized_form(form_counts) if form_counts else None

    def _get_prior(self, word: str) -> float:
        """Return the probability of capitals for a word that is in no store."""
        return _PROPER_NOUN_PRIOR if word in self._form_counts else 0.0 if word in self.counts.by_word else 0.5

    def _count_words(self, occurrences: list[Occurrence], delta: int) -> None:
        for occurrence in occurrences:
            is_evidence, token = occurrence
            word = intern(fold_case(token))
            self.counts.add(word, delta)
            if is_evidence:
                _add_count(self.case_evidence_counts, word, delta)
            if word != token:
                if is_evidence:
                    _add_count(self._capitalized_counts, word, delta)
                _add_count(form_counts := self._form_counts.setdefault(word, {}), occurrence, delta)
                if not form_counts:
                    del self._form_counts[word]

    def _count_terms(self, terms: Iterable[str], delta: int) -> None:
        for term in terms:
            self._terms.add(_make_term_key(term), delta)

    def _count_identifiers(self, identifiers: Iterable[str], delta: int) -> None:
        for identifier in identifiers:
            was_present = identifier in self._identifier_block_counts
            _add_count(self._identifier_block_counts, identifier, delta)
            if was_present != (identifier in self._identifier_block_counts):
                weight = _PLAIN_IDENTIFIER_WEIGHT if _is_plain_word(identifier) else _IDENTIFIER_WEIGHT
                self._terms.add(_make_term_key(identifier), delta * weight)


def _measure_unchanged_sentences(old: list[str], new: list[str]) -> tuple[int, int]:
    """Return the lengths of the common prefix and suffix of two token lists, shortened to sentence boundaries."""
    prefix_length = get_common_prefix_length(old, new)
    suffix_length = get_common_prefix_length(old[prefix_length:][::-1], new[prefix_length:][::-1])
    while prefix_length and new[prefix_length - 1] != END:
        prefix_length -= 1
    while suffix_length and new[-suffix_length] != END:
        suffix_length -= 1
    return prefix_length, suffix_length


def _is_plain_word(identifier: str) -> bool:
    return identifier.isalpha() and (identifier.islower() or identifier.istitle())


def _make_term_key(term: str) -> str:
    """Return a key that sorts by the folded `term`, and also contains it as written."""
    return f"{fold_case(term)} {term}"


def _add_count[Key](counts: dict[Key, int], key: Key, delta: int) -> None:
    """Add `delta` to the count of `key`, and delete the key if its count becomes 0."""
    if count := counts.get(key, 0) + delta:
        counts[key] = count
    else:
        del counts[key]
