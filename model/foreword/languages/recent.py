"""The languages that the user has most recently typed in. They set the initial language of a new document."""

from contextlib import suppress
from pathlib import Path

from foreword.errors import ForewordError
from foreword.languages.codes import ENGLISH, LANGUAGES

_MAX_LANGUAGE_COUNT = 4
# A few words typed in someone else's file must not change the user's language.
_MIN_WORDS_TO_SWITCH = 8


def get_languages_path(personal_store: Path) -> Path:
    return personal_store.with_name("languages.txt")


class RecentLanguages:
    def __init__(self) -> None:
        self._path: Path | None = None
        self.codes = [ENGLISH]  # most recent first
        self._other_language_word_count = 0

    def set_path(self, path: Path | None) -> None:
        """Load and persist the codes in `path`, if given. The file is not created if the user writes only English."""
        is_new, self._path = path != self._path, path
        with suppress(OSError):
            saved_codes = path.read_text("ascii", "replace").split() if path and is_new else ()
            self.codes = [code for code in saved_codes if code in LANGUAGES] or self.codes

    def record_word(self, code: str) -> None:
        """Record that the user has typed a word in the language `code`."""
        self._other_language_word_count = 0 if code == self.codes[0] else self._other_language_word_count + 1
        if self._other_language_word_count < _MIN_WORDS_TO_SWITCH:
            return
        self.codes = list(dict.fromkeys([code, *self.codes]))[:_MAX_LANGUAGE_COUNT]
        if self._path:
            # Deferred: it adds 2 ms to start-up.
            from foreword.io.atomic import write_atomically

            # A failed write only delays detection by a word or two in the next document.
            with suppress(OSError, ForewordError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with write_atomically(self._path) as temporary_path:
                    temporary_path.write_text(" ".join(self.codes), "ascii")
