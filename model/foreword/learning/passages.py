"""Joining the personal store's sentence links into the passages that the user repeats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreword.store.personal_reader import PassageLink


class LearnedPassage(NamedTuple):
    text: str
    sentences: tuple[str, ...]
    document_count: float  # documents that have exactly this text, with no further learned sentence


def join_passages(links: Iterable[PassageLink]) -> list[LearnedPassage]:
    """Return the passages in `links`. A sentence's count is divided proportionally among its successors."""
    counts: dict[str, float] = {}
    links_by_previous: dict[str, list[PassageLink]] = defaultdict(list)
    incoming_counts: dict[str, float] = defaultdict(float)
    for link in links:
        if link.previous:
            links_by_previous[link.previous].append(link)
            incoming_counts[link.sentence] += link.document_count
        else:
            counts[link.sentence] = link.document_count
    visited: set[str] = set()

    def expand_paths(first: str, document_count: float) -> Iterator[LearnedPassage]:
        paths: list[tuple[str, tuple[str, ...], float]] = [(first, (first,), document_count)]
        while paths:
            text, sentences, remaining_count = paths.pop()
            visited.add(last := sentences[-1])
            fraction = remaining_count / max(
                counts.get(last, 0), sum(link.document_count for link in links_by_previous[last]), 1
            )
            for link in links_by_previous[last]:
                if fraction * link.document_count >= 1 and link.sentence not in sentences:
                    paths.append(
                        (text + link.gap + link.sentence, (*sentences, link.sentence), fraction * link.document_count)
                    )
                    remaining_count -= fraction * link.document_count
            if remaining_count >= 1:
                yield LearnedPassage(text, sentences, remaining_count)

    starts = {
        first: count - incoming_counts[first] for first, count in counts.items() if count - incoming_counts[first] >= 1
    }
    passages = [passage for first, document_count in starts.items() for passage in expand_paths(first, document_count)]
    for first, count in counts.items():
        if first not in visited:  # a cycle of links, such as a refrain, has no starting sentence
            passages += expand_paths(first, count)
    return passages
