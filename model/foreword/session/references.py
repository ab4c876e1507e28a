"""Completion inside a reference of one draft: finds the reference, and connects its source to the session."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from foreword.completion.candidate import Candidate
from foreword.completion.context import Context
from foreword.completion.reference_completer import ReferenceCandidate, build_reference_ghost, build_reference_list
from foreword.completion.sources.references import ReferenceSource
from foreword.completion.suggestion import Suggestion
from foreword.privacy.content import hide_private_lines
from foreword.privacy.references import find_public_targets
from foreword.session.locator import Locator
from foreword.session.state import SessionState
from foreword.text.document import Change, Cursor, Document
from foreword.text.markup.reference_targets import ReferenceTarget
from foreword.text.markup.references import (
    LINE_RADIUS,
    MAX_REFERENCE_LENGTH,
    OpenReference,
    ReferenceKind,
    find_open_reference,
    is_closed,
)

# The characters on each side of a reference that are searched, once a reference. A label may be declared anywhere.
_CODE_RADIUS, _NAME_RADIUS = 20_000, 500_000
# Other text that directly follows the cursor is the rest of the reference.
_REFERENCE_ENDS = " \t`~)]}>,;"


class _ActiveReference(NamedTuple):
    """What stays the same while a reference is typed."""

    surroundings: tuple[int, str, str]  # the block's index, and its text before and after the typed part
    context: Context | None  # of a word in front of the opener; None outside prose
    source: ReferenceSource


class _Request(NamedTuple):
    reference: OpenReference
    candidates: list[ReferenceCandidate]
    allows_text: Callable[[str], bool]


class ReferenceSession:
    def __init__(self, document: Document[Any], locator: Locator, state: SessionState, path: Path | None) -> None:
        self._document, self._locator, self._state, self._path = document, locator, state, path
        self._active: _ActiveReference | None = None

    def apply_change(self, change: Change) -> None:
        if self._active and (len(change.blocks) > 1 or change.blocks.start != self._active.surroundings[0]):
            self._active = None

    def suggest(self, cursor: Cursor, count: int, is_automatic: bool) -> list[Suggestion]:
        """Return the list. An automatic one has only titles, which leaves the rest to other extensions' lists."""
        reference = self._find_reference(cursor)
        if not reference or (is_automatic and ReferenceKind.TITLE not in reference.kinds):
            return []
        if not (request := self._prepare_request(cursor, reference, is_requested=True)):
            return []
        return [replace(each, rest=cursor.rest_of_word) for each in build_reference_list(*request, count)]

    def get_ghost(self, cursor: Cursor, is_after_accept: bool) -> Suggestion | None:
        reference = self._find_reference(cursor)
        if not reference or ReferenceKind.TITLE in reference.kinds or cursor.rest_of_word:
            return None
        rest_of_line = cursor.after[:LINE_RADIUS].partition("\n")[0]
        if rest_of_line[:1] not in _REFERENCE_ENDS and rest_of_line[:2].rstrip() not in (".", ":", "!", "?"):
            return None
        if not (request := self._prepare_request(cursor, reference, is_requested=False)):
            return None
        closer = "" if is_closed(reference, rest_of_line) else reference.closer
        return build_reference_ghost(*request, closer, is_after_accept)

    def _find_reference(self, cursor: Cursor) -> OpenReference | None:
        line = cursor.before[cursor.before.rfind("\n") + 1 :][-LINE_RADIUS:] + cursor.typed
        reference = find_open_reference(self._document.markup.name, line)
        return reference if reference and len(reference.typed) <= MAX_REFERENCE_LENGTH else None

    def _prepare_request(self, cursor: Cursor, reference: OpenReference, is_requested: bool) -> _Request | None:
        _, context, source = self._activate_reference(cursor, reference)
        if not context:
            return None
        view = self._state.workspace.activate_document(self._path)
        if not (candidates := source.find_candidates(reference, view.references if view else None, is_requested)):
            return None
        scorer = self._state.prepare_scorer(context, reference.opener or reference.typed)
        word_filter, forgotten_word_filter = scorer.pipeline.word_filter, scorer.forgotten_word_filter

        def allows_text(text: str) -> bool:
            return (
                word_filter.allows_candidate(Candidate(text, 1))
                and not word_filter.completes_blocked_compound("", text)
                and forgotten_word_filter.allows_text(text)
            )

        return _Request(reference, candidates, allows_text)

    def _activate_reference(self, cursor: Cursor, reference: OpenReference) -> _ActiveReference:
        before, after = (cursor.before + cursor.typed).removesuffix(reference.typed), cursor.rest_of_word + cursor.after
        if self._active and self._active.surroundings == (cursor.block_index, before, after):
            return self._active
        head = before.removesuffix(reference.opener)
        context = self._locator.probe_context(cursor.block_index, head, reference.opener + reference.typed + after)
        targets = self._find_targets(Cursor(cursor.block_index, head, "", "", after), reference) if context else []
        source = ReferenceSource(self._document.markup.name, targets)
        self._active = _ActiveReference((cursor.block_index, before, after), context, source)
        return self._active

    def _find_targets(self, cursor: Cursor, reference: OpenReference) -> list[ReferenceTarget]:
        """Return the document's targets, with offsets relative to `cursor`, whose text omits `reference`."""
        if reference.kinds[0] in (ReferenceKind.TITLE, ReferenceKind.TRAILER):
            return []
        radius = _CODE_RADIUS if ReferenceKind.CODE in reference.kinds else _NAME_RADIUS
        before, after, _ = self._document.get_text_around(cursor, radius)
        # The reference's own closer would otherwise open another one.
        if reference.closer and is_closed(reference, after.partition("\n")[0]):
            after = after.partition(reference.closer)[2]
        text = f"{before} {after}"
        targets = find_public_targets(self._document.markup.name, text, hide_private_lines(text))
        return [ReferenceTarget(kind, target, offset - len(before)) for kind, target, offset in targets]
