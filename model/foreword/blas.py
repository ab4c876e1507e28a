"""Limits numpy's BLAS to one thread. Foreword's matrices are too small to gain from more, and idle threads spin."""

import os
from collections.abc import Callable
from functools import cache, wraps

from threadpoolctl import LibController, ThreadpoolController


def default_to_one_thread() -> None:
    """Prevent OpenBLAS from starting a thread pool. Foreword's entry points call it before they import numpy."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def limit_to_one_thread[**Parameters, Result]() -> Callable[
    [Callable[Parameters, Result]], Callable[Parameters, Result]
]:
    """Return a decorator that limits BLAS to one thread during each call, and then restores the caller's limit."""

    # This runs on every keystroke, and a `contextmanager` generator would more than double its overhead.
    def wrap_function(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        @wraps(function)
        def call_with_one_thread(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
            previous_limits = []
            try:
                for library in _find_libraries():
                    if (thread_count := library.get_num_threads()) != 1:
                        previous_limits.append((library, thread_count))
                        library.set_num_threads(1)
                return function(*args, **kwargs)
            finally:
                for library, thread_count in previous_limits:
                    library.set_num_threads(thread_count)

        return call_with_one_thread

    return wrap_function


@cache
def _find_libraries() -> list[LibController]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)
