"""The text editor of `foreword try`."""

import re

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import AfterInput
from prompt_toolkit.styles import Style

from foreword.completion.suggestion import Suggestion
from foreword.session.draft import Draft
from foreword.text.positions import Position
from foreword.text.spacing import should_defer_space, should_insert_deferred_space

KEY_HELP = "Tab accepts, Ctrl+Right takes one word, Alt+number picks from the list, Ctrl+D quits."
_STYLE = Style.from_dict({"bottom-toolbar": "noreverse", "faint": "ansibrightblack", "word": "bold"})


class TerminalEditor:
    """A terminal text editor that shows ghost text at the end of the text, and the suggestion list below it."""

    def __init__(self, draft: Draft, count: int) -> None:
        self._draft, self._list_length = draft, count
        self._ghost_text = ""
        self._is_space_pending = False
        self._suggestions = draft.suggest(draft.end, count)
        self._session: PromptSession[str] = PromptSession(
            multiline=True,
            key_bindings=self._build_key_bindings(),
            input_processors=[AfterInput(lambda: self._ghost_text, style="class:faint")],
            bottom_toolbar=self._render_list,
            style=_STYLE,
        )
        self._buffer = self._session.default_buffer
        self._buffer.on_text_changed += self._refresh_suggestions
        self._buffer.on_cursor_position_changed += self._refresh_suggestions

    def run(self) -> str:
        """Run the editor until the user quits, and return the text."""
        return self._session.prompt()

    def _refresh_suggestions(self, buffer: Buffer) -> None:
        document = buffer.document
        self._is_space_pending = False
        if document.text != self._draft.text:
            self._draft.reload(document.text)
        cursor = Position(document.cursor_position_row, document.cursor_position_col)
        ghost = self._draft.ghost(cursor) if document.is_cursor_at_the_end else None
        self._ghost_text = ghost.text.removeprefix(ghost.typed) if ghost else ""
        self._suggestions = self._draft.suggest(cursor, self._list_length)

    def _render_list(self) -> StyleAndTextTuples:
        fragments: StyleAndTextTuples = []
        for number, suggestion in enumerate(self._suggestions, 1):
            fragments += [
                ("class:faint", f"{number} "),
                ("class:word", suggestion.text.strip()),
                ("class:faint", f" {suggestion.probability:.0%}   "),
            ]
        return fragments

    def _accept_list_item(self, suggestion: Suggestion) -> None:
        self._buffer.delete_before_cursor(len(suggestion.typed))
        self._buffer.delete(len(suggestion.rest))
        self._accept_text(suggestion.text)

    def _accept_text(self, text: str) -> None:
        if text:
            self._buffer.insert_text(text)
            self._is_space_pending = should_defer_space(text)

    def _build_key_bindings(self) -> KeyBindings:
        bindings = KeyBindings()

        @bindings.add("tab")
        def accept_ghost_text(_: KeyPressEvent) -> None:
            self._accept_text(self._ghost_text)

        @bindings.add("<any>", filter=Condition(lambda: self._is_space_pending), save_before=lambda _: False)
        def type_after_accept(event: KeyPressEvent) -> None:
            self._is_space_pending = False
            if event.data.isprintable():
                space = " " if should_insert_deferred_space(event.data) else ""
                self._buffer.insert_text(space + event.data)

        @bindings.add("c-right")
        def accept_word(_: KeyPressEvent) -> None:
            if word := re.match(r"\s*\S+", self._ghost_text):
                remaining_text = self._ghost_text[word.end() :]
                self._buffer.insert_text(word[0])
                self._ghost_text = remaining_text
            else:
                self._buffer.cursor_position += self._buffer.document.find_next_word_ending() or 0

        def accept_numbered_item(event: KeyPressEvent) -> None:
            if (index := int(event.data) - 1) < len(self._suggestions):
                self._accept_list_item(self._suggestions[index])

        for digit in "123456789":
            bindings.add("escape", digit)(accept_numbered_item)

        @bindings.add("c-c")
        @bindings.add("c-d")
        def exit_editor(event: KeyPressEvent) -> None:
            self._ghost_text = ""
            event.app.exit(result=self._buffer.text)

        return bindings
