"""Parsing the text of one file into the data that the index stores."""

import re
import zlib
from collections.abc import Callable
from hashlib import blake2b
from itertools import filterfalse
from typing import NamedTuple

from foreword.index.near_duplicates import Sketch, compute_sketch
from foreword.privacy.content import hide_private_lines, is_encrypted
from foreword.privacy.references import find_public_targets, is_passphrase
from foreword.text.blocks import split_blocks
from foreword.text.markup import Markup
from foreword.text.terms import find_terms, mask_random_chunks
from foreword.text.tokens import END, END_MARKER, tokenize
from foreword.workspace.reference_index import FileReferences, collect_references

_HIDDEN_SPAN = re.compile(f"{END_MARKER}+")


class FileContent(NamedTuple):
    tokens: list[str]  # as written, starting with END
    terms: list[str]
    compressed_text: bytes  # with one END_MARKER in place of each private span
    digest: bytes  # of the tokens and terms, so that a copy with other line endings or wrapping has the same one
    sketch: Sketch
    references: FileReferences


def parse_content(text: str, markup: Markup, pause: Callable[[], None]) -> FileContent:
    """`pause` is called after each block."""
    blocks = [] if is_encrypted(text) else list(split_blocks(text))
    public_text = hide_private_lines(text) if blocks else ""
    tokens, end = [END], 0
    terms: list[str] = []
    prose_blocks = []
    for prose in markup.mask_blocks(blocks):
        # Private lines are hidden after parsing, since one of them may open or close a code fence.
        start, end = end, end + len(prose)
        for hidden in _HIDDEN_SPAN.finditer(public_text[start:end]):
            prose = prose[: hidden.start()] + END_MARKER.ljust(len(hidden[0])) + prose[hidden.end() :]
        prose = mask_random_chunks(prose)
        prose_blocks.append(prose)
        tokens += tokenize(prose)
        terms += filterfalse(is_passphrase, find_terms(prose))
        pause()
    normalized_text = " ".join([*filter(END.__ne__, tokens), *terms])
    stored_text = _HIDDEN_SPAN.sub(END_MARKER, public_text) if END_MARKER in public_text else public_text
    return FileContent(
        tokens=tokens,
        terms=terms,
        compressed_text=zlib.compress(stored_text.encode(errors="replace"), level=1),
        digest=blake2b(normalized_text.encode(errors="replace"), digest_size=16).digest(),
        sketch=compute_sketch(text, "".join(prose_blocks)),
        references=collect_references(find_public_targets(markup.name, text, public_text) if blocks else (), pause),
    )
