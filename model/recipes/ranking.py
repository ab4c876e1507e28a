"""Fits the ranking on text that no store has seen."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from foreword.completion.weights import RankingWeights
from foreword.text.markup import MARKDOWN, PLAIN, Markup
from recipes.corpora import read_held_out_projects, read_held_out_writers
from recipes.gates import UNFITTED_WEIGHTS, fit_gates
from recipes.replay import Writer, replay_writers
from recipes.reranker import fit_reranker, sample_keystrokes

# The longest writers each have a history of their own. The others are pooled, as many short unrelated documents.
_SOLO_WRITER_COUNT, _POOL_COUNT = 90, 4
_WORDS_PER_WRITER = 20_000
# The gates have few weights, and need little text.
_GATE_WRITER_COUNT, _GATE_WORD_COUNT = 17, 3_000
# A project's last documents are written among its earlier ones, in workspaces of each of these numbers of files.
_PROJECT_COUNT, _WORKSPACE_SIZES, _WORDS_PER_WORKSPACE = 24, (3, 20, 1000), 12_000
_MARKDOWN_WORDS = 8_000
# Some writers add a store of their own to `models`: trained on their earlier documents, or on a list of terms.
_WRITERS_WITH_A_CORPUS, _WORDS_WITH_A_CORPUS = 20, 1_500
_WRITERS_WITH_TERMS, _WORDS_WITH_TERMS, _TERM_COUNTS = 150, 200, (2, 6, 20, 200)
_TERM = re.compile(r"\b[a-z]{7,}\b")


def fit_ranking(sources: Path) -> RankingWeights:
    writers = read_writers_by_length(sources)
    gates = fit_writer_gates(writers)
    pools = [
        list(chain.from_iterable(writers[_SOLO_WRITER_COUNT + pool :: _POOL_COUNT])) for pool in range(_POOL_COUNT)
    ]
    solo_writers = [Writer(documents, _WORDS_PER_WRITER) for documents in [*writers[:_SOLO_WRITER_COUNT], *pools]]
    projects = read_held_out_projects(sources)
    all_writers = chain(
        solo_writers,
        _create_project_writers(writers[:_PROJECT_COUNT], _WORDS_PER_WORKSPACE),
        (Writer(files, _MARKDOWN_WORDS, markup=MARKDOWN) for files in projects),
        _create_project_writers(projects, _WORDS_PER_WORKSPACE, MARKDOWN),
        _create_store_writers(writers),
    )
    return replace(gates, reranker=fit_reranker(sample_keystrokes(replay_writers(all_writers, gates))))


def read_writers_by_length(sources: Path) -> list[list[str]]:
    return sorted(read_held_out_writers(sources), key=lambda documents: -sum(map(len, documents)))


def fit_writer_gates(writers: list[list[str]], use_features: bool = True) -> RankingWeights:
    solo_writers = [Writer(documents, _GATE_WORD_COUNT) for documents in writers[:_GATE_WRITER_COUNT]]
    return fit_gates(
        replay_writers(
            [*solo_writers, *_create_project_writers(writers[:_PROJECT_COUNT], _GATE_WORD_COUNT // 4)], UNFITTED_WEIGHTS
        ),
        use_features,
    )


def _create_project_writers(projects: list[list[str]], word_count: int, markup: Markup = PLAIN) -> Iterator[Writer]:
    """Each workspace has documents of its own to type, from the later half of the project's."""
    for documents in projects:
        for index, size in enumerate(_WORKSPACE_SIZES):
            typed = documents[len(documents) // 2 + index :: len(_WORKSPACE_SIZES)]
            yield Writer(typed, word_count, [text for text in documents if text not in typed][:size], markup)


def _create_store_writers(writers: list[list[str]]) -> Iterator[Writer]:
    """A small store gives its few words probabilities that no bundled store would, and the network must know them."""
    for documents in writers[:_WRITERS_WITH_A_CORPUS]:
        half = len(documents) // 2
        yield Writer(documents[half:], _WORDS_WITH_A_CORPUS, corpus=documents[:half])
    rng = random.Random(0)
    for documents in writers[:_WRITERS_WITH_TERMS]:
        # As many terms come from the text that is typed as from someone else's.
        texts = documents[-1], " ".join(rng.choice(writers[:_PROJECT_COUNT])[:50])
        count = rng.choice(_TERM_COUNTS) // 2
        terms = [term for text in texts for term in sorted(dict.fromkeys(_TERM.findall(text)), key=len)[-count:]]
        yield Writer(documents[::-1], _WORDS_WITH_TERMS, corpus=terms)
