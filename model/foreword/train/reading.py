"""Conversion of a corpus in any layout to posts: lines of prose that no sentence spans."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from foreword.io.documents import read_documents
from foreword.io.input_files import DiscoveredFile
from foreword.io.read_log import ReadLog
from foreword.text.blocks import split_blocks
from foreword.text.markup import Markup
from foreword.text.tokens import END_MARKER
from foreword.train.options import CorpusOptions

# A longer paragraph is split, at a line ending if possible, to bound memory use on text without blank lines.
_MAX_PARAGRAPH_LENGTH = 1_000_000
# Masking markup leaves these spaces, which must not count toward the size of the text.
_REDUNDANT_SPACES = re.compile(r" (?:(?<![^ \n] ) *| *(?=\n))")


def read_posts(
    paths: Iterable[Path | DiscoveredFile], options: CorpusOptions, log: ReadLog | None = None
) -> Iterator[str]:
    """Yield chunks of whole lines. Each paragraph of marked-up or wrapped text becomes one line."""
    rng = random.Random(options.seed)
    for _, chunks, markup in read_documents(paths, options, log):
        for posts in _iter_paragraphs(chunks, markup) if markup else chunks:
            if options.sample < 1:
                yield "".join(f"{post}\n" for post in split_posts(posts) if rng.random() < options.sample)
            else:
                yield posts if posts.endswith("\n") else posts + "\n"


def split_posts(posts: str) -> list[str]:
    return [post for post in posts.split("\n") if post.strip(" \t\0\x1a\ufeff")]


def _iter_paragraphs(chunks: Iterable[str], markup: Markup) -> Iterator[str]:
    partial_paragraph = ""
    for prose in markup.mask_blocks(_iter_blocks(chunks)):
        complete_paragraphs, newline, remainder = prose.replace("\n", " ").replace(END_MARKER, "\n").rpartition("\n")
        if newline or len(partial_paragraph) > _MAX_PARAGRAPH_LENGTH:
            yield _REDUNDANT_SPACES.sub("", partial_paragraph + complete_paragraphs + newline)
            partial_paragraph = ""
        partial_paragraph += remainder
    yield _REDUNDANT_SPACES.sub("", f"{partial_paragraph}\n")


def _iter_blocks(chunks: Iterable[str]) -> Iterator[str]:
    last_block = ""
    for chunk in chunks:
        *blocks, last_block = split_blocks(last_block + chunk)
        yield from blocks
    yield last_block


def read_word_list(path: Path) -> frozenset[str]:
    """Read a file with one word per line. Lines that start with # are comments."""
    documents = read_documents([path], CorpusOptions())
    lines = (line.strip() for document in documents for chunk in document.chunks for line in split_posts(chunk))
    return frozenset(line for line in lines if not line.startswith("#"))
