"""How a word fits between the text on either side of the cursor."""

import re
from collections.abc import Callable
from typing import NamedTuple

from foreword.completion.suggestion import Suggestion
from foreword.text.document import Cursor
from foreword.text.tokens import MAX_WORD_LENGTH, fold_case, normalize_text

# A word may start directly after one of these, unless it closes something.
_OPENERS = "([{<>\"'’“‘„«‚‹¿¡*_~-–—/|\ufeff"
# Marks that both open and close are distinguished by the side on which they touch a word.
_CLOSING_END = re.compile(r"""(?:[,.;:!?)\]”»…`]|[\w.,;:!?)`](?:[*~]+|")|(?<!\w)_+[^_\s][^_\n]*_+)\Z""")
_OPENING_START = re.compile(r"""[\w`(“„«$](?<!_)|\[(?!\^)|[*_~"]+\w""")
_CLOSING_LOOKBEHIND = 80
# Where no letter is typed yet, Tab and Enter must stay free except after a word and one space, or a hyphen.
_AUTOMATIC_TRIGGER = re.compile(r"(?:[^\s>#*+|-][*_]* |\w-)\Z")


class Insertion(NamedTuple):
    cursor: Cursor  # as if the spaces were there. Its `rest_of_word` is replaced along with what is typed
    space_before: str = ""
    space_after: str = ""

    def fit_suggestion(self, suggestion: Suggestion) -> Suggestion:
        """Return `suggestion` with the spaces that separate it from the text on either side."""
        if not (self.space_before or self.space_after or self.cursor.rest_of_word):
            return suggestion
        text = self.space_before + suggestion.text + self.space_after
        return Suggestion(text, suggestion.typed, suggestion.probability, self.cursor.rest_of_word)

    def allows_automatic_suggestions(self, starts_sentence: bool) -> bool:
        """Return whether suggestions may be shown here without an explicit request."""
        cursor = self.cursor
        if cursor.typed:
            return not cursor.rest_of_word
        is_separated = not self.space_before and not self.space_after
        return is_separated and not starts_sentence and _AUTOMATIC_TRIGGER.search(cursor.before[-8:]) is not None


def find_insertion(cursor: Cursor, is_known: Callable[[str], bool], non_breaking_space: str | None) -> Insertion | None:
    """Return None where no word can start. `is_known` takes a folded word; `non_breaking_space` is the markup's."""
    _, before, typed, rest, after = cursor
    if len(typed) > MAX_WORD_LENGTH:
        return None
    space_before = ""
    if not typed and before and not before[-1].isspace() and before[-1] != non_breaking_space:
        if _CLOSING_END.search(before[-_CLOSING_LOOKBEHIND:]):
            space_before = " "
        elif before[-1] not in _OPENERS:
            return None
    if rest and (
        not typed
        or (is_known(fold_case(normalize_text(rest))) and not is_known(fold_case(normalize_text(typed + rest))))
    ):
        # The writer is typing in front of a word, and not inside one.
        rest, after = "", rest + after
    space_after = " " if not rest and after[:1] != non_breaking_space and _OPENING_START.match(after) else ""
    spaced = Cursor(cursor.block_index, before + space_before, typed, rest, space_after + after)
    return Insertion(spaced, space_before, space_after)
