"""The writer's misspellings are never offered back, whichever source has them."""

import calendar
import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from foreword.completion.candidate import Candidate
from foreword.completion.casing import Casing
from foreword.completion.components import Component, UnigramComponent
from foreword.completion.context import Prefix
from foreword.completion.pipeline import Pipeline
from foreword.completion.spelling.speller import MIN_MISSPELLED_LENGTH
from foreword.text.tokens import fold_case, normalize_text

# The classifier's minimum log-odds. Where the stores lack most inflections, an unknown word needs more evidence.
_MIN_LOG_ODDS, _MIN_INFLECTED_LOG_ODDS = 1.5, 4.0
_ENDING_LENGTH = 2
# A word that has been written this often is no slip of a finger.
_HABITUAL_COUNT = 3
# A capital at the start of a sentence gives a lower probability than this.
_MIN_NAME_PROBABILITY = 0.75
# Any other name may be spelled as its bearer likes.
_CALENDAR_NAMES = frozenset(member.name.lower() for member in (*calendar.Day, *calendar.Month))
_PLAIN_WORD = re.compile(r"(?<![^\s(-])[^\W\d_]{3,}(?![^\s,.;:!?)-]|\.\w)")


class MisspellingFilter:
    def __init__(self, pipeline: Pipeline, components: Sequence[Component], casing: Casing) -> None:
        self._pipeline, self._models, self._casing = pipeline, pipeline.models, casing
        self._unigram_components = [each for each in components if isinstance(each, UnigramComponent)]
        bundle = self._models.bundle
        self._has_dictionary = pipeline.models_fit_text and bundle.language is not None and not bundle.is_interim

    def repair_candidate(self, candidate: Candidate, prefix: Prefix) -> Candidate | None:
        """Replace a misspelled word by the intended one, and end a passage before one."""
        if candidate.capital_probability is None:
            text = self._cut_at_misspelling(candidate.text)
            return candidate if text == candidate.text else candidate._replace(text=text) if text else None
        if not (intended := self.find_intended_word(candidate)):
            return candidate
        if len(prefix.folded) < MIN_MISSPELLED_LENGTH and not intended.startswith(prefix.folded):
            return None
        return Candidate(intended, candidate.probability, self._models.lexicon.get_capital_share(intended))

    def find_intended_word(self, candidate: Candidate) -> str | None:
        """Return the word that `candidate` is a likely misspelling of, or None."""
        if candidate.text in self._models.lexicon:
            return None
        capital_probability, _ = self._casing.estimate_case(candidate.text, candidate.capital_probability or 0)
        is_name = candidate.cased_text[:1].isupper() or capital_probability > _MIN_NAME_PROBABILITY
        return self._find_intended_word(candidate.text, is_name)

    def _cut_at_misspelling(self, text: str) -> str:
        # A single word here is an identifier of the code around a comment, which must be written as it is.
        if text.isalnum() or self._pipeline.get_listed_form(fold_case(normalize_text(text))):
            return text
        for match in _PLAIN_WORD.finditer(text):
            word = fold_case(normalize_text(match[0]))
            if word not in self._models.lexicon and self._find_intended_word(word, is_name=not match[0].islower()):
                return text[: match.start()].rstrip(" \n(-")
        return text

    def _find_intended_word(self, word: str, is_name: bool) -> str | None:
        if not self._has_dictionary or (is_name and not _resembles_calendar_name(word)):
            return None
        is_listed = word in self._pipeline.word_filter.requested_words or self._pipeline.get_listed_form(word)
        if is_listed or not (diagnosis := self._models.diagnose_word(word)):
            return None
        intended, is_english = diagnosis.intended.word, self._models.bundle.can_be_english
        if is_name and intended not in _CALENDAR_NAMES:
            return None
        if not is_english and word[-_ENDING_LENGTH:] != intended[-_ENDING_LENGTH:]:
            return None
        is_likely = diagnosis.log_odds > (_MIN_LOG_ODDS if is_english else _MIN_INFLECTED_LOG_ODDS)
        return intended if is_likely and (diagnosis.is_repeatable or self._count_word(word) < _HABITUAL_COUNT) else None

    def _count_word(self, word: str) -> float:
        return sum(component.get_weights([word], Prefix(word, word))[0] for component in self._unigram_components)


def _resembles_calendar_name(word: str) -> bool:
    """This spares the search of the whole vocabulary for nearly every name."""
    return process.extractOne(word, _CALENDAR_NAMES, scorer=OSA.distance, score_cutoff=len(word) // 3) is not None
