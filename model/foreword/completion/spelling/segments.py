"""Errors that span several letters, such as `ph` typed as `f`, or `oke` as `oak`."""

from collections.abc import Mapping

from rapidfuzz.distance import Levenshtein

# The cost of a replacement that is not in the table: a constant, and more for each of its letters.
_UNSEEN_COST, _UNSEEN_LETTER_COST = 8.0, 1.2


def find_replacements(typed: str, intended: str) -> list[tuple[str, str]]:
    """Return each differing segment of `intended`, with what is typed for it. Edits a letter apart form one segment."""
    spans: list[list[int]] = []
    for tag, start, stop, typed_start, typed_stop in Levenshtein.opcodes(intended, typed).as_list():
        if tag == "equal":
            continue
        if spans and start - spans[-1][1] <= 1:
            spans[-1][1], spans[-1][3] = stop, typed_stop
        else:
            # An inserted or omitted letter depends on the letter before it.
            margin = tag != "replace" and start > 0
            spans.append([start - margin, stop, typed_start - margin, typed_stop])
    return [(intended[start:stop], typed[typed_start:typed_stop]) for start, stop, typed_start, typed_stop in spans]


def compute_segment_cost(segment_costs: Mapping[str, float], typed: str, intended: str) -> float:
    """`segment_costs` has negative log probabilities, under keys such as `ph>f`."""
    return sum(
        segment_costs.get(f"{segment}>{replacement}", _UNSEEN_COST + _UNSEEN_LETTER_COST * len(segment + replacement))
        for segment, replacement in find_replacements(typed, intended)
    )
