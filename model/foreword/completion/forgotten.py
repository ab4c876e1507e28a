"""A forgotten word is offered only where the open document has it."""

from collections.abc import Set
from functools import cached_property

from foreword.completion.context import Context
from foreword.store.forgotten_words import ForgottenWords, split_word_parts
from foreword.text.tokens import fold_case, normalize_text


class ForgottenWordFilter:
    def __init__(self, forgotten_words: ForgottenWords, exempt_words: Set[str], context: Context) -> None:
        self._forgotten_words, self._exempt_words, self._context = forgotten_words, exempt_words, context

    def allows_text(self, text: str) -> bool:
        if not self._forgotten_words:
            return True
        text = fold_case(normalize_text(text))
        words = {text, *split_word_parts(text)} - self._exempt_words
        return all(self._is_in_document(word) for word in words if word in self._forgotten_words)

    def _is_in_document(self, word: str) -> bool:
        return word in self._context.document.counts.by_word or word in self._nearby_words

    @cached_property
    def _nearby_words(self) -> Set[str]:
        return split_word_parts(fold_case(normalize_text(f"{self._context.before} {self._context.after}")))
