"""Selecting the language at a position, and opening and closing the languages' models."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from foreword.completion.context import Context
from foreword.completion.models import ErrorHandler, LanguageModels
from foreword.errors import ForewordError
from foreword.index.document_index import DocumentIndex
from foreword.languages.bundle import ModelName, build_bundle, resolve_languages
from foreword.languages.cache import LanguageCache
from foreword.languages.codes import ENGLISH
from foreword.languages.coverage import has_word_coverage
from foreword.languages.recent import RecentLanguages
from foreword.languages.sample import CursorText, find_nearest_words
from foreword.languages.tracker import LanguageTracker, is_likely_english
from foreword.session.errors import ErrorReporter
from foreword.session.language import OpenLanguage
from foreword.store.reader import StoreError

# Limits on the languages other than the primary one. Each takes about 25 MB.
MAX_OPEN_LANGUAGE_COUNT = 3
IDLE_TIMEOUT_SECONDS = 300


class LanguageSelection(NamedTuple):
    language: OpenLanguage
    models_fit_text: bool
    detected_code: str | None = None
    is_provisional: bool = False  # while a store or the identifier is being built


@dataclass
class _DocumentLanguage:
    code: str | None
    abbreviations: frozenset[str]  # of all the languages that the document has been seen to use


class LanguageRouter:
    """The `primary` language is always open: English if `names` includes it, or else the first of them.

    Unless `waits_for_stores`, text whose store is still being built is served as text that no model fits.
    """

    def __init__(
        self, names: Sequence[ModelName], recent: RecentLanguages, waits_for_stores: bool, errors: ErrorReporter
    ) -> None:
        self._names, self._waits, self._errors, self._cache = names, waits_for_stores, errors, LanguageCache()
        codes = resolve_languages(names)
        self._tracker = LanguageTracker(codes, recent, self._cache, waits_for_stores) if len(codes) > 1 else None
        self._open_languages: dict[str, OpenLanguage] = {}
        self._documents: WeakKeyDictionary[DocumentIndex, _DocumentLanguage] = WeakKeyDictionary()
        self._last_selection: tuple[Context, LanguageSelection] | None = None
        self.primary = self._open_primary(ENGLISH if ENGLISH in codes else next(iter(codes), None))

    def select_language(self, context: Context) -> LanguageSelection:
        """Switch the context's document to the language there, and open its models if necessary."""
        if (last := self._last_selection) and last[0] is context and not last[1].is_provisional:
            return last[1]
        selection = self._switch_language(context)
        selection.language.last_use_time = time.monotonic()
        self._last_selection = context, selection
        return selection

    def get_abbreviations(self, document: DocumentIndex) -> frozenset[str]:
        state = self._documents.get(document)
        return state.abbreviations if state else self.primary.models.abbreviations

    def close_idle_languages(self, in_use: OpenLanguage | None) -> bool:
        """Close the languages that have timed out or exceed the limit, and return whether there were any."""
        if not (languages := self._open_languages):
            return False
        min_use_time = time.monotonic() - IDLE_TIMEOUT_SECONDS
        codes = sorted(languages, key=lambda code: -languages[code].last_use_time)
        idle_codes = [
            code
            for rank, code in enumerate(codes)
            if languages[code] is not in_use
            and (rank >= MAX_OPEN_LANGUAGE_COUNT or languages[code].last_use_time <= min_use_time)
        ]
        for code in idle_codes:
            self._close_language(code)
        if idle_codes and not languages and self._tracker:
            self._tracker.close()
        return bool(idle_codes)

    def close(self) -> None:
        if self._tracker:
            self._tracker.close()
        for code in list(self._open_languages):
            self._close_language(code)
        self.primary.models.close()

    def _switch_language(self, context: Context) -> LanguageSelection:
        primary = self.primary.models
        text = CursorText(context.cased_tokens, context.cursor_index, context.before, context.after)
        words = find_nearest_words(text)
        if not (state := self._documents.get(context.document)):
            state = self._documents[context.document] = _DocumentLanguage(None, primary.abbreviations)
        code, detected_code, language = primary.bundle.language, None, None
        try:
            if self._tracker:
                code = detected_code = self._detect_language(self._tracker, text, words, state.code)
                state.code = code or state.code
            if code == primary.bundle.language and not primary.bundle.is_interim:
                language = self.primary
            elif code:
                language = self._get_language(code)
        except ForewordError as error:
            self._errors.report_once(error)
            language = self.primary
        if not language:
            return LanguageSelection(self.primary, False, detected_code, is_provisional=True)
        models = language.models
        if models.abbreviations is not state.abbreviations and not models.abbreviations <= state.abbreviations:
            state.abbreviations |= models.abbreviations
        # English is the fallback for text in any language, so only its coverage is in doubt.
        is_covered = models.bundle.language != ENGLISH or has_word_coverage(words, models.is_known_word)
        return LanguageSelection(language, is_covered, detected_code, models.bundle.is_interim)

    def _detect_language(
        self, tracker: LanguageTracker, text: CursorText, nearest_words: list[str], current_code: str | None
    ) -> str | None:
        current_code = current_code or tracker.initial_language
        if current_code == ENGLISH and is_likely_english(nearest_words, self.primary.models.get_english_frequency):
            return ENGLISH
        return tracker.detect_language(text, current_code)

    def _get_language(self, code: str) -> OpenLanguage | None:
        """Return None while the language has no store."""
        language = self._open_languages.get(code)
        if language and not language.models.bundle.is_interim:
            return language
        if not (path := self._cache.wait_for_file(code) if self._waits else self._cache.request_file(code)):
            return None
        if not language or path not in language.models.bundle.stores:
            self._close_language(code)
            language = self._open_languages[code] = self._open_language(code, path, self._errors.report_once)
        return language

    def _open_primary(self, code: str | None) -> OpenLanguage:
        on_open_error = self._errors.report_or_raise
        if code and code != ENGLISH:
            try:
                return self._open_language(code, self._wait_for_store(code), on_open_error)
            except ForewordError as error:
                on_open_error(error)
                code, self._tracker = None, None
        return OpenLanguage(LanguageModels(build_bundle(self._names, code), on_open_error, self._errors.report_once))

    def _open_language(self, code: str, path: Path, on_open_error: ErrorHandler) -> OpenLanguage:
        """If the cached store at `path` is damaged, rebuild it."""
        try:
            bundle = build_bundle(self._names, code, path)
            return OpenLanguage(LanguageModels(bundle, on_open_error, self._errors.report_once))
        except StoreError as error:
            if error.path != path:
                raise
            self._cache.discard_file(code, error)
            return self._open_language(code, self._wait_for_store(code), on_open_error)

    def _wait_for_store(self, code: str) -> Path:
        return self._cache.wait_for_file(code, require_full=self._waits)

    def _close_language(self, code: str) -> None:
        if language := self._open_languages.pop(code, None):
            self._last_selection = None
            language.models.close()
