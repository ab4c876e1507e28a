"""The capitals and the apostrophe with which a word is written at the cursor."""

import re
from collections.abc import Sequence

from foreword.completion.candidate import Candidate
from foreword.completion.components import Component
from foreword.completion.context import Context, Prefix
from foreword.index.lexicon import Lexicon
from foreword.text.letter_case import TURKISH_CASE, LetterCase
from foreword.text.tokens import END, fold_case, normalize_text

# Thresholds on a word's capital probability. Above the first, it is capitalized even if it is typed in lower case.
_NAME_THRESHOLD, _CAPITAL_THRESHOLD, _PLAIN_WORD_THRESHOLD = 0.9, 0.5, 0.3
# Directly after a name, a word that is only sometimes a name is probably its second part.
_AFTER_NAME_THRESHOLD = 0.12
# How far one component's form of a word moves its capital probability. It is just enough to overrule the stores.
_FORM_WEIGHT = 0.65
# Fewer capitals than this are an acronym, or the start of one, and not all-caps text.
_MIN_ALL_CAPS_LENGTH = 4
_LAST_APOSTROPHE = re.compile(r"(?s:.*)[^\W\d](['’])[^\W\d]")
_APOSTROPHE_LOOKBEHIND = 2000


class Casing:
    def __init__(self, context: Context, lexicon: Lexicon, components: Sequence[Component], case: LetterCase) -> None:
        self._lexicon, self._components, self._case = lexicon, components, case
        self._document, self._expects_capital, self._before = context.document, context.expects_capital, context.before
        history, cased = context.history, context.cased_tokens[max(context.cursor_index - 2, 0) : context.cursor_index]
        previous, is_in_sentence = history[0], len(history) > 1 and history[1] != END
        self._follows_name = is_in_sentence and len(previous) > 2 and cased[-1].istitle() and previous.isalpha()
        # Two acronyms in a row are common, so the previous word must also be one that usually has no capitals.
        is_plain = (
            previous != END and previous in lexicon and lexicon.get_capital_share(previous) < _PLAIN_WORD_THRESHOLD
        )
        self._follows_all_caps_word = is_plain and len(previous) > 1 and cased[-1].isupper()
        self._is_all_caps = is_in_sentence and is_plain and all(map(str.isupper, cased))

    def render_candidate(self, candidate: Candidate, prefix: Prefix) -> str:
        """Return the text that replaces the typed letters, or an empty string if `candidate` cannot follow them."""
        word, typed = candidate.text, prefix.typed
        if candidate.capital_probability is None:
            return word
        # The neural model takes any two capitals for all-caps text.
        if (cased := candidate.cased_text) and not (len(typed) > 1 and typed.isupper() and word in self._lexicon):
            cased = self._restore_mixed_case(word, cased)
            needs_capital = self._expects_capital and not typed and cased.islower()
            return self.match_typed_style(self._case.capitalize_word(cased) if needs_capital else cased, typed)
        probability, form = self.estimate_case(word, candidate.capital_probability)
        if typed:
            is_capitalized = not typed.islower() or probability > _NAME_THRESHOLD
        else:
            threshold = _AFTER_NAME_THRESHOLD if self._follows_name else _CAPITAL_THRESHOLD
            is_capitalized = self._expects_capital or probability > threshold
        if not is_capitalized:
            is_name = probability > _CAPITAL_THRESHOLD
            return self.match_typed_style(self._restore_mixed_case(word, word) if is_name else word, typed)
        # A form such as IT is used only if the word usually has it, or is being typed that way.
        form = form or self._document.get_capitalized_form(word)
        is_usual = (probability if form else self._lexicon.get_capital_share(word)) > _CAPITAL_THRESHOLD
        form = form or self._lexicon.forms.get(word, "")
        is_form_used = fold_case(form) == word and (is_usual or (len(typed) > 1 and form.startswith(typed)))
        return self.match_typed_style(form if is_form_used else self._get_case(typed).capitalize_word(word), typed)

    def match_typed_style(self, text: str, typed: str) -> str:
        """Return `text` with the capitals, accents and apostrophe that the writer has chosen."""
        plain = normalize_text(typed)
        if not text.startswith(plain) or (self._is_all_caps and text[1:].islower()):
            if self._is_all_caps and not plain.islower():
                text = self._get_case(typed).to_upper(text)
            elif plain.isupper() and len(plain) > 1:
                if len(plain) < _MIN_ALL_CAPS_LENGTH and not self._follows_all_caps_word:
                    return ""
                text = self._get_case(typed).to_upper(text)
            elif plain[:1].isupper():
                text = self._get_case(typed).capitalize_word(text)
        if plain != typed and text.startswith(plain):
            text = typed + text[len(plain) :]
        elif plain[1:] != plain[1:].lower() and fold_case(text).startswith(fold_case(plain)):
            text = plain + text[len(plain) :]
        if "'" in text and "'" not in typed and ("’" in typed or self._is_last_apostrophe_curly()):
            text = text.replace("'", "’")
        return text

    def estimate_case_probability(self, candidate: Candidate, text: str, prefix: Prefix) -> float:
        """Return the probability that the writer would give `candidate` the case that `text` has."""
        if prefix.typed or self._expects_capital or candidate.capital_probability is None or candidate.cased_text:
            return 1.0
        probability, _ = self.estimate_case(candidate.text, candidate.capital_probability)
        return 1 - probability if text.islower() else probability

    def _restore_mixed_case(self, word: str, cased: str) -> str:
        """Return the known form of `word` in place of `cased`, if either is mixed-case, like `PostHog`."""
        prior = self._lexicon.get_capital_share(word) if word in self._lexicon else None
        probability, form = self.estimate_case(word, *self._document.estimate_capital_probabilities([word], [prior]))
        form = form or self._document.get_capitalized_form(word) or self._lexicon.forms.get(word, "")
        if fold_case(form) != word or not (_is_mixed_case(form) or _is_mixed_case(cased)):
            return cased
        # A name may also be an ordinary word (NetWork), which a capital rules out only inside a sentence.
        threshold = _NAME_THRESHOLD if prior is not None and prior < _PLAIN_WORD_THRESHOLD else _CAPITAL_THRESHOLD
        is_name = probability > threshold or not (cased.islower() or self._expects_capital)
        return form if is_name and not (self._is_all_caps and cased.isupper()) else cased

    def _is_last_apostrophe_curly(self) -> bool:
        text = self._before[-_APOSTROPHE_LOOKBEHIND:]
        return "’" in text and (match := _LAST_APOSTROPHE.match(text)) is not None and match[1] == "’"

    def _get_case(self, typed: str) -> LetterCase:
        return TURKISH_CASE if "İ" in typed else self._case

    def estimate_case(self, word: str, probability: float) -> tuple[float, str | None]:
        """Return the capital probability of `word` after each component's evidence, and the last form with capitals."""
        capitalized_form = None
        for component in self._components:
            form = component.get_form(word)
            if form and (component.context_length or word not in self._document.case_evidence_counts):
                weight = _FORM_WEIGHT if word in self._lexicon else 1
                probability += weight * ((form != word) - probability)
                capitalized_form = capitalized_form if form == word else form
        return probability, capitalized_form


def _is_mixed_case(text: str) -> bool:
    return text[1:] != text[1:].lower() and not text.isupper()
