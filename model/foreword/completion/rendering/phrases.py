"""The texts that ghost text may show at one position, each longer than the one before."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from foreword.completion.components import SEPARATORS
from foreword.completion.overlap import repeats_following_text
from foreword.completion.passage_completer import PassageCompleter
from foreword.completion.rendering.group_guard import get_group_guard
from foreword.completion.rendering.prediction import Prediction
from foreword.completion.scorer import WordScorer
from foreword.completion.suggestion import Suggestion
from foreword.deadline import Deadline
from foreword.languages.codes import ENGLISH
from foreword.text.tokens import fold_case

# The trigger shows nothing less probable than these, so the search ends there.
_MIN_WORD_PROBABILITY, MIN_PHRASE_PROBABILITY = 0.25, 0.4
_MAX_EXTENSION_WORD_COUNT = 7
# A stem is shown for a word with this many more letters, if it is nearly as probable: a suffix is easy to add.
_MAX_ENDING_LENGTH, _MIN_STEM_RATIO = 3, 0.8
# A complete word of this length is not extended into a word whose probability before its first letter was this low.
_MIN_COMPLETE_WORD_LENGTH, _RARE_WORD_PROBABILITY = 3, 1e-5
# The spelling model expects finished words, and so understates how often an unfinished one has a typo.
_MID_WORD_TYPO_FACTOR = 10


class Phrase(NamedTuple):
    """Its probability is that of the whole text being right, including its case."""

    suggestion: Suggestion
    last_part: str  # the word, term or passage that ends it
    scorer: WordScorer  # at `last_part`
    prediction: Prediction | None = None  # that gave `last_part`
    longer_parts: tuple[Suggestion, ...] = ()  # terms and passages to try in place of `last_part`, shortest first
    is_extensible: bool = True

    @property
    def ends_with_passage(self) -> bool:
        return len(self.last_part.split(None, 1)) > 1

    @property
    def ends_with_term(self) -> bool:
        return not self.ends_with_passage and not self.last_part.replace("'", "").replace("’", "").isalpha()


class PhraseSearch:
    def __init__(self, scorer: WordScorer, typed: str, deadline: Deadline | None) -> None:
        self._scorer, self._typed, self._deadline = scorer, typed, deadline

    def find_first_phrase(self) -> Phrase | None:
        """Return the most probable word, term or passage. It may equal the typed letters."""
        phrase = self._predict_part(self._scorer, "", self._typed, 1.0)
        if not phrase or not phrase.last_part.startswith(self._typed):
            return None
        assert phrase.prediction
        is_rare = phrase.last_part != self._typed and _is_rare_extension(phrase.suggestion, phrase.prediction)
        if is_rare:
            return None
        if is_at_line_start(self._scorer) and not phrase.longer_parts:
            phrase = self._add_line_passages(phrase)
        return self._trim_phrase(phrase)

    def create_accepted_phrase(self) -> Phrase:
        """Return the typed word, which has just been accepted and so is known to be complete."""
        phrase = Phrase(Suggestion(self._typed, self._typed, 1.0), self._typed, self._scorer)
        if is_at_line_start(self._scorer):
            return self._add_line_passages(phrase)
        return phrase._replace(longer_parts=self._find_passages(phrase, self._scorer, self._typed))

    def extend_phrase(self, phrase: Phrase) -> Phrase | None:
        """Return the next longer phrase, unless it is improbable."""
        if not phrase.is_extensible:
            return None
        if phrase.longer_parts:
            part, *longer_parts = phrase.longer_parts
            suggestion = Suggestion(
                phrase.suggestion.text.removesuffix(phrase.last_part) + part.text, self._typed, part.probability
            )
            return self._trim_phrase(
                phrase._replace(suggestion=suggestion, last_part=part.text, longer_parts=tuple(longer_parts))
            )
        text, probability = phrase.suggestion.text, phrase.suggestion.probability
        is_too_long = "\n" in text or text.count(" ") >= _MAX_EXTENSION_WORD_COUNT
        if probability < MIN_PHRASE_PROBABILITY or not text[-1].isalnum() or is_too_long:
            return None
        separator_probabilities = self.predict_separators(phrase)
        separator = max(SEPARATORS, key=separator_probabilities.__getitem__)
        if (probability := probability * separator_probabilities[separator]) < MIN_PHRASE_PROBABILITY:
            return None
        scorer = phrase.scorer.get_next_scorer(phrase.last_part + separator)
        extended = self._predict_part(scorer, text + separator, "", probability)
        if not extended or repeats_following_text(separator + extended.last_part, scorer.context.after):
            return None
        return self._trim_phrase(extended)

    def predict_separators(self, phrase: Phrase) -> Mapping[str, float]:
        return phrase.scorer.get_next_scorer(f"{phrase.last_part} ").predict_separators(self._deadline)

    def _add_line_passages(self, phrase: Phrase) -> Phrase:
        """An empty line matches no passage, so the search starts after its first word."""
        if phrase.suggestion.probability < MIN_PHRASE_PROBABILITY:
            return phrase
        return phrase._replace(
            longer_parts=self._find_passages(phrase, phrase.scorer.get_next_scorer(phrase.last_part), "")
        )

    def _find_passages(self, phrase: Phrase, scorer: WordScorer, typed: str) -> tuple[Suggestion, ...]:
        """Return the passages that continue `phrase`, which ends with `typed` at the position of `scorer`."""
        if not has_passage_matches(scorer):
            return ()
        word, probability = phrase.last_part, phrase.suggestion.probability
        passages = (
            Suggestion(word.removesuffix(typed) + each.text, self._typed, probability * each.probability)
            for each in self._predict_word(scorer, typed).iterate_suggestions()
        )
        probable = takewhile(lambda each: each.probability >= MIN_PHRASE_PROBABILITY, passages)
        starts = tuple(word + mark for mark in " \n,.:;!?")
        return _sort_by_length([each for each in probable if each.text.startswith(starts)])

    def _predict_word(self, scorer: WordScorer, typed: str) -> Prediction:
        return Prediction(scorer, typed, self._deadline, only_own_words=not scorer.pipeline.models_fit_text)

    def _predict_part(self, scorer: WordScorer, head: str, typed: str, head_probability: float) -> Phrase | None:
        """Return `head` followed by the most probable text that `scorer` has for `typed`."""
        prediction = self._predict_word(scorer, typed)
        scaled = (
            Suggestion(each.text, typed, head_probability * each.probability)
            for each in prediction.iterate_suggestions(scores_case=True)
        )
        if not (parts := list(takewhile(lambda each: each.probability >= _MIN_WORD_PROBABILITY, scaled))):
            return None
        best = next((each for each in parts if each.text != typed and _is_probable_stem(each, parts[0])), parts[0])
        longer_parts = [
            each
            for each in parts
            if len(each.text) > len(best.text) and each.text.startswith(typed) and not each.text.isalpha()
            if each.probability >= MIN_PHRASE_PROBABILITY
        ]
        suggestion = Suggestion(head + best.text, self._typed, best.probability)
        return Phrase(suggestion, best.text, scorer, prediction, _sort_by_length(longer_parts))

    def _trim_phrase(self, phrase: Phrase) -> Phrase | None:
        """Return `phrase` without the words that could describe a group, or None if it adds no allowed word."""
        pipeline, context, suggestion = self._scorer.pipeline, self._scorer.context, phrase.suggestion
        text, typed_length = suggestion.text, len(self._typed)
        if len(text) == typed_length:
            return phrase
        if pipeline.word_filter.completes_blocked_compound(context.before, text):
            return None
        guard = get_group_guard(pipeline.models.bundle.language or ENGLISH)
        if (allowed_text := guard.trim_text(context, text, typed_length)) == text:
            return phrase
        # Only a passage or an entry of several words can be allowed in part.
        removed_length = len(text) - len(allowed_text)
        if len(allowed_text) <= typed_length or removed_length >= len(phrase.last_part):
            return None
        trimmed = Suggestion(allowed_text, suggestion.typed, suggestion.probability)
        return phrase._replace(suggestion=trimmed, last_part=phrase.last_part[:-removed_length], is_extensible=False)


def is_at_line_start(scorer: WordScorer) -> bool:
    return scorer.context.before.endswith("\n")


def has_passage_matches(scorer: WordScorer) -> bool:
    return any(isinstance(completer, PassageCompleter) for completer in scorer.completers)


def _sort_by_length(suggestions: list[Suggestion]) -> tuple[Suggestion, ...]:
    return tuple(sorted(suggestions, key=lambda each: len(each.text)))


def _is_probable_stem(stem: Suggestion, word: Suggestion) -> bool:
    ending = word.text.removeprefix(stem.text)
    is_stem = word.text.startswith(stem.text) and ending.isalpha() and len(ending) <= _MAX_ENDING_LENGTH
    return is_stem and stem.probability >= _MIN_STEM_RATIO * word.probability


def _is_rare_extension(suggestion: Suggestion, prediction: Prediction) -> bool:
    """Return whether `suggestion` extends a complete word, or a likely typo, into an improbable word."""
    prefix, scorer = prediction.prefix, prediction.scorer
    prior_probability = suggestion.probability * prediction.prefix_probability
    if len(prefix.folded) < _MIN_COMPLETE_WORD_LENGTH or prior_probability >= _RARE_WORD_PROBABILITY:
        return False
    if scorer.pipeline.models.is_dictionary_word(prefix.folded):
        return True
    # A term or an entry of a word list has no prior probability to compare.
    if fold_case(suggestion.text) not in scorer.pipeline.models.lexicon:
        return False
    corrections = scorer.corrector.rank_corrections(prefix, prediction.prefix_probability)
    typo_share, exact_share = sum(each.probability for each in corrections.candidates), corrections.exact_share
    return suggestion.probability * exact_share < MIN_PHRASE_PROBABILITY * (
        exact_share + _MID_WORD_TYPO_FACTOR * typo_share
    )
