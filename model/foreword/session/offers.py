"""What a draft has offered: ghost text stays while it is typed along, and an accept is recognized afterwards.

Both compare text and not edits, because editors send one accept as one edit or as many.
"""

from collections.abc import Iterable
from typing import NamedTuple

from foreword.completion.suggestion import Suggestion

# An offer belongs to a position while this many characters on either side are unchanged.
ANCHOR_LENGTH = 40
# Only an accept inserts this many characters between two requests.
_MIN_ACCEPT_LENGTH = 2
_MAX_OFFER_COUNT = 128


class CursorSnapshot(NamedTuple):
    offset: int
    before: str  # ends at the cursor
    after: str


class _Offer(NamedTuple):
    """A suggestion, as the text around the cursor once it is accepted."""

    request_offset: int
    end_offset: int
    before: str  # the anchor and the suggestion's text
    after: str
    probability: float

    def get_remainder(self, cursor: CursorSnapshot) -> str | None:
        """Return the part of the offer that lies after `cursor`, or None if the text differs from the offer."""
        typed_length = len(self.before) - (self.end_offset - cursor.offset)
        is_match = (
            0 <= typed_length <= len(self.before)
            and cursor.before.endswith(self.before[:typed_length])
            and cursor.after.startswith(self.after)
        )
        return self.before[typed_length:] if is_match else None


class OfferHistory:
    def __init__(self) -> None:
        self._ghost: _Offer | None = None
        self._offers: list[_Offer] = []
        self._accepted: _Offer | None = None
        self._last_request_offset = 0

    @property
    def snapshot_length(self) -> int:
        """The number of characters that a `CursorSnapshot` must hold on each side."""
        return max([len(offer.before) for offer in self._offers], default=0) + ANCHOR_LENGTH

    def record_edit(self, end_offset: int) -> None:
        """Drop the ghost text and the accept that lie after `end_offset`, so that retyping does not restore them."""
        if self._ghost and end_offset < self._ghost.request_offset:
            self._ghost = None
        if self._accepted and end_offset < self._accepted.end_offset:
            self._accepted = None

    def record_offers(self, cursor: CursorSnapshot, suggestions: Iterable[Suggestion]) -> None:
        """Record the response to a request at `cursor`, and drop earlier offers that the text has departed from."""
        self._accepted = self._find_accepted_offer(cursor)
        new_offers = [_create_offer(cursor, suggestion) for suggestion in suggestions]
        offers = [offer for offer in self._offers if offer.get_remainder(cursor) and offer not in new_offers]
        self._offers = (offers + new_offers)[-_MAX_OFFER_COUNT:]
        self._last_request_offset = cursor.offset

    def record_ghost(self, cursor: CursorSnapshot, ghost: Suggestion | None) -> None:
        self._ghost = _create_offer(cursor, ghost) if ghost else None
        self.record_offers(cursor, [ghost] if ghost else [])

    def drop_ghost(self) -> None:
        self._ghost = None

    def get_continued_ghost(self, cursor: CursorSnapshot, typed: str) -> Suggestion | None:
        """Return the last ghost text if the writer has typed part of it, and the remainder is visible."""
        if not self._ghost or cursor.offset <= self._ghost.request_offset:
            return None
        remainder = self._ghost.get_remainder(cursor) or ""
        return Suggestion(typed + remainder, typed, self._ghost.probability) if remainder.strip() else None

    def is_after_accept(self, cursor: CursorSnapshot) -> bool:
        """Return whether `cursor` is at the end of an offer that was inserted whole."""
        return self._find_accepted_offer(cursor) is not None

    def _find_accepted_offer(self, cursor: CursorSnapshot) -> _Offer | None:
        has_jumped = cursor.offset - self._last_request_offset >= _MIN_ACCEPT_LENGTH
        offers = self._offers if has_jumped else [self._accepted]
        return next((offer for offer in offers if offer and offer.get_remainder(cursor) == ""), None)


def _create_offer(cursor: CursorSnapshot, suggestion: Suggestion) -> _Offer:
    anchor = cursor.before.removesuffix(suggestion.typed)[-ANCHOR_LENGTH:]
    after = cursor.after.removeprefix(suggestion.rest)[:ANCHOR_LENGTH]
    end_offset = cursor.offset - len(suggestion.typed) + len(suggestion.text)
    return _Offer(cursor.offset, end_offset, anchor + suggestion.text, after, suggestion.probability)
