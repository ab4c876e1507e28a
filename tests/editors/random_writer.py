"""A seeded random writer for any editor, and the reference model of the deferred space that its text must match.

Configure the editor as follows, and serve it with the `phrase_model` fixture:

- `(` and `[` are auto-closed. A closing bracket always overtypes, and Backspace in an empty pair deletes both.
- An explicit save trims all trailing whitespace. An auto-save trims it too, except directly before the cursor.
"""

import random
import re
import time
from collections import Counter
from itertools import pairwise
from typing import ClassVar, Protocol

from editors.harness import wait_until, wait_until_equal
from editors.typist import PHRASES

BRACKET_PAIRS = {"(": ")", "[": "]"}
TRAILING_WHITESPACE = re.compile(r"[ \t]+$", re.MULTILINE)
WORD_PREFIX = re.compile(r"[\w']*\Z")
WORDS = [word for phrase in PHRASES for word in phrase.split()]
NEXT_WORDS = dict(pair for phrase in PHRASES for pair in pairwise(phrase.split()))


class EditorDriver(Protocol):
    """One buffer of a real editor. Offsets count code points from the start of the text."""

    def type_keys(self, text: str, interval: float) -> None:
        """Type each character of `text`, `interval` seconds apart. A newline is the Enter key."""

    def get_ghost_text(self) -> str:
        """Wait for pending requests, then return the ghost text, or "" if there is none."""

    def accept_ghost_text(self) -> None:
        """Accept the whole ghost text."""

    def accept_ghost_word(self, ghost_text: str) -> str:
        """Accept one word of `ghost_text`, and return the prefix of it that the editor defines as one word."""

    def accept_list_item(self) -> str | None:
        """Open the list, accept its first item and return the text that it inserts. Return None if there is none."""

    def move_cursor(self, offset: int) -> None: ...

    def delete_backward(self) -> None: ...

    def undo(self) -> None: ...

    def redo(self) -> None: ...

    def save(self) -> None:
        """Save explicitly, with a command that does not move the cursor, and wait for the save to finish."""

    def get_state(self) -> tuple[str, int]:
        """Return the text and the cursor offset."""


def trim_trailing_whitespace(text):
    return TRAILING_WHITESPACE.sub("", text)


class TextModel:
    """The expected text. A whole accept sets `is_space_pending`; a letter or digit typed next gets a space first."""

    def __init__(self, text="", cursor=0):
        self.text, self.cursor, self.is_space_pending = text, cursor, False
        self.history = {text}
        self.deferred_space_count = 0

    @property
    def before(self):
        return self.text[: self.cursor]

    @property
    def after(self):
        return self.text[self.cursor :]

    def set_state(self, text, cursor):
        self.text, self.cursor, self.is_space_pending = text, cursor, False
        self.history.add(text)

    def insert_text(self, text, suffix=""):
        """Insert `text` before the cursor and `suffix` after it."""
        self.set_state(self.before + text + suffix + self.after, self.cursor + len(text))

    def type_character(self, character):
        if self.is_space_pending and character.isalnum():
            # An editor may insert the space before or after it inserts the character.
            self.history.add(self.before + character + self.after)
            self.insert_text(" ")
            self.deferred_space_count += 1
        if character in BRACKET_PAIRS.values() and self.after.startswith(character):
            self.move_cursor(self.cursor + 1)
        else:
            self.insert_text(character, BRACKET_PAIRS.get(character, ""))

    def apply_accept(self, text, replaced_length=0):
        """Apply a whole accept of `text`, which replaces `replaced_length` characters before the cursor."""
        start = self.cursor - replaced_length
        self.set_state(self.text[:start] + text + self.after, start + len(text))
        self.is_space_pending = not text[-1].isspace()

    def move_cursor(self, offset):
        self.set_state(self.text, offset)

    def delete_backward(self):
        is_in_empty_pair = BRACKET_PAIRS.get(self.before[-1]) == self.after[:1]
        self.set_state(self.before[:-1] + self.after[is_in_empty_pair:], self.cursor - 1)

    def apply_save(self):
        """Trim trailing whitespace. A save that edits nothing is not an input at the cursor, and keeps the flag."""
        trimmed = trim_trailing_whitespace(self.text)
        if trimmed != self.text:
            row, column = self.before.count("\n"), len(self.before.rpartition("\n")[2])
            lines = trimmed.split("\n")
            self.set_state(trimmed, sum(len(line) + 1 for line in lines[:row]) + min(column, len(lines[row])))

    def has_auto_save_edit(self):
        """Return whether an auto-save would trim anything."""
        return any(match.end() != self.cursor for match in TRAILING_WHITESPACE.finditer(self.text))

    def is_in_history(self, text):
        """Return whether `text` is an earlier text, apart from trailing whitespace that an auto-save trimmed."""
        if text in self.history:
            return True
        trimmed, lines = trim_trailing_whitespace(text), text.split("\n")
        return any(
            trim_trailing_whitespace(entry) == trimmed
            and all(map(str.startswith, entry.split("\n"), lines, strict=True))
            for entry in self.history
        )


class RandomWriter:
    """Applies random steps to a driver and to a `TextModel`, and compares the two after each step.

    A subclass can override any `step_*` method, and `STEP_WEIGHTS` to add or remove steps.
    """

    STEP_WEIGHTS: ClassVar = {
        "step_type": 26,
        "step_accept": 30,
        "step_accept_word": 6,
        "step_accept_list_item": 4,
        "step_punctuate": 3,
        "step_type_bracket": 4,
        "step_break_line": 3,
        "step_move": 10,
        "step_delete": 6,
        "step_undo": 3,
        "step_redo": 1,
        "step_save": 4,
    }
    # The minimum number of each event in 1,000 steps. A run with fewer has not tested the deferred space.
    MIN_EVENT_COUNTS: ClassVar = {
        "accept": 60,
        "mid-line accept": 15,
        "word accept": 8,
        "list accept": 10,
        "deferred space": 25,
        "habitual space": 10,
        "undo": 10,
        "redo": 3,
        "trim": 3,
    }

    def __init__(self, driver: EditorDriver, seed: int, interval: float):
        self.driver, self.interval = driver, interval
        self.rng = random.Random(seed)
        self.model = TextModel(*driver.get_state())
        self.event_counts = Counter()
        self.log = []

    def run(self, step_count=1000):
        for index in range(step_count):
            [step] = self.rng.choices(list(self.STEP_WEIGHTS), list(self.STEP_WEIGHTS.values()))
            self.log.append(f"{index}: {step} at {self.model.before[-30:]!r} | {self.model.after[:15]!r}")
            try:
                getattr(self, step)()
                # The time of an auto-save is unknown, so leave it nothing to trim in a later step.
                if self.model.has_auto_save_edit():
                    self.step_save()
                self.assert_state_matches()
            except AssertionError as error:
                error.add_note("\n".join([f"Expected {(self.model.text, self.model.cursor)!r}", *self.log[-12:]]))
                raise
        self.event_counts["deferred space"] = self.model.deferred_space_count
        for event, min_count in self.MIN_EVENT_COUNTS.items():
            assert self.event_counts[event] >= min_count * step_count // 1000, f"Too few {event}: {self.event_counts}"

    def assert_state_matches(self):
        wait_until_equal(self.driver.get_state, (self.model.text, self.model.cursor), timeout=30)

    def type_text(self, text):
        self.log.append(f"    type {text!r}")
        self.driver.type_keys(text, self.interval)
        for character in text:
            self.model.type_character(character)

    def choose_next_word(self):
        previous_word = WORD_PREFIX.search(self.model.before.rstrip(" "))[0]
        return NEXT_WORDS.get(previous_word) or self.rng.choice(PHRASES).split()[0]

    def choose_continuation(self):
        """Return the rest of the word at the cursor, or else the next word with any separator that the writer types."""
        prefix = WORD_PREFIX.search(self.model.before)[0]
        if self.model.is_space_pending:
            is_habitual = self.rng.random() < 0.35
            self.event_counts["habitual space"] += is_habitual
            return " " * is_habitual + self.choose_next_word()
        if prefix and (words := [word for word in WORDS if word.startswith(prefix) and word != prefix]):
            return self.rng.choice(words).removeprefix(prefix)
        needs_separator = self.model.before[-1:] not in ("", " ", "\n", *BRACKET_PAIRS)
        return " " * needs_separator + self.choose_next_word()

    def record_accept(self, event, text, replaced_length=0):
        """Apply a whole accept to the model. Usually type again one interval later, before any comparison."""
        self.log.append(f"    {event} {text!r}")
        self.event_counts[event] += 1
        self.event_counts["mid-line accept"] += self.model.after[:1] not in ("", "\n")
        self.model.apply_accept(text, replaced_length)
        if self.rng.random() < 0.6:
            time.sleep(self.interval)
            self.rng.choices([self.step_type, self.step_punctuate, self.step_type_bracket], [8, 2, 1])[0]()

    def get_ghost_text(self):
        ghost_text = self.driver.get_ghost_text()
        assert not ghost_text.isspace(), f"The ghost text {ghost_text!r} is invisible"
        return ghost_text

    def step_type(self):
        self.type_text(self.choose_continuation()[: self.rng.choice([1, 2, 2, 3])])

    def step_punctuate(self):
        self.type_text(self.rng.choice([",", ", ", ";", ".", "'s", " -", " ", "7"]))

    def step_type_bracket(self):
        next_character = self.model.after[:1]
        if next_character in BRACKET_PAIRS.values():
            self.type_text(next_character)
        elif next_character in ("", " ", "\n"):  # Editors disagree on auto-closing before other characters.
            self.type_text(self.rng.choice(["", " "]) + self.rng.choice(list(BRACKET_PAIRS)))
        else:
            self.step_type()

    def step_break_line(self):
        line = self.model.before.rpartition("\n")[2]
        # Editors disagree on the indentation after any other line break.
        if self.model.after[:1] in ("", "\n") and line[:1].isalpha() and line.rstrip()[-1] not in BRACKET_PAIRS:
            self.type_text("\n")
        else:
            self.move_cursor(len(self.model.text))

    def step_accept(self):
        if ghost_text := self.get_ghost_text():
            self.driver.accept_ghost_text()
            self.record_accept("accept", ghost_text)
        else:
            self.step_type()

    def step_accept_word(self):
        if ghost_text := self.get_ghost_text():
            word = self.driver.accept_ghost_word(ghost_text)
            self.log.append(f"    word accept {word!r}")
            self.event_counts["word accept"] += 1
            self.model.insert_text(word)
        else:
            self.step_type()

    def step_accept_list_item(self):
        """Type the start of a new word, and complete it from the list."""
        if re.match(r"[\w']", self.model.after):
            self.step_move()
            return
        prefix = self.choose_next_word()[:2]
        self.type_text(" " * (self.model.before[-1:] not in ("", " ", "\n")) + prefix)
        self.assert_state_matches()
        if item := self.driver.accept_list_item():
            self.record_accept("list accept", item, len(prefix))

    def move_cursor(self, offset):
        if offset != self.model.cursor:
            self.log.append(f"    move to {offset}")
            self.driver.move_cursor(offset)
            self.model.move_cursor(offset)

    def step_move(self):
        """Move to the end of the text, the end of a line, either end of a word, or any offset."""
        pattern = self.rng.choice([r"\Z", r"\Z", r"(?m)$", r"(?<=\w)\b", r"(?<=\w)\b", r"\b(?=\w)", r""])
        self.move_cursor(self.rng.choice([match.start() for match in re.finditer(pattern, self.model.text)] or [0]))

    def step_delete(self):
        for index in range(self.rng.choice([1, 1, 2, 3])):
            line = self.model.before.rpartition("\n")[2]
            # In indentation, Backspace deletes to a tab stop.
            if self.model.cursor == 0 or (len(line) > 1 and line.isspace()) or self.model.has_auto_save_edit():
                break
            time.sleep(self.interval if index else 0)
            self.driver.delete_backward()
            self.model.delete_backward()

    def apply_history_command(self, event, command):
        """Run undo or redo. Editors group edits differently, so the result may be any text in the model's history."""
        command()
        text, cursor = wait_until(self.driver.get_state, lambda state: self.model.is_in_history(state[0]), timeout=30)
        self.log.append(f"    {event} to offset {cursor} of {len(text)}")
        if text != self.model.text:
            self.event_counts[event] += 1
        self.model.set_state(text, cursor)

    def step_undo(self):
        self.apply_history_command("undo", self.driver.undo)
        if self.rng.random() < 0.6:
            self.apply_history_command("redo", self.driver.redo)

    def step_redo(self):
        """Redo outside an undo step. The redo stack is usually empty, and editors then disagree on the flag."""
        if not self.model.is_space_pending:
            self.apply_history_command("redo", self.driver.redo)

    def step_save(self):
        self.log.append("    save")
        self.event_counts["trim"] += TRAILING_WHITESPACE.search(self.model.text) is not None
        self.driver.save()
        self.model.apply_save()
