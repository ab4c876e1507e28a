"""From the weighted candidates for a reference to the list and the ghost text."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from foreword.completion.suggestion import Suggestion
from foreword.text.markup.reference_targets import get_last_code_word
from foreword.text.markup.references import OpenReference, ReferenceKind

# The weight of everything that is not a candidate. It is multiplied by the decay for each character of the last word.
_UNSEEN_WEIGHT, _UNSEEN_DECAY = 0.5, 0.15
# In keys: the cost of reading ghost text that is wrong.
_WRONG_GHOST_COST = 1.5
# A shorter ghost text is not worth reading, unless the writer has just accepted one.
_MIN_GHOST_LENGTH, _MIN_CHAINED_GHOST_LENGTH = 4, 2
_MIN_GHOST_PROBABILITY = 0.3
# No segment ends with a separator or inside a word, where an editor's deferred space would break the reference.
_SEGMENT = re.compile(r"[\W_]*[^\W_]+|[\W_]+\Z(?<![/_-])")


class ReferenceCandidate(NamedTuple):
    text: str
    weight: float
    is_whole: bool = True  # false if the reference may continue after `text`, as after a directory


def build_reference_list(
    reference: OpenReference, candidates: Sequence[ReferenceCandidate], allows_text: Callable[[str], bool], count: int
) -> list[Suggestion]:
    """Return up to `count` whole candidates, best first."""
    weights: defaultdict[str, float] = defaultdict(float)
    for candidate in candidates:
        if candidate.text != reference.typed or ReferenceKind.TITLE in reference.kinds:
            weights[candidate.text] += candidate.weight
    total = sum(weights.values())
    texts = islice(filter(allows_text, sorted(weights, key=weights.__getitem__, reverse=True)), max(count, 0))
    return [Suggestion(text, reference.typed, weights[text] / total) for text in texts]


def build_reference_ghost(
    reference: OpenReference,
    candidates: Sequence[ReferenceCandidate],
    allows_text: Callable[[str], bool],
    closer: str,
    is_after_accept: bool,
) -> Suggestion | None:
    """Return the continuation that is expected to save the most keys. `closer` is appended to a whole candidate."""
    typed = reference.typed
    unseen_weight = _UNSEEN_WEIGHT * _UNSEEN_DECAY ** len(get_last_code_word(typed).lstrip("-"))
    total = sum(candidate.weight for candidate in candidates) + unseen_weight
    weights = _sum_continuation_weights(reference, candidates, closer)

    def compute_gain(continuation: str) -> float:
        probability = weights[continuation] / total
        return probability * (len(continuation) - 1) - (1 - probability) * _WRONG_GHOST_COST

    min_length = _MIN_CHAINED_GHOST_LENGTH if is_after_accept else _MIN_GHOST_LENGTH
    best = max(
        (each for each in weights if len(each) >= min_length and weights[each] >= _MIN_GHOST_PROBABILITY * total),
        key=compute_gain,
        default="",
    )
    if not best or compute_gain(best) <= 0 or not allows_text(typed + best):
        return None
    return Suggestion(typed + best, typed, weights[best] / total)


def _sum_continuation_weights(
    reference: OpenReference, candidates: Sequence[ReferenceCandidate], closer: str
) -> dict[str, float]:
    """Return each continuation that ends with a segment, and the weight of the candidates that have it."""
    # Part of a key or label refers to nothing.
    is_divisible = reference.kinds[0] in (ReferenceKind.CODE, ReferenceKind.LINK)
    weights: defaultdict[str, float] = defaultdict(float)
    for text, weight, is_whole in candidates:
        rest = text[len(reference.typed) :]
        for continuation in accumulate(_SEGMENT.findall(rest)) if is_divisible else [rest]:
            weights[continuation] += weight
        if is_whole and closer:
            weights[rest + closer] += weight
    return weights
