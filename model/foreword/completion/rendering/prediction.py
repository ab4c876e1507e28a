"""The ranked candidates of one keystroke, filtered and given their case."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from foreword.completion.candidate import Candidate, create_word_candidates
from foreword.completion.rendering.possessives import (
    MIN_NAME_LENGTH,
    POSSESSIVE_PROBABILITY,
    add_names_of_suffixed_forms,
)
from foreword.completion.scorer import WordScorer
from foreword.completion.suggestion import Suggestion
from foreword.deadline import Deadline
from foreword.text.tokens import fold_case, normalize_text

# The probability that a contraction is typed without its apostrophe, which is followed by one or two letters.
_OMITTED_APOSTROPHE_PROBABILITY = 0.02
_CONTRACTION_SUFFIX_LENGTHS = (1, 2)


class Prediction:
    def __init__(
        self, scorer: WordScorer, typed: str, deadline: Deadline | None, count: int = 1, *, only_own_words: bool = False
    ) -> None:
        shortlist, ranked = scorer.rank_words(typed, count, deadline, only_own_words=only_own_words)
        self.scorer, self.prefix, self.prefix_probability = scorer, shortlist.prefix, shortlist.prefix_probability
        self.neural_prefix_probability = shortlist.neural_prefix_probability
        self._models, self._word_filter = scorer.pipeline.models, scorer.pipeline.word_filter
        self._next_word = scorer.context.next_word
        # If the next word rules out ranked words, it rules out dictionary words and corrections too.
        self.is_constrained = bool(self._next_word) and not all(candidate.probability for candidate in ranked)
        ranked = self._add_contractions(ranked)
        ranked = add_names_of_suffixed_forms(ranked, self.prefix.folded, self._models.lexicon, self.render_candidate)
        ranked = (ranked or self._create_possessive()) + scorer.complete_texts(shortlist)
        self.set_candidates(ranked)

    def set_candidates(self, candidates: Iterable[Candidate]) -> None:
        self.candidates = sorted(candidates, key=attrgetter("probability"), reverse=True)

    def iterate_suggestions(self, *, scores_case: bool = False) -> Iterator[Suggestion]:
        """Yield the best first. One may equal the typed text. With `scores_case`, a wrong case counts as wrong."""
        seen, prefix, casing = {""}, self.prefix, self.scorer.casing
        for ranked in self.candidates:
            candidate = self.scorer.misspelling_filter.repair_candidate(ranked, prefix) if ranked.probability else None
            if not (candidate and self._word_filter.allows_candidate(candidate)):
                continue
            if self._allows_text(candidate.text) and (text := casing.render_candidate(candidate, prefix)) not in seen:
                seen.add(text)
                case_probability = casing.estimate_case_probability(candidate, text, prefix) if scores_case else 1
                yield Suggestion(text, prefix.typed, candidate.probability * case_probability)

    def render_candidate(self, candidate: Candidate) -> str:
        return self.scorer.casing.render_candidate(candidate, self.prefix)

    def sum_word_probabilities(self, letters: str) -> float:
        """Return the total probability of the ranked words that start with `letters`."""
        start = fold_case(normalize_text(letters))
        words = (each for each in self.candidates if each.capital_probability is not None)
        return sum(each.probability for each in words if each.text.startswith(start))

    def score_words(self, words: list[str]) -> list[Candidate]:
        """Return `words`, which need not match the prefix, with their probabilities before any letter was typed."""
        table = self.scorer.table
        probabilities = table.compute_probabilities(words).tolist()
        return create_word_candidates(words, probabilities, table.estimate_capital_probabilities(words))

    def _allows_text(self, text: str) -> bool:
        """The word after the cursor is never offered, since it would be doubled."""
        return text != self._next_word and self.scorer.forgotten_word_filter.allows_text(text)

    def _create_possessive(self) -> list[Candidate]:
        """Return the English possessive, if the prefix is a known name and an apostrophe."""
        typed, folded, _ = self.prefix
        if not (folded.endswith("'") and self._models.bundle.can_be_english and len(folded) > MIN_NAME_LENGTH):
            return []
        (name,) = self.score_words([folded[:-1]])
        if not name.probability or typed.islower() or folded.endswith("s'"):
            return []
        return [Candidate(f"{folded}s", POSSESSIVE_PROBABILITY, name.capital_probability, f"{normalize_text(typed)}s")]

    def _add_contractions(self, ranked: list[Candidate]) -> list[Candidate]:
        typed = self.prefix.folded
        spellings = [
            f"{typed[:-length]}'{typed[-length:]}" for length in _CONTRACTION_SUFFIX_LENGTHS if length < len(typed)
        ]
        if not (words := [word for word in spellings if word in self._models.lexicon]):
            return ranked
        contractions = self.score_words(words)
        total = self.prefix_probability + _OMITTED_APOSTROPHE_PROBABILITY * sum(
            each.probability for each in contractions
        )
        groups = (self.prefix_probability, ranked), (_OMITTED_APOSTROPHE_PROBABILITY, contractions)
        self.prefix_probability = total
        return [
            each._replace(probability=each.probability * weight / total) for weight, group in groups for each in group
        ]
