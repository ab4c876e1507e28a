"""One document being written: it takes edits, and answers requests at a cursor."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from foreword import blas
from foreword.completion.rendering.ghost import GhostTextBuilder
from foreword.completion.rendering.suggestion_list import build_suggestion_list
from foreword.completion.scorer import WordScorer
from foreword.completion.suggestion import Suggestion
from foreword.index.document_index import BlockTokens, DocumentIndex
from foreword.learning.state import LearningState
from foreword.privacy.content import hide_private_lines
from foreword.session.locator import Location, Locator
from foreword.session.offers import CursorSnapshot, OfferHistory
from foreword.session.references import ReferenceSession
from foreword.session.state import SessionState
from foreword.text.blocks import normalize_line_endings
from foreword.text.document import Cursor, Document
from foreword.text.markup import Markup
from foreword.text.positions import Position, PositionEncoding
from foreword.text.terms import find_identifiers
from foreword.workspace.workspace import normalize_path

_MAX_DESCRIBED_CODE_LENGTH = 1_000_000


class Draft:
    """Created by `Predictor.open`. Nothing is parsed or counted until the first request.

    A request has three steps: bring the session up to date for the cursor, call the completion core, and record what
    was offered. Repeating it gives the same result, and changes nothing further.
    """

    def __init__(
        self, state: SessionState, text: str, markup: Markup, encoding: PositionEncoding, path: str | Path | None
    ) -> None:
        self._state, self._path = state, normalize_path(path) if path else None
        self._index = index = DocumentIndex()
        self._document: Document[BlockTokens] = Document(text, markup, encoding, index.recount)
        if code := markup.get_described_code(normalize_line_endings(text))[:_MAX_DESCRIBED_CODE_LENGTH]:
            index.add_identifiers(find_identifiers(hide_private_lines(code)))
        self.learning = LearningState(state.learner, self._document)
        self._locator = Locator(self._document, index, state, self._path)
        self._references = ReferenceSession(self._document, self._locator, state, self._path)
        self._offers, self._ghost_config = OfferHistory(), state.config
        state.workspace.open_document(self._path, self._document)

    @property
    def text(self) -> str:
        """The whole document, with LF line endings."""
        return self._document.text

    @property
    def end(self) -> Position:
        return self._document.end

    @property
    def has_unread_blocks(self) -> bool:
        """Whether `read_on` has work to do."""
        return self._document.has_unread_blocks

    def clamp_position(self, position: Position) -> Position:
        """Return `position` or, if it lies outside the document, the last valid position before it."""
        return self._document.clamp_position(position)

    def edit(self, start: Position, end: Position, text: str) -> None:
        """Replace the text between `start` and `end`."""
        self._apply_edit(start, end, text, is_user_edit=True)

    def reload(self, text: str) -> None:
        """Replace the whole text, none of which then counts as typed."""
        self._apply_edit(Position(0, 0), self.end, text, is_user_edit=False)

    def saved(self, path: Path) -> None:
        """Learn what was typed, in the background, unless learning is off or the file is private."""
        self.learning.record_save(path)

    def close(self) -> None:
        """Make the other documents of the workspace use the file on disk instead of this text."""
        if self._path:
            self._state.workspace.close_document(self._path)

    def read_on(self, blocks: int) -> bool:
        """Index more `blocks` of a very large document, and return whether any remain. Call it when idle."""
        if not self.has_unread_blocks:
            return False
        self._locator.clear_active_word()
        return self._document.parse_stale_blocks(blocks)

    @blas.limit_to_one_thread()
    def suggest(self, position: Position, count: int = 5, *, is_automatic: bool = False) -> list[Suggestion]:
        """Return words for `position`, best first. If `is_automatic`, return none where Tab must stay free."""
        cursor = self._document.get_cursor(position)
        if references := self._references.suggest(cursor, count, is_automatic):
            return references
        if count < 1 or not (location := self._locate_word(cursor, is_automatic)):
            return []
        scorer = self._prepare_scorer(location)
        build_list = partial(build_suggestion_list, scorer, location.insertion, deadline=self._state.create_deadline())
        suggestions = _drop_blocked_compounds(unfiltered := build_list(count), scorer)
        if dropped_count := len(unfiltered) - len(suggestions):
            suggestions = _drop_blocked_compounds(build_list(count + dropped_count), scorer)[:count]
        self._offers.record_offers(self._take_snapshot(cursor), suggestions)
        return suggestions

    @blas.limit_to_one_thread()
    def ghost(self, position: Position) -> Suggestion | None:
        """Return text that starts with exactly what is typed, if any is probable enough to show automatically.

        It stays the same for as long as the writer types along with it, except that it may grow into a passage.
        """
        if self._ghost_config is not self._state.config:
            # The new options may rule out the text that is showing.
            self._ghost_config = self._state.config
            self._offers.drop_ghost()
        cursor = self._document.get_cursor(position)
        snapshot = self._take_snapshot(cursor)
        continued = self._offers.get_continued_ghost(snapshot, cursor.typed)
        is_after_accept = self._offers.is_after_accept(snapshot)
        if not (ghost := self._references.get_ghost(cursor, is_after_accept)):
            builder = self.create_ghost_builder(position, is_after_accept)
            ghost = builder.build_automatic_completion(only_passages=continued is not None) if builder else None
        if continued and not (ghost and ghost.text != continued.text and ghost.text.startswith(continued.text)):
            ghost = continued
            self._offers.record_offers(snapshot, [])
        else:
            self._offers.record_ghost(snapshot, ghost)
        if ghost:
            self.learning.record_offer(ghost.text)
        return ghost

    @blas.limit_to_one_thread()
    def suggest_inline(self, position: Position, count: int = 5) -> list[Suggestion]:
        """Answer an explicit request for ghost text: the automatic one, if any, and then the most probable words."""
        suggestions = [ghost] if (ghost := self.ghost(position)) else []
        cursor = self._document.get_cursor(position)
        if references := self._references.suggest(cursor, count, is_automatic=False):
            suggestions += [each for each in references if each.text.startswith(each.typed) and not each.rest]
        elif (location := self._locator.move_to(cursor)) and not location.insertion.cursor.rest_of_word:
            snapshot = self._take_snapshot(cursor)
            alternatives = self._create_ghost_builder(
                location, self._offers.is_after_accept(snapshot)
            ).iterate_alternatives(count)
            suggestions += _drop_blocked_compounds(alternatives, self._prepare_scorer(location))
            self._offers.record_offers(snapshot, suggestions)
        return list({suggestion.text: suggestion for suggestion in suggestions}.values())[: max(count, 0)]

    def suggest_titles(self, position: Position, count: int = 5) -> list[Suggestion]:
        """Return the part of `suggest` that ghost text does not cover: the workspace's notes, in a link to one."""
        return self._references.suggest(self._document.get_cursor(position), count, is_automatic=True)

    def prepare_scorer(self, position: Position) -> WordScorer | None:
        """Return the scorer for the word at `position`, or None outside prose. It is valid until the next request."""
        location = self._locator.move_to(self._document.get_cursor(position))
        return self._prepare_scorer(location) if location else None

    def create_ghost_builder(self, position: Position, is_after_accept: bool) -> GhostTextBuilder | None:
        """Return None where there is no automatic ghost text. The builder is valid until the next request."""
        location = self._locate_word(self._document.get_cursor(position), is_automatic=True)
        return self._create_ghost_builder(location, is_after_accept) if location else None

    def _prepare_scorer(self, location: Location) -> WordScorer:
        return self._state.prepare_scorer(location.context, location.insertion.cursor.typed)

    def _apply_edit(self, start: Position, end: Position, text: str, is_user_edit: bool) -> None:
        change = self._document.edit(start, end, text)
        self.learning.record_edit(change, text, is_user_edit)
        if self._path:
            self._state.workspace.mark_edited(self._path)
        self._references.apply_change(change)
        self._offers.record_edit(change.start + change.inserted_length)
        if (finished_word := self._locator.apply_change(change)) and is_user_edit:
            self._state.learn_word(*finished_word)

    def _locate_word(self, cursor: Cursor, is_automatic: bool) -> Location | None:
        location = self._locator.move_to(cursor)
        if (
            location
            and is_automatic
            and not location.insertion.allows_automatic_suggestions(location.context.starts_sentence)
        ):
            return None
        return location

    def _take_snapshot(self, cursor: Cursor) -> CursorSnapshot:
        before, after, offset = self._document.get_text_around(cursor, self._offers.snapshot_length)
        return CursorSnapshot(offset + len(cursor.typed), before + cursor.typed, cursor.rest_of_word + after)

    def _create_ghost_builder(self, location: Location, is_after_accept: bool) -> GhostTextBuilder:
        scorer = self._prepare_scorer(location)
        return GhostTextBuilder(scorer, location.insertion, is_after_accept, self._state.create_deadline())


def _drop_blocked_compounds(suggestions: Iterable[Suggestion], scorer: WordScorer) -> list[Suggestion]:
    """Drop the suggestions that form a blocked word only with the text before them, such as `mail` after `e-`."""
    word_filter, before = scorer.pipeline.word_filter, scorer.context.before
    return [each for each in suggestions if not word_filter.completes_blocked_compound(before, each.text)]
