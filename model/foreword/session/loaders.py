"""Change detection for the sources that come from files. Each change yields a new source object."""

from collections.abc import Collection
from pathlib import Path

from foreword.completion.models import ErrorHandler
from foreword.completion.sources.personal import PersonalSource, split_count_rows
from foreword.completion.sources.word_lists import WordListSource
from foreword.errors import ForewordError
from foreword.index.sorted_counts import SortedCounts
from foreword.io.word_list_files import get_affix_path, read_word_list
from foreword.languages.bundle import get_file_stamps
from foreword.learning.passages import join_passages
from foreword.store.forgotten_words import ForgottenWords
from foreword.store.personal_reader import PersonalReader, StoreVersion
from foreword.workspace.workspace import normalize_path

# Every passage is searched once a word.
_MAX_PASSAGE_LINK_COUNT = 2000


class PersonalStoreLoader:
    def __init__(self, path: Path, on_error: ErrorHandler, *, offers_words: bool) -> None:
        """Without `offers_words`, only `forgotten_words` is loaded."""
        self._reader, self.offers_words = PersonalReader(path, on_error), offers_words
        self.source: PersonalSource | None = None
        self.forgotten_words = ForgottenWords()
        self._version: StoreVersion | None = None
        self._counts = SortedCounts()
        self._forms: dict[str, str] = {}

    def reload_if_changed(self) -> bool:
        """Return whether the store had changed, in this process or another."""
        if (version := self._reader.poll_version()) == self._version:
            return False
        self._version = version
        self.forgotten_words = self._reader.read_suppressed_words()
        if self.offers_words:
            self._load_changed_words()
            passages = join_passages(self._reader.read_links(_MAX_PASSAGE_LINK_COUNT))
            self.source = PersonalSource(self._counts, self._forms, passages, self._reader.read_followers)
        return True

    def close(self) -> None:
        self._reader.close()

    def _load_changed_words(self) -> None:
        changes = self._reader.read_changed_words()
        counts, forms = split_count_rows(changes.words)
        if changes.is_complete:
            self._counts, self._forms = SortedCounts(counts), forms
            return
        for word, count in counts.items():
            self._forms.pop(word, None)
            self._counts.add(word, count - self._counts.by_word.get(word, 0))
        self._forms |= forms


class WordListLoader:
    def __init__(self, words: Collection[str], paths: Collection[str | Path], on_error: ErrorHandler) -> None:
        self._words, self._paths, self._on_error = words, list(map(normalize_path, paths)), on_error
        self._watched_paths = [*self._paths, *filter(None, map(get_affix_path, self._paths))]
        self._stamps: list[object] = []
        self.source = WordListSource(words)

    def reload_if_changed(self) -> bool:
        """Return whether a file had changed."""
        if not self._paths or (stamps := get_file_stamps(self._watched_paths)) == self._stamps:
            return False
        self._stamps, entries = stamps, []
        for path in self._paths:
            try:
                entries += read_word_list(path)
            except ForewordError as error:
                self._on_error(error)
        self.source = WordListSource(self._words, entries)
        return True
