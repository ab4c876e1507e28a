"""The list: exact matches, rare words from the dictionary and corrections, by probability."""

from foreword.completion.rendering.alternatives import rank_with_alternatives
from foreword.completion.rendering.insertion import Insertion
from foreword.completion.rendering.prediction import Prediction
from foreword.completion.scorer import WordScorer
from foreword.completion.suggestion import Suggestion
from foreword.deadline import Deadline

# An accept costs a key, so a word that lacks only one letter saves nothing, and a longer word displaces it.
_MIN_SAVING_LENGTH = 2
# It is not displaced from the first few items before any letter is typed, nor by a word this much less probable.
_PROTECTED_ITEM_COUNT, _MIN_DISPLACEMENT_RATIO = 3, 0.02


def build_suggestion_list(
    scorer: WordScorer, insertion: Insertion, count: int, deadline: Deadline | None
) -> list[Suggestion]:
    """Return up to `count` suggestions, best first."""
    prediction = Prediction(scorer, insertion.cursor.typed, deadline, count)
    suggestions = _select_suggestions(prediction, count)
    allows_alternatives = prediction.prefix.typed and not (prediction.is_constrained and suggestions)
    if allows_alternatives and (candidates := rank_with_alternatives(prediction, count, len(suggestions) < count)):
        prediction.set_candidates(candidates)
        suggestions = _select_suggestions(prediction, count)
    return list(map(insertion.fit_suggestion, suggestions))


def _select_suggestions(prediction: Prediction, count: int) -> list[Suggestion]:
    typed = prediction.prefix.typed
    selected: list[Suggestion] = []
    displaced: list[Suggestion] = []
    protected_count = 1 if typed else _PROTECTED_ITEM_COUNT
    for suggestion in prediction.iterate_suggestions():
        if suggestion.text == typed or "\n" in suggestion.text:
            continue
        if displaced and suggestion.probability < _MIN_DISPLACEMENT_RATIO * displaced[0].probability:
            selected.append(displaced.pop(0))
        is_correction = not suggestion.text.lower().startswith(typed.lower())
        saves_keys = is_correction or len(suggestion.text) - len(typed) >= _MIN_SAVING_LENGTH
        (selected if saves_keys or len(selected) < protected_count else displaced).append(suggestion)
        if len(selected) >= count:
            break
    return sorted((selected + displaced)[:count], key=lambda suggestion: -suggestion.probability)
