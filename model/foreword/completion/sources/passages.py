"""Passages that the document or its workspace repeats, offered as they are written."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from foreword.completion.components import Completer, Source
from foreword.completion.context import Context
from foreword.completion.passage_completer import PassageCompleter
from foreword.text.markup import COMMIT
from foreword.text.passages import MIN_MATCH_COUNT, PassageMatch, find_passage_matches
from foreword.text.tokens import END_MARKER

if TYPE_CHECKING:
    from foreword.workspace.view import WorkspaceView

# Within one document, a short match or a part of a sentence is more often a parallel that continues differently.
_MIN_DOCUMENT_MATCH_LENGTH = 26
_CELL_BORDER = re.compile(r"\||\S\t")


class PassageSource(Source):
    def __init__(self, view: WorkspaceView | None) -> None:
        self._view = view

    def build_completers(self, context: Context) -> Iterator[Completer]:
        if matches := _find_document_matches(context):
            yield PassageCompleter(context, matches, _MIN_DOCUMENT_MATCH_LENGTH, requires_complete_passage=True)
        if self._view and (matches := self._view.find_passage_matches(context.history, context.before)):
            yield PassageCompleter(context, matches)


def _find_document_matches(context: Context) -> list[PassageMatch]:
    # The rows of a table differ by design, however alike their starts are.
    if _CELL_BORDER.search(context.before.rpartition("\n")[2]):
        return []
    # The diff under a commit message has most of its lines twice.
    after = context.after.removesuffix(COMMIT.get_described_code(context.after))
    # Without the last character before the cursor, the text at the cursor does not match itself.
    text = f"{context.before[:-1]}{END_MARKER}{after}"
    matches = list(find_passage_matches(text, context.before, whole_sentence=True))
    return matches if len(matches) >= MIN_MATCH_COUNT else []
