"""Execution of training jobs on local cores or a cluster, with a shared work directory."""

import errno
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent import futures
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from foreword.errors import ForewordError
from foreword.io.atomic import create_work_directory
from foreword.train.options import MEGABYTE, ProgressCallback, Resources, ignore_progress

# Upper bounds, measured on Finnish text and unpruned 5-grams, which need the most memory.
_IDLE_PROCESS_BYTES = 64 * MEGABYTE
_MIN_WORKER_BYTES, _MAX_WORKER_BYTES = 128 * MEGABYTE, 256 * MEGABYTE
_BYTES_PER_TEXT_BYTE = 28
_BYTES_PER_ROW = 600
_BYTES_PER_WORD = 240

_MAX_PENDING_JOBS_PER_WORKER = 8
_MMAP_THRESHOLD_BYTES = 30 * MEGABYTE  # glibc's limit is 32
_MAX_WINDOWS_WORKERS = 61


@dataclass(frozen=True)
class SizeLimits:
    shard_bytes: int
    slice_rows: int
    vocabulary_words: int


@dataclass
class Executor:
    directory: Path
    limits: SizeLimits
    worker_count: int = 1
    get_pool: Callable[[], futures.Executor] | None = None  # None runs every job in this process
    progress: ProgressCallback = ignore_progress
    is_remote: bool = False

    def map[Job, Result](self, stage: str, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Yield results in job order. `function` must be importable, and idempotent so that it can be retried."""
        total = len(jobs) if isinstance(jobs, Sized) else None
        self.progress(stage, 0, total)
        done_count = 0
        for done_count, result in enumerate(self._run_jobs(function, iter(jobs)), 1):
            self.progress(stage, done_count, total)
            yield result
        self.progress(stage, done_count, done_count)

    def _run_jobs[Job, Result](self, function: Callable[[Job], Result], jobs: Iterator[Job]) -> Iterator[Result]:
        first_jobs = list(islice(jobs, 2))
        if self.get_pool is None or (len(first_jobs) < 2 and not self.is_remote):
            yield from map(function, chain(first_jobs, jobs))
            return
        pool = self.get_pool()
        pending: deque[Future[Result]] = deque()
        for job in chain(first_jobs, jobs):
            pending.append(pool.submit(function, job))
            while pending and (pending[0].done() or len(pending) > _MAX_PENDING_JOBS_PER_WORKER * self.worker_count):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def open_executor(
    resources: Resources, default_parent: Path, progress: ProgressCallback = ignore_progress
) -> Iterator[Executor]:
    """Yield an executor. On exit, stop its workers and delete its work directory."""
    # The system's temporary directory is often a tmpfs, where spilling to disk would save no memory.
    parent = resources.work_folder or default_parent
    worker_count, limits = allocate_memory(resources)
    try:
        with ExitStack() as stack:
            directory = stack.enter_context(create_work_directory(parent))
            if resources.cluster:
                from foreword.train.cluster import connect_cluster  # only for the `cluster` extra

                pool, worker_count = stack.enter_context(connect_cluster(resources.cluster, directory))
                yield Executor(directory, limits, worker_count, lambda: pool, progress, is_remote=True)
            else:
                # The pool is created on first use, because the start method depends on the threads running then.
                get_pool = cache(partial(_create_pool, worker_count, stack)) if worker_count > 1 else None
                yield Executor(directory, limits, worker_count, get_pool, progress)
    except BrokenExecutor as error:
        raise ForewordError("A worker process was killed. If memory ran out, try a lower --memory.") from error
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise ForewordError(f"Cannot write working files in {parent}: {error.strerror or error}.") from error


def allocate_memory(resources: Resources) -> tuple[int, SizeLimits]:
    """Return the worker count and size limits that fit `resources`. The main process gets the remaining memory."""
    requested_count = resources.workers or _count_cores()
    if sys.platform == "win32":
        requested_count = min(requested_count, _MAX_WINDOWS_WORKERS)
    memory = resources.memory or max(requested_count, 4) * _MAX_WORKER_BYTES
    pool_bytes = max(memory // 2, memory - 2 * _MAX_WORKER_BYTES)
    worker_count = min(requested_count, pool_bytes // _MIN_WORKER_BYTES)
    worker_bytes = min(pool_bytes // worker_count, _MAX_WORKER_BYTES)
    # A single worker runs in the main process.
    reserved_bytes = worker_count * worker_bytes + (_IDLE_PROCESS_BYTES if worker_count > 1 else 0)
    return worker_count, SizeLimits(
        shard_bytes=(worker_bytes - _IDLE_PROCESS_BYTES) // _BYTES_PER_TEXT_BYTE,
        slice_rows=(worker_bytes - _IDLE_PROCESS_BYTES) // _BYTES_PER_ROW,
        vocabulary_words=(memory - reserved_bytes) // _BYTES_PER_WORD,
    )


def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _create_pool(worker_count: int, stack: ExitStack) -> ProcessPoolExecutor:
    """Return a process pool that is shut down when `stack` closes."""
    # A spawned worker imports numpy again, which takes longer than training on a small corpus. But a forked worker
    # deadlocks on any lock that another thread held during the fork.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(
        worker_count, multiprocessing.get_context("fork" if can_fork else "spawn"), _prepare_worker
    )
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


def _prepare_worker() -> None:
    # Ctrl-C signals the whole process group. The parent stops the workers and cleans up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Jobs create no reference cycles, and cycle detection takes 10% of the time to tokenize a shard.
    gc.disable()
    # glibc raises its mmap threshold to the largest freed block, so later arrays reuse heap pages: 12% less time.
    bytes(_MMAP_THRESHOLD_BYTES)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def save_pickle(path: Path, value: object) -> None:
    with path.open("wb") as file:
        pickle.dump(value, file, protocol=5)


def load_pickle(path: Path) -> Any:
    """Load a file that `save_pickle` wrote. This is safe only in the work directory, which is private to the user."""
    with path.open("rb") as file:
        return pickle.load(file)
