"""Ghost text: the one continuation that saves keys, and is probable enough to show without a request."""

from collections.abc import Iterator

from foreword.completion.rendering.insertion import Insertion
from foreword.completion.rendering.phrases import Phrase, PhraseSearch, has_passage_matches, is_at_line_start
from foreword.completion.rendering.prediction import Prediction
from foreword.completion.rendering.trigger import (
    ShowFeatures,
    compute_log_odds,
    extract_extension_features,
    extract_show_features,
    load_trigger,
)
from foreword.completion.scorer import WordScorer
from foreword.completion.suggestion import Suggestion
from foreword.deadline import Deadline
from foreword.text.spacing import should_defer_space

# The trigger's margins are in log-odds, and keep wasted ghost texts under 20 in 100 words. A workspace gives more
# occasions for ghost text, so there each must be more certain. The key is (has a workspace, has the neural model).
_MARGINS = {(False, False): 0.05, (True, False): 0.29, (False, True): 0.14, (True, True): 0.32}
# Added from the first letter on. Before it, the fitted score already asks for a probability of about 0.55.
_TYPED_PREFIX_MARGIN = 0.055
# The trigger hardly ever prefers another word after a less probable text, so that word is not predicted.
_MIN_EXTENDED_PROBABILITY = 0.65
# Signatures and templates are what passages are for, and the trigger's text has too few of them to fit this.
_PASSAGE_LOG_ODDS = -0.28
# A part of a term is of no use alone, so the whole term replaces it from this probability.
_MIN_TERM_PROBABILITY = 0.5
# In the middle of a line, wrong ghost text pushes the rest of the line aside.
_MID_LINE_MARGIN = 0.2
# Without the deferred space, an accept saves one key less.
_NO_DEFERRED_SPACE_MARGIN = 0.12


class GhostTextBuilder:
    """One request for ghost text."""

    def __init__(
        self, scorer: WordScorer, insertion: Insertion, is_after_accept: bool, deadline: Deadline | None
    ) -> None:
        self._scorer, self._insertion, self._typed = scorer, insertion, insertion.cursor.typed
        self._is_after_accept, self._deadline = is_after_accept, deadline
        self._search = PhraseSearch(scorer, self._typed, deadline)

    def build_automatic_completion(self, *, only_passages: bool = False) -> Suggestion | None:
        """Return the first phrase that the trigger shows, or the last that it prefers to that one."""
        shown = None
        for phrase in self.iterate_phrases(only_passages=only_passages):
            shown = phrase if self._is_worth_showing(phrase, shown) else shown
            is_promising = shown is phrase and phrase.suggestion.probability >= _MIN_EXTENDED_PROBABILITY
            if shown and not (is_promising or phrase.longer_parts):
                break
        return shown and self._insertion.fit_suggestion(shown.suggestion)

    def iterate_phrases(self, *, only_passages: bool = False) -> Iterator[Phrase]:
        """Yield ever longer phrases that continue the typed letters. `only_passages` searches once a word."""
        typed, search = self._typed, self._search
        if only_passages and not (is_at_line_start(self._scorer) or (not typed and has_passage_matches(self._scorer))):
            return
        is_accepted = self._is_after_accept and typed
        phrase = search.create_accepted_phrase() if is_accepted else search.find_first_phrase()
        if phrase and not is_accepted and phrase.last_part == typed and not phrase.longer_parts:
            return
        while phrase:
            if phrase.suggestion.text != typed and (phrase.ends_with_passage or not only_passages):
                yield phrase
            phrase = search.extend_phrase(phrase)

    def extract_features(self, phrase: Phrase, scores_space: bool = True) -> ShowFeatures | None:
        """Return the trigger's inputs, or None if `phrase` is too short to show."""
        suggestion, config, is_after_accept = phrase.suggestion, self._scorer.pipeline.config, self._is_after_accept
        # An accept also saves the deferred space. Directly after another accept, it gives up one that was pending.
        defers_space = config.trailing_space and not self._insertion.space_after and should_defer_space(suggestion.text)
        saved_space_count = defers_space - (config.trailing_space and is_after_accept and bool(self._typed))
        gain = len(self._insertion.fit_suggestion(suggestion).text) - len(self._typed) + saved_space_count
        if gain < config.min_chars and not is_after_accept:
            return None
        if gain == config.min_chars and scores_space and defers_space and not is_after_accept:
            # It is long enough only if its space is right too.
            probability = suggestion.probability * self._search.predict_separators(phrase)[" "]
            features = extract_show_features(phrase, gain, 0, is_after_accept)
            return features._replace(log_odds=compute_log_odds(probability))
        return extract_show_features(phrase, gain, gain - config.min_chars, is_after_accept)

    def iterate_alternatives(self, count: int) -> Iterator[Suggestion]:
        """Yield the words that continue the typed letters, or follow an accepted word, however improbable they are."""
        typed, fit_suggestion = self._typed, self._insertion.fit_suggestion
        if self._is_after_accept and typed:
            prediction = Prediction(self._scorer.get_next_scorer(f"{typed} "), "", self._deadline, count)
            for word in prediction.iterate_suggestions():
                yield fit_suggestion(Suggestion(f"{typed} {word.text}", typed, word.probability))
            return
        for word in Prediction(self._scorer, typed, self._deadline, count).iterate_suggestions():
            if word.text.startswith(typed) and word.text != typed:
                yield fit_suggestion(word)

    def _is_worth_showing(self, phrase: Phrase, shown: Phrase | None) -> bool:
        trigger, pipeline = load_trigger(), self._scorer.pipeline
        margin = _MID_LINE_MARGIN if self._scorer.context.is_mid_line else 0
        margin += 0 if pipeline.config.trailing_space else _NO_DEFERRED_SPACE_MARGIN
        if phrase.ends_with_passage and compute_log_odds(phrase.suggestion.probability) > _PASSAGE_LOG_ODDS + margin:
            return self.extract_features(phrase, scores_space=False) is not None
        if shown and phrase.ends_with_term and phrase.suggestion.probability >= _MIN_TERM_PROBABILITY:
            return True
        margin += _MARGINS[pipeline.has_workspace, pipeline.neural_model is not None]
        margin += _TYPED_PREFIX_MARGIN if self._typed else 0
        if shown:
            return trigger.score_extension(extract_extension_features(phrase, shown)) > margin
        # The first score is an upper bound, which usually spares the prediction of the next separator.
        inputs = (self.extract_features(phrase, scores_space) for scores_space in (False, True))
        return all(features and trigger.score_phrase(features) > margin for features in inputs)
