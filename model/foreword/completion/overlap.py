"""Where a phrase or a passage must stop in the middle of a line, so as not to repeat the text after the cursor."""

import re

_UNIT = re.compile(r"\w+(?:['’]\w+)*|\S")
# One shared word in the middle of a passage is often a coincidence.
_MIN_OVERLAP_LENGTH = 2
_FOLLOWING_TEXT_LENGTH = 100
_SENTENCE_PUNCTUATION = ".,;:!?"


def repeats_following_text(text: str, after: str) -> bool:
    """Return whether `text` is the start of `after`, comparing words and punctuation marks without case."""
    return _overlaps(_split_units(text), _split_units(after[:_FOLLOWING_TEXT_LENGTH]))


def trim_for_following_text(passage: str, after: str) -> str:
    """Return the start of `passage` that fits in front of `after`: one line, up to where `after` continues it."""
    if not (line := after[:_FOLLOWING_TEXT_LENGTH].partition("\n")[0].strip()):
        return passage
    passage, following = passage.partition("\n")[0], _split_units(line)
    units = _split_units(passage)
    for index, match in enumerate(_UNIT.finditer(passage)):
        if index and _overlaps(units[index : index + _MIN_OVERLAP_LENGTH], following):
            return passage[: match.start()]
    return passage.rstrip(_SENTENCE_PUNCTUATION) if line[0] in _SENTENCE_PUNCTUATION or line[0].islower() else passage


def _overlaps(units: list[str], following: list[str]) -> bool:
    length = min(len(units), len(following))
    return length > 0 and units[:length] == following[:length]


def _split_units(text: str) -> list[str]:
    return _UNIT.findall(text.lower())
