"""Background work while no messages arrive: indexing very large documents, and unloading idle languages."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from weakref import WeakSet, ref

from foreword.session.draft import Draft
from foreword_ls.protocol import ForewordProtocol

_IDLE_SECONDS = 0.05
_BLOCKS_PER_BATCH = 2
_IDLE_CALLBACK_INTERVAL_SECONDS = 60


class BackgroundIndexer:
    def __init__(
        self, protocol: ForewordProtocol, on_error: Callable[[Exception, object], None], on_idle: Callable[[], None]
    ) -> None:
        """`on_idle` is called about once a minute, with `message_lock` held, if no message has arrived in that time."""
        self._on_error, self._on_idle = on_error, on_idle
        self._protocol = protocol
        self._queue: SimpleQueue[ref[Draft]] = SimpleQueue()
        self._queued: WeakSet[Draft] = WeakSet()
        threading.Thread(target=self._process_queue, name="foreword-indexer", daemon=True).start()

    def schedule_draft(self, draft: Draft) -> None:
        """Queue `draft` if it has unindexed blocks. The caller must hold `message_lock`."""
        if draft.has_unread_blocks and draft not in self._queued:
            self._queued.add(draft)
            self._queue.put(ref(draft))

    def _process_queue(self) -> None:
        while True:
            try:
                draft_reference = self._queue.get(timeout=_IDLE_CALLBACK_INTERVAL_SECONDS)
            except Empty:
                self._call_if_idle()
                continue
            while self._index_batch(draft_reference):
                while time.monotonic() - self._protocol.last_message_time < _IDLE_SECONDS:
                    time.sleep(_IDLE_SECONDS)

    def _call_if_idle(self) -> None:
        with self._protocol.message_lock:
            if time.monotonic() - self._protocol.last_message_time >= _IDLE_CALLBACK_INTERVAL_SECONDS:
                self._on_idle()

    def _index_batch(self, draft_reference: ref[Draft]) -> bool:
        """Index the next blocks of the draft, and return whether any remain."""
        with self._protocol.message_lock:
            if not (draft := draft_reference()):
                return False
            try:
                has_more_blocks = draft.read_on(_BLOCKS_PER_BATCH)
            except Exception as error:
                # The draft stays in `_queued`, so that the next keystroke does not repeat the error.
                self._on_error(error, self)
                return False
            if not has_more_blocks:
                self._queued.discard(draft)
            return has_more_blocks
