"""Comparison of strings and token lists."""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne


def get_common_prefix_length(first: Sequence[object], second: Sequence[object]) -> int:
    return next(compress(count(), map(ne, first, second, strict=False)), min(len(first), len(second)))
