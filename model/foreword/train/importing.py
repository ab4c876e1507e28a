"""Import of an ARPA file as a store."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foreword.errors import ForewordError
from foreword.io.input_files import ARCHIVE_SUFFIXES, open_file
from foreword.io.outputs import OutputKind, check_output
from foreword.store.format import StoreMetadata
from foreword.store.pages import NgramLevel, encode_pages
from foreword.store.vocabulary import StoreVocabulary, find_word
from foreword.store.writer import write_store
from foreword.text.tokens import START
from foreword.train.arpa import ArpaModel, read_arpa
from foreword.train.ngrams import Integers, pack_keys
from foreword.train.tables import deduplicate_rows


def import_arpa(path: Path, output: Path, force: bool = False, encoding: str | None = None) -> None:
    """Import `path`, which may be compressed, or `-` for standard input. Words are kept verbatim, including case."""
    check_output(output, OutputKind.STORE, [path], force)
    with open_file(path) as file:
        if file.suffix in ARCHIVE_SUFFIXES:
            raise ForewordError(f"{path} is an archive. Specify one ARPA file, which may be compressed.")
        arpa = read_arpa(file, encoding)
    description = StoreMetadata(len(arpa.sections), "imported", arpa.probabilities)
    pages = (page for level in iter_arpa_levels(arpa) if len(level.contexts) for page in encode_pages(level))
    write_store(output, description, build_arpa_vocabulary(arpa), pages)


def build_arpa_vocabulary(arpa: ArpaModel) -> StoreVocabulary:
    unigrams = arpa.sections[0]
    scores = unigrams.scores[_argsort_unique(unigrams.ngrams[:, 0].astype(np.int64), arpa, 1)]
    if (start := find_word(arpa.words, START)) is not None:
        scores[start] = 0  # KenLM writes a probability of 1 for START, which is never predicted
    return StoreVocabulary(arpa.words, scores, np.zeros_like(scores), {})


def iter_arpa_levels(arpa: ArpaModel) -> Iterator[NgramLevel]:
    """Yield levels from the highest order down, with each context that has followers, a back-off or an extension."""
    longer_contexts = np.empty((0, len(arpa.sections)), np.uint32)
    for order in range(len(arpa.sections), 1, -1):
        section, lower_section = arpa.sections[order - 1], arpa.sections[order - 2]
        has_backoff = lower_section.backoffs != 1
        contexts, (context_indices, backoff_indices, _) = deduplicate_rows(
            [section.ngrams[:, 1:], lower_section.ngrams[has_backoff], longer_contexts[:, :-1]]
        )
        backoffs = np.ones(len(contexts), np.float32)
        backoffs[backoff_indices] = lower_section.backoffs[has_backoff]
        follower_counts = np.bincount(context_indices, minlength=len(contexts)).astype(np.uint32)
        sort_indices = _argsort_unique(pack_keys(context_indices, section.ngrams[:, 0]), arpa, order)
        yield NgramLevel(
            contexts, backoffs, follower_counts, section.ngrams[sort_indices, 0], section.scores[sort_indices]
        )
        longer_contexts = contexts


def _argsort_unique(keys: Integers, arpa: ArpaModel, order: int) -> Integers:
    """Return the indices that sort `keys`. Raise ForewordError if an n-gram is duplicated."""
    sort_indices = keys.argsort()
    for duplicate_index in sort_indices[1:][np.diff(keys[sort_indices]) == 0]:
        ngram = " ".join(arpa.words[word_id] for word_id in arpa.sections[order - 1].ngrams[duplicate_index, ::-1])
        raise ForewordError(f"The ARPA file lists the {order}-gram {ngram[:100]!r} twice.")
    return sort_indices
