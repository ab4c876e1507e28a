"""The time limit of a request that waits for a slow model."""

from collections.abc import Callable
from typing import NamedTuple

MAX_WAIT_SECONDS = 0.1  # a later suggestion is no longer perceived as the response to the keystroke


class Deadline(NamedTuple):
    """Expires `MAX_WAIT_SECONDS` after `start_time`, or as soon as a newer request is queued."""

    start_time: float  # from time.monotonic()
    is_superseded: Callable[[], bool]
