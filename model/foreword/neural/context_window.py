"""Selects the full context or a short one, so that the model responds quickly after a cursor jump."""

from foreword.neural.runtime import Transformer
from foreword.neural.tokenizer import ContextTokens, TokenSequence

# The short context has as many tokens as the model can process in this time, clamped to the two limits.
_SHORT_CONTEXT_SECONDS = 0.6
_MIN_SHORT_LENGTH, _MAX_SHORT_LENGTH = 48, 256


class ContextWindow:
    """The short context has its own key-value cache, so that processing the full context does not evict it."""

    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer
        self._full, self._short = transformer.create_cache(), transformer.create_cache()
        self.cache = self._full  # of the context that was selected last
        self._skipped: TokenSequence = ()  # the prefix of the text that the short context omits
        self._backlog: TokenSequence = ()  # the full context, while the short one is in use

    @property
    def has_backlog(self) -> bool:
        return bool(self._backlog)

    def select_tokens(self, context: ContextTokens, is_urgent: bool) -> TokenSequence:
        """Return the tokens to predict from: all of `context`, or its end if `is_urgent` and too much is unread."""
        preamble, text = context
        short_length = self._get_short_length()
        cold_start_count = len(preamble) + short_length
        is_same_text = 0 < len(self._skipped) < len(text) and text[: len(self._skipped)] == self._skipped
        skipped = self._skipped if is_same_text else text[:-short_length]
        if (short_unread_count := self._short.count_unread(preamble + text[len(skipped) :])) > cold_start_count:
            skipped, short_unread_count = text[:-short_length], cold_start_count
        # Switch to the full context once it has no more unread tokens than the short one.
        if not is_urgent or not skipped or self._full.count_unread(preamble + text) <= max(short_unread_count, 1):
            self.cache, self._skipped, self._backlog = self._full, (), ()
            return preamble + text
        self.cache, self._skipped, self._backlog = self._short, skipped, preamble + text
        return preamble + text[len(skipped) :]

    def read_backlog(self) -> None:
        """Read a few more tokens of the full context."""
        self._transformer.read_step(self._full, self._backlog)
        if not self._full.count_unread(self._backlog):
            self._backlog = ()

    def _get_short_length(self) -> int:
        length = int(_SHORT_CONTEXT_SECONDS / self._transformer.seconds_per_token)
        return min(max(length, _MIN_SHORT_LENGTH), _MAX_SHORT_LENGTH)
