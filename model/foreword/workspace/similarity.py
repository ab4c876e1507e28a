"""The similarity of each workspace file to the text before the cursor, used to weight that file's n-grams."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from foreword.workspace.index import IndexSnapshot
from foreword.workspace.ngrams import NO_GROUP, GroupIds, Rows, get_group_ids

_WINDOW_TOKEN_COUNT = 120
# The weight of a trigram, by its distance from the cursor.
_DISTANCE_WEIGHTS = 0.985 ** np.arange(_WINDOW_TOKEN_COUNT)
# A trigram with more occurrences than this does not distinguish files.
_MAX_OCCURRENCE_COUNT = 400
# A long file shares more trigrams by chance, so its score is divided by the square root of its smoothed token count.
_LENGTH_SMOOTHING, _REFERENCE_LENGTH = 300, 1000
# The similarity of a file that shares no trigram.
_MIN_SIMILARITY = 0.1
_NO_GROUPS: GroupIds = np.zeros(0, np.int16)


class FileSimilarity:
    """Trigrams that occur in only one file are ignored, since the ranking would otherwise reveal that file's text."""

    def __init__(self, snapshot: IndexSnapshot, find_rows: Callable[[Sequence[str], str], Rows]) -> None:
        self._group_ids, self._find_rows = snapshot.group_ids, find_rows
        # The padding is the element at index NO_GROUP.
        self._scales = np.sqrt(_REFERENCE_LENGTH / (np.pad(snapshot.token_counts, (0, 1)) + _LENGTH_SMOOTHING))
        self._get_groups = lru_cache(4 * _WINDOW_TOKEN_COUNT)(self._find_groups)

    def compute_weights(self, tokens: Sequence[str], cursor_index: int) -> NDArray[np.float64]:
        """Return weights by group id, from the folded `tokens` before `cursor_index`."""
        window = tokens[max(cursor_index - _WINDOW_TOKEN_COUNT, 0) : cursor_index][::-1]
        groups_by_trigram = list(map(self._get_groups, window, window[1:], window[2:], strict=False))
        group_counts = np.fromiter(map(len, groups_by_trigram), np.intp, len(groups_by_trigram))
        weights = np.repeat(_DISTANCE_WEIGHTS[: len(group_counts)] / np.maximum(group_counts, 1), group_counts)
        scores = np.bincount(np.concatenate([_NO_GROUPS, *groups_by_trigram]), weights, len(self._scales))
        return np.asarray(np.square(scores * self._scales + _MIN_SIMILARITY))

    def _find_groups(self, word: str, *history: str) -> GroupIds:
        """Return the groups that contain a trigram, or none if it is too frequent or is in only one."""
        if not 1 < len(rows := self._find_rows(history, word)) <= _MAX_OCCURRENCE_COUNT:
            return _NO_GROUPS
        groups = set(get_group_ids(rows, self._group_ids).tolist()) - {NO_GROUP}
        return np.array(list(groups), np.int16) if len(groups) > 1 else _NO_GROUPS
