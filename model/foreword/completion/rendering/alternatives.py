"""What only the list offers: corrections, and the dictionary's words that no store has."""

from foreword.completion.candidate import Candidate
from foreword.completion.pipeline import Pipeline
from foreword.completion.rendering.prediction import Prediction
from foreword.completion.spelling.speller import DICTIONARY_WORD_FREQUENCY
from foreword.store.side_tables import DICTIONARY

_DICTIONARY_WORDS_PER_ITEM = 4
_MIN_CORRECTION_PROBABILITY = 1e-4
# The dictionary has no frequencies, so each further letter makes a word this much less probable.
_LETTER_DECAY = 0.6


def rank_with_alternatives(prediction: Prediction, count: int, has_room: bool) -> list[Candidate] | None:
    """Return the prediction's candidates and the alternatives on one scale, or None if there are no alternatives."""
    scorer, typed, models = prediction.scorer, prediction.prefix.folded, prediction.scorer.pipeline.models
    dictionary_forms = (
        models.side_tables.read_entries(DICTIONARY, typed, _DICTIONARY_WORDS_PER_ITEM * count) if has_room else {}
    )
    words = sorted(dictionary_forms, key=len)
    rates = [DICTIONARY_WORD_FREQUENCY * _LETTER_DECAY ** (len(word) - len(words[0])) for word in words]
    ranked_probability = max(prediction.prefix_probability, prediction.neural_prefix_probability)
    exact_probability = ranked_probability + sum(rates)
    corrections, exact_share = scorer.corrector.rank_corrections(
        prediction.prefix, exact_probability, is_thorough=has_room and typed in models.lexicon
    )
    if not (corrections or words):
        return None
    scale = exact_share / exact_probability
    # A term or a passage has its own evidence, which the prefix's probability lacks.
    texts = [each for each in prediction.candidates if each.capital_probability is None]
    ranked_words = (each for each in prediction.candidates if each.capital_probability is not None)
    exact_matches = [_scale_candidate(each, scale * ranked_probability) for each in ranked_words]
    alternatives = [
        *(
            _add_written_form(each, scorer.pipeline)
            for each in corrections
            if each.probability >= _MIN_CORRECTION_PROBABILITY
        ),
        *(
            Candidate(word, scale * rate, 0, dictionary_forms[word] or word)
            for word, rate in zip(words, rates, strict=True)
        ),
    ]
    remainder = 1 - max((each.probability for each in texts), default=0)
    return [*texts, *exact_matches, *(_scale_candidate(each, remainder) for each in alternatives)]


def _scale_candidate(candidate: Candidate, factor: float) -> Candidate:
    return candidate._replace(probability=factor * candidate.probability)


def _add_written_form(candidate: Candidate, pipeline: Pipeline) -> Candidate:
    """The stores and the components know the case of their own words only."""
    if (word := candidate.text) in pipeline.models.lexicon:
        return candidate
    form = pipeline.get_listed_form(word) or pipeline.models.side_tables.get_value(DICTIONARY, word)
    return candidate._replace(cased_text=form) if form else candidate
