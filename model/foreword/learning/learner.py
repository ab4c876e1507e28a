"""Learning from saved drafts, on a separate thread so that no keystroke waits."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from foreword.learning.edit_session import EditSession, SavedDocument
from foreword.learning.forget_clock import ForgetClock
from foreword.learning.typed_spans import TypedSpans
from foreword.learning.typing_history import Edit
from foreword.store.personal import BusyError, PersonalStoreError, QuarantinedError
from foreword.store.personal_reader import needs_upgrade

if TYPE_CHECKING:
    from foreword.store.personal_writer import PersonalWriter

RETRY_INTERVAL_SECONDS = 5
# A smaller count of keys saved is written with the next save or command.
_MIN_KEY_COUNT_TO_WRITE = 100


class Learner:
    def __init__(self, store: Path, on_error: Callable[[PersonalStoreError], None]) -> None:
        self.store = store
        self._enabled = False
        self.exclude: Collection[str] = ()
        self._on_error = on_error
        self._forget_clock: ForgetClock | None = None  # created when learning is first enabled
        self._executor = ThreadPoolExecutor(1, "foreword-learner")
        # Only the executor's thread uses this.
        self._pending_saves: dict[EditSession, tuple[SavedDocument, TypedSpans]] = {}
        # Each total has one writing thread, so neither needs a lock.
        self._total_keys_saved = 0
        self._written_keys_saved = 0

    @property
    def enabled(self) -> bool:
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if enabled and not self._forget_clock:
            self._forget_clock = ForgetClock(self.store)
        if enabled and not self._enabled and needs_upgrade(self.store):
            self._start_job(self._upgrade_store)
        self._enabled = enabled

    def queue_edits(self, session: EditSession, edits: list[Edit]) -> None:
        self._start_job(partial(self._replay_edits, session, edits, self._enabled))

    def queue_save(self, session: EditSession, save: SavedDocument) -> None:
        """Learn from `save` after the edits that are already queued."""
        exclude = self.exclude

        def job() -> None:
            if not _is_private(save.path, exclude):
                self._pending_saves[session] = save, TypedSpans(session.history.typed.spans)
                # Queued behind any newer saves, so that only each document's last save is written.
                self._start_job(self._write_pending)

        self._start_job(job)

    def record_accept(self, character_count: int) -> None:
        """Record that one keystroke inserted `character_count` characters."""
        if self._enabled and character_count > 1:
            self._total_keys_saved += character_count - 1
            if self._total_keys_saved - self._written_keys_saved >= _MIN_KEY_COUNT_TO_WRITE:
                self._start_job(self._write_pending)

    def transfer_session(self, old: EditSession, old_path: Path | None, new: EditSession) -> None:
        """Continue `old` in `new` after a rename, unless `old_path` is private."""
        exclude = self.exclude
        self._start_job(lambda: None if old_path and _is_private(old_path, exclude) else new.continue_from(old))

    def submit_job[Result](self, job: Callable[[], Result]) -> Future[Result]:
        """Run `job` after the pending saves, so that a forgotten word is not learned again a moment later."""

        def run_after_writes() -> Result:
            self._write_pending()
            return job()

        return self._executor.submit(run_after_writes)

    def flush(self) -> None:
        """Wait until every pending save is written, or its error has been reported."""
        if future := self._start_job(lambda: self._write_pending(is_last_attempt=True)):
            future.exception()

    def close(self) -> None:
        self.flush()
        self._executor.shutdown()

    def _start_job(self, job: Callable[[], None]) -> Future[None] | None:
        def run_guarded() -> None:
            try:
                job()
            except Exception as error:
                self._report_unexpected_error(error)

        with suppress(RuntimeError):  # the executor has been shut down
            return self._executor.submit(run_guarded)
        return None

    def _report_unexpected_error(self, error: Exception) -> None:
        # An exception's own message may quote the document.
        self._on_error(PersonalStoreError(f"A saved document could not be learned ({type(error).__name__})."))

    def _upgrade_store(self) -> None:
        """Upgrade without waiting for a save, because text can be recovered from the earlier formats."""
        try:
            with _open_writer(self.store):
                pass
        except PersonalStoreError as error:
            self._on_error(error)

    def _replay_edits(self, session: EditSession, edits: list[Edit], enabled: bool) -> None:
        if enabled and self._forget_clock:
            # Import before the first save, because some editors stop the server soon after it.
            import_module("foreword.learning.extraction")
            import_module("foreword.learning.masked_snapshot")
            import_module("foreword.store.personal_file")
            self._forget_clock.refresh_times()
        session.replay_edits(edits, self._forget_clock.get_times() if self._forget_clock else ())

    def _write_pending(self, is_last_attempt: bool = False, is_after_quarantine: bool = False) -> None:
        """Write the pending saves and key count. A save that fails stays pending, and is retried with the next."""
        try:
            for session in list(self._pending_saves):
                self._write_save(session)
            if key_count := self._total_keys_saved - self._written_keys_saved:
                with _open_writer(self.store) as writer:
                    writer.add_keys_saved(key_count)
                self._written_keys_saved += key_count
        except QuarantinedError as error:
            self._on_error(error)
            if not is_after_quarantine:
                self._write_pending(is_last_attempt, is_after_quarantine=True)
        except PersonalStoreError as error:
            if is_last_attempt or not isinstance(error, BusyError):
                self._on_error(error)
                return
            timer = threading.Timer(RETRY_INTERVAL_SECONDS, self._start_job, [self._write_pending])
            timer.daemon = True
            timer.start()

    def _write_save(self, session: EditSession) -> None:
        assert self._forget_clock
        evicted_counts = None
        try:
            with _open_writer(self.store) as writer:
                session.record_save(writer, self._forget_clock, *self._pending_saves[session])
                evicted_counts = writer.evict_oldest_documents()
        except PersonalStoreError:
            raise
        except Exception as error:
            self._report_unexpected_error(error)
        del self._pending_saves[session]
        if evicted_counts:
            kinds = " and ".join(f"{count:,} {kind}" for kind, count in evicted_counts.items())
            self._on_error(
                PersonalStoreError(f"The personal store was full. Its oldest documents were dropped: {kinds}.")
            )


def _open_writer(store: Path) -> AbstractContextManager[PersonalWriter]:
    # This import and the one below take 20 to 40 ms each, which the first suggestion should not wait for.
    from foreword.store.personal_file import open_writer

    return open_writer(store)


def _is_private(path: Path, exclude: Collection[str]) -> bool:
    from foreword.privacy.policy import is_private_file

    return is_private_file(path, exclude)
