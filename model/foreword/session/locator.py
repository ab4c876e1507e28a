"""From a cursor in a document to the context of the word there. This is where a document is reparsed."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from foreword.completion.context import TEXT_RADIUS, TOKEN_RADIUS, Context
from foreword.completion.rendering.insertion import Insertion, find_insertion
from foreword.errors import ForewordError
from foreword.index.document_index import BlockTokens, DocumentIndex
from foreword.session.state import SessionState
from foreword.text.document import Change, Cursor, Document
from foreword.text.terms import get_term_prefix
from foreword.text.tokens import CURSOR, MAX_WORD_LENGTH, find_word_span, fold_case, normalize_text


class Location(NamedTuple):
    insertion: Insertion
    context: Context


class _Surroundings(NamedTuple):
    """The text of a block around one word, which the word's letters do not change."""

    block_index: int
    before: str
    after: str


class _ActiveWord(NamedTuple):
    surroundings: _Surroundings
    context: Context | None  # None outside prose


class Locator:
    """Keeps the last context for as long as only the letters of its word change."""

    def __init__(
        self, document: Document[BlockTokens], index: DocumentIndex, state: SessionState, path: Path | None
    ) -> None:
        self._document, self._index, self._state, self._path = document, index, state, path
        self._active: _ActiveWord | None = None
        # In a term, each request first tries the last run of letters, which is not prose. This spares that reparse.
        self._last_non_prose: _Surroundings | None = None

    def move_to(self, cursor: Cursor) -> Location | None:
        """Make the word at `cursor` the active one. Return None outside prose."""
        if location := self._locate_word(cursor):
            return location
        # In a term with digits, underscores or dots, everything after its last hyphen counts as the typed letters.
        typed = get_term_prefix(cursor.before, cursor.typed).rpartition("-")[2]
        if len(typed) <= len(cursor.typed):
            return None
        return self._locate_word(cursor._replace(before=cursor.before[: len(cursor.typed) - len(typed)], typed=typed))

    def probe_context(self, block_index: int, before: str, after: str) -> Context | None:
        """Return the context of a word inserted between `before` and `after`, or None outside prose.

        The word does not stay active, so nothing that is typed there is learned.
        """
        separator = " " if before[-1:].strip() else ""
        context = self._activate_word(Cursor(block_index, before + separator, "", "", " " + after))
        self.clear_active_word()
        return context

    def apply_change(self, change: Change) -> tuple[Context, str] | None:
        """Return the active word's context and folded text, if `change` has typed past the end of that word."""
        if not (active := self._active):
            return None
        word = active.context and self._find_finished_word(active.surroundings, active.context, change)
        block_index = active.surroundings.block_index
        if word or change.blocks != range(block_index, block_index + 1):
            self.clear_active_word()
        return (active.context, word) if active.context and word else None

    def clear_active_word(self) -> None:
        self._active = self._last_non_prose = None

    def _locate_word(self, cursor: Cursor) -> Location | None:
        insertion = find_insertion(cursor, self._is_known_word, self._document.markup.non_breaking_space)
        context = insertion and self._activate_word(insertion.cursor)
        return Location(insertion, context) if insertion and context else None

    def _is_known_word(self, word: str) -> bool:
        router, context = self._state.router, self._active and self._active.context
        language = router.select_language(context).language if context else router.primary
        return language.models.is_known_word(word) or word in self._index.counts.by_word

    def _find_finished_word(self, around: _Surroundings, context: Context, change: Change) -> str | None:
        if around.block_index != change.blocks.start or not 0 <= change.start - context.offset <= MAX_WORD_LENGTH:
            return None
        text, start = self._document.blocks[around.block_index].text, len(around.before)
        _, end = find_word_span(text, start)
        is_past_end = change.start <= context.offset + end - start < change.start + change.inserted_length
        return fold_case(normalize_text(text[start:end])) if is_past_end and text[end : end + 1] not in "'’" else None

    def _activate_word(self, cursor: Cursor) -> Context | None:
        # Abbreviations decide where sentences end, and they come with the language, so a new language forces a reparse.
        router = self._state.router
        if (abbreviations := router.get_abbreviations(self._index)) is not self._document.abbreviations:
            self._document.abbreviations = abbreviations
            self.clear_active_word()
            self._document.invalidate_blocks()
        surroundings = _Surroundings(cursor.block_index, cursor.before, cursor.after)
        if self._active and self._active.surroundings == surroundings:
            return self._active.context
        if surroundings == self._last_non_prose:
            return None
        self._active = _ActiveWord(surroundings, context := self._build_context(cursor))
        if not context:
            self._last_non_prose = surroundings
            return None
        if self._last_non_prose and self._last_non_prose.block_index != cursor.block_index:
            self._last_non_prose = None  # An edit in this block may turn it into prose.
        router.select_language(context)
        return context if router.get_abbreviations(self._index) is abbreviations else self._activate_word(cursor)

    def _build_context(self, cursor: Cursor) -> Context | None:
        if message := self._document.markup.get_limit_message(cursor.before.rpartition("\n")[2]):
            self._state.errors.report_once(ForewordError(message))
            return None
        earlier, current, later = self._document.parse_around(cursor)
        if CURSOR not in current.written:
            return None
        cursor_index = sum(len(block.written) for block in earlier) + current.written.index(CURSOR)
        start, stop = max(cursor_index - TOKEN_RADIUS, 0), cursor_index + TOKEN_RADIUS
        blocks = (*earlier, current, *later)
        cased_tokens = _slice_concatenation((block.written for block in blocks), start, stop)
        tokens = _slice_concatenation((block.folded for block in blocks), start, stop)
        before, after, offset = self._document.get_text_around(cursor, TEXT_RADIUS)
        is_code = self._document.markup.is_code
        return Context(
            self._index, before, after, offset, tokens, cased_tokens, cursor_index - start, self._path, is_code
        )


def _slice_concatenation(lists: Iterable[list[str]], start: int, stop: int) -> list[str]:
    """Return a slice of the concatenated `lists`, without copying what lies outside it."""
    result: list[str] = []
    for tokens in lists:
        result += tokens[max(start, 0) : max(stop, 0)]
        start, stop = start - len(tokens), stop - len(tokens)
    return result
