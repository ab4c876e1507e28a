"""Returns freed memory to the operating system, for use after a language's models are closed."""

import ctypes
import gc
import sys


def release_freed_memory() -> None:
    """Collect reference cycles, and trim the C heap. This takes tens of milliseconds, so call it only when idle."""
    gc.collect()
    # glibc keeps freed pages that lie below a live allocation until it is told to trim. musl has no such function.
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
