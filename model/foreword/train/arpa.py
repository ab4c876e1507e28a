"""Parser for the ARPA text format, as written by KenLM and SRILM."""

import re
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import numpy as np

from foreword.errors import ForewordError
from foreword.io.decoding import Decoder
from foreword.io.documents import align_to_lines
from foreword.io.input_files import InputFile
from foreword.store.format import MAX_ORDER
from foreword.store.pages import Ids, Scores

# Written above the header, where other programs ignore it.
NOT_PROBABILITIES = "# These scores are not probabilities."
# Rounding can make the logarithm of probability 1 slightly positive.
_MAX_LOG_SCORE = 1e-4
_MAX_LOG_BACKOFF = 30
_DECLARATION = re.compile(rb"ngram (\d) ?= ?(\d{1,18})")


@dataclass(frozen=True)
class ArpaSection:
    """The n-grams of one order, in file order."""

    ngrams: Ids  # one row per n-gram, last word first
    scores: Scores  # linear, not logarithmic
    backoffs: Scores


@dataclass(frozen=True)
class ArpaModel:
    words: list[str]  # in code point order; a word's id is its index
    sections: list[ArpaSection]  # by order from 1
    probabilities: bool


class _LineReader:
    """Splits non-blank lines into fields. As in KenLM, only spaces and tabs are separators; a form feed is not."""

    def __init__(self, file: InputFile, encoding: str | None) -> None:
        self.name = file.name
        self.line_number = 0
        self.fields = self._split_lines(Decoder(file.name, encoding, keep_stray=True).decode(file.read_chunks()))

    def _split_lines(self, text: Iterator[str]) -> Iterator[list[bytes]]:
        for chunk in align_to_lines(self.name, text):
            for line in chunk.encode(errors="replace").replace(b"\t", b" ").removesuffix(b"\n").split(b"\n"):
                self.line_number += 1
                if fields := list(filter(None, line.split(b" "))):
                    yield fields

    def read_line(self) -> bytes:
        for fields in self.fields:
            return b" ".join(fields)
        raise self.create_truncation_error()

    def create_truncation_error(self) -> ForewordError:
        return ForewordError(f"{self.name} is truncated: it ends before its \\end\\ line.")

    def create_syntax_error(self, message: str) -> ForewordError:
        return ForewordError(f"{self.name}, line {self.line_number}: {message}.")


def read_arpa(file: InputFile, encoding: str | None = None) -> ArpaModel:
    lines = _LineReader(file, encoding)
    probabilities = _skip_comments(lines)
    declared_counts: list[int] = []
    while (line := lines.read_line()).startswith(b"ngram"):
        declaration = _DECLARATION.fullmatch(line)
        if not declaration or int(declaration[1]) != len(declared_counts) + 1:
            raise lines.create_syntax_error(f"expected `ngram {len(declared_counts) + 1}=COUNT`")
        if len(declared_counts) == MAX_ORDER:
            raise lines.create_syntax_error(
                f"a store holds n-grams up to order {MAX_ORDER}, and this model has longer ones"
            )
        declared_counts.append(int(declaration[2]))
    if not declared_counts or not declared_counts[0]:
        raise lines.create_syntax_error("the header declares no words")

    index_by_word: dict[bytes, int] = {}
    sections = []
    for order, count in enumerate(declared_counts, 1):
        if line != b"\\%d-grams:" % order:
            raise lines.create_syntax_error(f"expected \\{order}-grams:")
        section, line = _read_section(lines, order, index_by_word)
        if len(section.scores) != count:
            raise lines.create_syntax_error(
                f"the header declares {count:,} {order}-grams, but there are {len(section.scores):,}"
            )
        sections.append(section)
    if line.rstrip(b"\0\x1a") != b"\\end\\":
        raise lines.create_syntax_error("expected \\end\\")

    words = sorted(index_by_word)  # UTF-8 sorts in code point order
    id_by_index = np.argsort([index_by_word[word] for word in words]).astype(np.uint32)
    sections = [ArpaSection(id_by_index[section.ngrams], section.scores, section.backoffs) for section in sections]
    return ArpaModel([word.decode() for word in words], sections, probabilities)


def _skip_comments(lines: _LineReader) -> bool:
    """Advance past the data heading. Return False if the comments include NOT_PROBABILITIES."""
    are_probabilities = True
    for fields in lines.fields:
        if b"".join(fields).removeprefix(BOM_UTF8) == b"\\data\\":
            return are_probabilities
        are_probabilities &= fields != NOT_PROBABILITIES.encode().split()
    raise ForewordError(f"{lines.name} is not an ARPA file: it has no \\data\\ line.")


def _read_section(lines: _LineReader, order: int, index_by_word: dict[bytes, int]) -> tuple[ArpaSection, bytes]:
    """Return the section and the heading that follows it. Unigrams are added to `index_by_word`."""
    ngrams, log_values = array("I"), array("d")
    for fields in lines.fields:
        if fields[0].startswith(b"\\"):
            scores, backoffs = (10 ** np.frombuffer(log_values)).astype(np.float32).reshape(-1, 2).T
            rows = np.frombuffer(ngrams, np.uint32).reshape(-1, order)
            return ArpaSection(rows, np.minimum(scores, 1), backoffs), b" ".join(fields)
        try:
            (backoff_field,) = fields[order + 1 :] or [b"0"]
            log_score, log_backoff, last_word = float(fields[0]), float(backoff_field), fields[order]
            if not (-inf <= log_score <= _MAX_LOG_SCORE and -inf <= log_backoff <= _MAX_LOG_BACKOFF):
                raise lines.create_syntax_error("a logarithm is out of range")
            if order == 1:
                index_by_word.setdefault(last_word, len(index_by_word))
            ngrams.extend([index_by_word[word] for word in fields[order:0:-1]])
            log_values.extend((log_score, log_backoff))
        except ValueError, IndexError:
            raise lines.create_syntax_error(
                f"expected a log probability, a {order}-gram, and an optional back-off"
            ) from None
        except KeyError as error:
            raise lines.create_syntax_error(
                f"the word {error.args[0].decode()[:50]!r} is not among the 1-grams"
            ) from None
    raise lines.create_truncation_error()
