"""The two steps of a prefix top-k: find the range of a prefix, and select the largest weights in it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword.store.reader import MAX_CODE_POINT


def find_prefix_range(sorted_words: Sequence[str], prefix: str, key: Callable[[str], str] | None = None) -> range:
    """Return the indexes of the words that start with `prefix`. With `key`, the words are sorted and matched by it."""
    start = bisect_left(sorted_words, prefix, key=key)
    return range(start, bisect_left(sorted_words, prefix + MAX_CODE_POINT, start, key=key))


def select_top_indexes(weights: NDArray[Any], count: int) -> NDArray[np.intp]:
    """Return the indexes of the `count` largest weights, in no particular order."""
    return weights.argpartition(-count)[-count:] if len(weights) > count else np.arange(len(weights))
