"""From the matches of a passage, whichever source found them, to candidates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from foreword.completion.candidate import Candidate
from foreword.completion.context import Context, Prefix
from foreword.completion.overlap import trim_for_following_text
from foreword.privacy.content import hide_private_lines, may_contain_secret
from foreword.text.passages import MAX_MATCH_LENGTH, PassageMatch, advance_matches, find_continuations
from foreword.text.tokens import END_MARKER

# A passage displaces a word from the list, which already has the passage's first word.
_MIN_PROBABILITY = 0.35
# A to-do item that is carried from note to note is a record of the past, and no part of the text before it.
_NEXT_TASK = re.compile(r"\n\s*(?:(?:[-*+]+|\d+[.)])\s+)?(?:\[.\]\s|(?:TODO|DOING|DONE|LATER|NOW|WAITING)\b)")


@dataclass(frozen=True)
class PassageCompleter:
    """Continues the text before a word in the way that `matches` do."""

    context: Context
    matches: list[PassageMatch]
    min_match_length: int = 0  # of the longest match, with the typed letters
    requires_complete_passage: bool = False

    def __call__(self, prefix: Prefix, _: float) -> Iterator[Candidate]:
        if all(match.match_length + len(prefix.typed) < self.min_match_length for match in self.matches):
            return
        for text, probability, is_complete in find_continuations(advance_matches(self.matches, prefix.typed)):
            is_eligible = probability >= _MIN_PROBABILITY and (is_complete or not self.requires_complete_passage)
            if is_eligible and (text := _trim_passage(prefix.typed + text, self.context)):
                yield Candidate(text, probability)


def _trim_passage(text: str, context: Context) -> str:
    """Cut `text` at its first line that may be secret, or that the document already continues with."""
    if context.is_in_comment:  # The next line would be code.
        text = text.partition("\n")[0]
    text = _NEXT_TASK.split(text)[0]
    line_start = context.before[-MAX_MATCH_LENGTH:].rpartition("\n")[2]
    text = hide_private_lines(line_start + text)[len(line_start) :].partition(END_MARKER)[0]
    text = "\n".join(takewhile(lambda line: not may_contain_secret(line), text.split("\n")))
    if next_line := context.after.lstrip().partition("\n")[0]:
        text = f"{text}\n".partition(f"\n{next_line}\n")[0]
    return trim_for_following_text(text, context.after).rstrip()
